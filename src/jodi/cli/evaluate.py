"""`jodi evaluate`."""

import argparse
from pathlib import Path
from typing import Any

from jodi.training.recipe import Recipe


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "runs", nargs="*", metavar="RUN", help="run folders or Hub models (default: all under runs/)"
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
        field = Recipe.model_fields[key]
        action = "store_true" if field.annotation is bool else "store"
        parser.add_argument(f"--{key}".replace("_", "-"), action=action, help=field.description)


def run(args: argparse.Namespace) -> None:
    from jodi.report.compare import evaluate

    summary = evaluate(**vars(args))
    for group in (summary, *summary["other_groups"]):
        _show(group)
    print(f"Report: {Path(args.output_dir) / 'report.html'}")


def _show(group: dict[str, Any]) -> None:
    systems = group["systems"]
    names = {"accuracy": "accuracy", "f1": "F1", "auc": "AUC"}
    names = names if group["task"] == "pairs" else {key: key for key in systems[0]["metrics"]}
    width = max(len(system["name"]) for system in systems)
    widths = {key: max(6 if group["task"] == "pairs" else 7, len(name)) + 2 for key, name in names.items()}
    print(" " * width + "".join(f"{name:>{widths[key]}}" for key, name in names.items()))
    for system in systems:
        print(
            f"{system['name']:{width}}"
            + "".join(f"{system['metrics'][key]:{widths[key]}.4f}" for key in names)
        )
