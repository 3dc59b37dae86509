"""`jodi evaluate`."""

import argparse
from pathlib import Path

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
    for key in ("src_file", "tgt_file", "language", "src_column", "tgt_column", "skip_broken_rows"):
        field = Recipe.model_fields[key]
        action = "store_true" if field.annotation is bool else "store"
        parser.add_argument(f"--{key}".replace("_", "-"), action=action, help=field.description)


def run(args: argparse.Namespace) -> None:
    from jodi.report.compare import evaluate

    systems = evaluate(**vars(args))["systems"]
    width = max(len(system["name"]) for system in systems)
    print(f"{'':{width}}  accuracy      F1     AUC")
    for system in systems:
        print(
            f"{system['name']:{width}}", "   {accuracy:.4f}  {f1:.4f}  {auc:.4f}".format(**system["metrics"])
        )
    print(f"Report: {Path(args.output_dir) / 'report.html'}")
