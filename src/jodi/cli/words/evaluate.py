"""`jodi words evaluate`."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source", metavar="DIR|LEXICON", help="a word space, or the output of `jodi words extract`"
    )
    parser.add_argument("--dictionary", required=True, metavar="FILE", help="test pairs, one a line")
    parser.add_argument(
        "--output-dir",
        default="reports/words",
        metavar="DIR",
        help="where the report goes (default: reports/words)",
    )


def run(args: argparse.Namespace) -> None:
    from jodi.report.words import evaluate_words

    summary = evaluate_words(**vars(args))
    print(
        "Covered: {all:,} words ({coverage:.1%}). Unknown: {unknown:,}. Left out as seeds: {in_seed:,}. "
        "Identical strings: {identical:,}.".format(**summary["words"], coverage=summary["coverage"])
    )
    print(f"{'precision':<10} {'at 1':>6} {'at 5':>6} {'at 10':>6}")
    for method, groups in summary["precision"].items():
        print(f"{method:<10}", *(f"{share:>6.1%}" for share in groups["all"].values()))
    if summary["warning"]:
        print(summary["warning"])
    print(f"Report: {Path(args.output_dir) / 'report.html'}")
