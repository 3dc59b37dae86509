"""`jodi score`: every row, with a score, a decision and a reason."""

import argparse

from jodi.cli.corpus_arguments import OUTPUT_HELP, add_input, add_scoring, show


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="FILE", help=f"the scored rows, {OUTPUT_HELP}")
    add_input(parser)
    add_scoring(parser)


def run(args: argparse.Namespace) -> None:
    from jodi.filtering.commands import score_corpus

    show(score_corpus(**vars(args)))
