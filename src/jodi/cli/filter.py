"""`jodi filter`: the rows worth keeping."""

import argparse

from jodi.cli.corpus_arguments import OUTPUT_HELP, add_input, add_scoring, show


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s INPUT [INPUT2] [-o FILE [FILE2]] [--rejected FILE] [options]"
    parser.add_argument(
        "-o",
        "--output",
        nargs="+",
        metavar="FILE",
        help=f"the kept rows, {OUTPUT_HELP}; two files take one side each",
    )
    parser.add_argument(
        "--rejected", metavar="FILE", help="the other rows, with line number, score and reason"
    )
    add_input(parser)
    add_scoring(parser)
    choice = parser.add_argument_group("choosing rows")
    choice.add_argument("--keep-top", metavar="N|P%", help="keep only the best N rows, or the best P percent")
    choice.add_argument(
        "--exclude",
        action="extend",
        nargs="+",
        default=[],
        metavar="SOURCE",
        help="drop rows that share either sentence with these test sets",
    )
    choice.add_argument("--keep-duplicates", action="store_true", help="keep every copy of a pair")
    choice.add_argument(
        "--best-translation", action="store_true", help="keep only the best translation of each sentence"
    )
    choice.add_argument(
        "--labels", metavar="FILE", help="keep the pairs that it labels 1, and reject those labelled 0"
    )
    choice.add_argument("--rescore", action="store_true", help="ignore the scores that `jodi score` added")


def run(args: argparse.Namespace) -> None:
    from jodi.filtering.commands import filter_corpus

    show(filter_corpus(**vars(args)))
