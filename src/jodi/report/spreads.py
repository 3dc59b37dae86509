"""The mean and spread of a run's figures over folds, or over runs that differ only in their seed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from statistics import mean, stdev
from typing import Any

from jodi.files import fingerprint
from jodi.report.document import Block, Heading, Number, Table
from jodi.report.entrants import Entrant
from jodi.training.recipe import Recipe


def spread(names: list[str], over: str, results: list[dict[str, Any]], keys: Iterable[str]) -> dict[str, Any]:
    metrics = {}
    for key in keys:
        values = [value for result in results if (value := result.get(key)) is not None]
        metrics[key] = {"mean": mean(values), "sd": stdev(values)} if len(values) > 1 else None
    return {"runs": names, "over": over, "count": len(results), "metrics": metrics}


def over_seeds(entrants: list[Entrant], described: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """`described` starts with the entrants, in their order."""
    alike: dict[str, dict[int, dict[str, Any]]] = defaultdict(dict)
    defaults = {key: field.default for key, field in Recipe.model_fields.items()}
    for entrant, description in zip(entrants, described, strict=False):
        if record := entrant.record:
            fold = len(entrant.members) == 1 and record["recipe"]["folds"] and entrant.name
            # Without defaults, as a key that an earlier Jodi lacked was at its default.
            identity = {key: value for key, value in record["identity"].items() if value != defaults.get(key)}
            identity["seed"] = None
            alike[fingerprint(identity, fold)][record["recipe"]["seed"]] = description
    return [
        spread([run["name"] for run in runs], "seeds", [run["metrics"] for run in runs], runs[0]["metrics"])
        for group in alike.values()
        if len(runs := list(group.values())) > 1
    ]


def spread_table(spreads: list[dict[str, Any]], names: dict[str, str]) -> Iterator[Block]:
    def cell(figures: dict[str, float] | None) -> Number:
        return Number("{mean:.4f} ± {sd:.4f}".format(**figures) if figures else "–")

    if spreads:
        yield Heading("Mean and standard deviation over folds and seeds", 3)
        yield Table(
            ["Runs", "Over", *names.values()],
            [
                [
                    ", ".join(row["runs"]),
                    f"{row['count']} {row['over']}",
                    *(cell(row["metrics"][key]) for key in names),
                ]
                for row in spreads
            ],
        )
