"""`jodi words train`."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.argument_default = argparse.SUPPRESS
    parser.add_argument("texts", nargs="+", metavar="TEXT", help="text files, folders, or sentence pairs")
    parser.add_argument(
        "-o", "--output", required=True, metavar="VEC", help=".vec, or .bin to keep the n-grams"
    )
    parser.add_argument("--language", metavar="NAME", help="read only this language, as from sentence pairs")
    parser.add_argument("--architecture", choices=["skipgram", "cbow"], help="(default: skipgram)")
    parser.add_argument(
        "--ngrams", type=int, nargs=2, metavar="N", help="their lengths; 0 0 for none (default: 3 6)"
    )
    for flag, meaning in {
        "--dimensions": "of a vector (default: 100)",
        "--epochs": "passes over the text (default: 5, and up to 50 for a small text)",
        "--min-count": "leave out rarer words (default: 3)",
        "--window": "words of context on each side (default: 5)",
        "--threads": "only 1 gives the same vectors every time (default: all cores)",
        "--seed": "(default: 0)",
    }.items():
        parser.add_argument(flag, type=int, metavar="N", help=meaning)


def run(args: argparse.Namespace) -> None:
    from jodi.words.training import train_vectors

    train_vectors(**vars(args))
