"""`jodi words extract`."""

import argparse

from jodi.cli.corpus_arguments import NEW_TABLE_HELP


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.argument_default = argparse.SUPPRESS
    parser.add_argument(
        "sources", nargs="+", metavar="CORPUS", help="sentence pairs: files, folders or Hub datasets"
    )
    parser.add_argument("-o", "--output", metavar="FILE", help=f"the lexicon, {NEW_TABLE_HELP}")
    parser.add_argument("--language", metavar="NAME", help="the Indic language (default: detected)")
    parser.add_argument("--encoder", metavar="ID|DIR", help="a multilingual encoder (default: LaBSE)")
    parser.add_argument(
        "--min-score", type=float, metavar="SCORE", help="the lowest score to list (default: 0.1)"
    )
    parser.add_argument("--max-rows", type=int, metavar="N", help="use a seeded sample of the pairs")
    parser.add_argument("--skip-broken-rows", action="store_true", help="count broken rows and go on")


def run(args: argparse.Namespace) -> None:
    from jodi.words.extract import extract_lexicon

    extract_lexicon(**vars(args))
