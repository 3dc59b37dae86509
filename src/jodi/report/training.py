"""How the runs of a report were trained, whatever their task."""

from collections.abc import Iterator
from typing import Any

from jodi.report import plots
from jodi.report.document import Block, Heading, Number, Picture, Table, number
from jodi.training.checkpoints import final_losses


def training_facts(record: dict[str, Any]) -> dict[str, Any]:
    """For a cross-validated run, those of its first fold."""
    recipe, rows = record["recipe"], record["data"]["rows"]["train"]
    if record["task"] == "pairs":
        own = {"pairs": rows, "negatives": recipe["negatives"], "published": recipe["published"]}
    else:
        own = {
            "rows": rows,
            "spelling_variants": recipe["spelling_variants"],
            "earlier_stages": record["earlier_stages"],
        }
    return {
        "recipe_name": record["recipe_name"],
        "base_model": record["base_model"]["hub_id"],
        **own,
        **{key: recipe[key] for key in ("learning_rate", "batch_size", "lora", "seed")},
        **final_losses(record["history"]),
        **{key: record[key] for key in ("hardware", "training_seconds", "history")},
    }


def training_section(runs: list[dict[str, Any]]) -> Iterator[Block]:
    rows = [_row(run["name"], run["training"]) for run in runs if "training" in run]
    if not rows:
        return
    yield Heading("Training")
    yield Table(list(rows[0]), [list(row.values()) for row in rows])
    caption = "A ring marks the checkpoint that was kept."
    caption += " A cross-validated run shows its first fold." * any(run["folds"] > 1 for run in runs)
    yield Picture("training", plots.training_curves(runs), caption)


def _row(name: str, run: dict[str, Any]) -> dict[str, str | Number]:
    own: dict[str, str | Number]
    if kinds := run.get("negatives"):
        own = {
            "Negatives": ", ".join(kinds) if len(kinds) < 3 else f"{len(kinds)} kinds",
            "Pairs": number(run["pairs"], ","),
        }
    else:
        own = {"Rows": number(run["rows"], ","), "Respelled copies": number(run["spelling_variants"], "d")}
    stages = "".join(
        f", then {stage['task']} on {stage['rows']:,} rows" for stage in run.get("earlier_stages", [])
    )
    return {
        "Run": name,
        "Base model": (run["base_model"] or "a local model") + stages + " with LoRA" * run["lora"],
        **own,
        "Epochs": number(run["history"][-1]["epoch"], ".3g"),
        "Learning rate": number(run["learning_rate"], "g"),
        "Batch": number(run["batch_size"], "d"),
        "Minutes": number(run["training_seconds"] / 60, ".1f"),
        "Hardware": "{processes} × {device}, {precision}".format(**run["hardware"]).removeprefix("1 × "),
    }
