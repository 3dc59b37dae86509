"""`jodi evaluate`."""

import argparse
from pathlib import Path
from typing import Any

from jodi.document import number
from jodi.training.recipe import all_keys


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "runs",
        nargs="*",
        metavar="RUN",
        help="run folders, fitted scorers, Hub models, or built-in for the built-in scorer "
        "(default: every run under runs/, or else built-in)",
    )
    parser.add_argument(
        "--data",
        nargs="+",
        action="extend",
        default=[],
        metavar="SOURCE",
        help="test data (default: the runs' common held-out split)",
    )
    parser.add_argument(
        "--output-dir", default="reports", metavar="DIR", help="where the report goes (default: reports)"
    )
    parser.add_argument("--max-rows", type=int, metavar="N", help="use a seeded sample of the test rows")
    parser.add_argument(
        "--precision",
        type=float,
        metavar="SHARE",
        help="find the threshold at which this share of the kept pairs is true, such as 0.98",
    )
    for key in (
        "src_file",
        "tgt_file",
        "language",
        "src_column",
        "tgt_column",
        "label_column",
        "source_language",
        "target_language",
        "skip_broken_rows",
    ):
        field = all_keys()[key]
        action = "store_true" if field.annotation is bool else "store"
        parser.add_argument(f"--{key}".replace("_", "-"), action=action, help=field.description)


def run(args: argparse.Namespace) -> None:
    from jodi.report.compare import evaluate

    summary = evaluate(**vars(args))
    for group in (summary, *summary["other_groups"]):
        _show(group)
    print(f"Report: {Path(args.output_dir) / 'report.html'}")


def _show(group: dict[str, Any]) -> None:
    table = [["", *group["systems"][0]["metrics"]]]
    table += [
        [system["name"], *(number(value).text for value in system["metrics"].values())]
        for system in group["systems"]
    ]
    first, *widths = (max(map(len, column)) for column in zip(*table, strict=True))
    for name, *cells in table:
        print(name.ljust(first), *map(str.rjust, cells, widths), sep="  ")
    for line in group.get("advice", ()):
        print(line)
