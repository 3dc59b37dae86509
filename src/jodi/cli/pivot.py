"""`jodi pivot`."""

import argparse

from jodi.cli.corpus_arguments import NEW_TABLE_HELP


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("first", metavar="CORPUS", help="English with one language, which becomes src")
    parser.add_argument("second", metavar="CORPUS", help="English with another, which becomes tgt")
    parser.add_argument("-o", "--output", metavar="FILE", help=f"the pairs, {NEW_TABLE_HELP}")
    parser.add_argument(
        "--languages", nargs=2, default=(None, None), metavar="NAME",
        help="the two languages, where a corpus has several",
    )  # fmt: skip
    parser.add_argument("--skip-broken-rows", action="store_true", help="count broken rows and go on")


def run(args: argparse.Namespace) -> None:
    from jodi.mining.pivot import pivot

    pivot(**vars(args))
