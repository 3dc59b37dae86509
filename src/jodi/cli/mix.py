"""`jodi mix`."""

import argparse

from jodi.cli.corpus_arguments import NEW_TABLE_HELP


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.argument_default = argparse.SUPPRESS
    parser.add_argument(
        "source", metavar="INPUT", help="a file, a folder, a Hub dataset id, or - for standard input"
    )
    parser.add_argument(
        "source2", metavar="INPUT2", nargs="?", default=None, help="the other side of two line-aligned files"
    )
    parser.add_argument("-o", "--output", metavar="FILE", help=f"the pairs, {NEW_TABLE_HELP}")
    parser.add_argument(
        "--tagger", metavar="RUN",
        help="a part-of-speech run (default: runs/pos, which `jodi train --recipe pos` makes)",
    )  # fmt: skip
    parser.add_argument("--encoder", metavar="ID|DIR", help="a multilingual encoder (default: LaBSE)")
    parser.add_argument("--src-column", metavar="NAME|N", help="one sentence's column, by name or from 1")
    parser.add_argument("--tgt-column", metavar="NAME|N", help="the other sentence's column")
    parser.add_argument("--max-rows", type=int, metavar="N", help="use a seeded sample of the pairs")
    parser.add_argument("--skip-broken-rows", action="store_true", help="count broken rows and go on")


def run(args: argparse.Namespace) -> None:
    from jodi.codemix.mix import mix

    mix(**vars(args))
