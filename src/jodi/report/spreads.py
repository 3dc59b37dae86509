"""The mean and spread of a run's figures over folds, or over runs that differ only in their seed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import mean, stdev
from typing import Any

from jodi.files import fingerprint
from jodi.report.compared import ComparedRun
from jodi.tasks.evaluation import Evaluation, ReportEntry, System
from jodi.training.recipe import all_keys


def over_folds(
    runs: list[ComparedRun], systems: list[System], evaluation: Evaluation[Any], keys: list[str]
) -> list[ReportEntry]:
    spreads = []
    for run, system in zip(runs, systems, strict=False):
        judged = [
            evaluation.task.tally(examples, [fold[example] for example in examples]).metrics()
            for fold in system.folds
            if (examples := [example for example in evaluation.examples if example in fold])
        ]
        if len(judged) > 1:
            spreads.append(_spread([run.name], "folds", judged, keys))
        elif len(run.folds) > 1:
            recorded = [fold.record.results["test"] for fold in run.folds if fold.record]
            spreads.append(_spread([run.name], "folds, each on its own held-out split", recorded, keys))
    return spreads


def over_seeds(runs: list[ComparedRun], described: list[ReportEntry]) -> list[ReportEntry]:
    """`described` starts with the runs, in their order."""
    alike: dict[str, dict[int, ReportEntry]] = defaultdict(dict)
    defaults = {key: field.default for key, field in all_keys().items()}
    for run, summary in zip(runs, described, strict=False):
        if run.record:
            fold = len(run.folds) == 1 and run.recipe["folds"] and run.name
            # Without defaults, as a key that an earlier Jodi lacked was at its default.
            identity = {
                key: value for key, value in run.record.identity.items() if value != defaults.get(key)
            }
            alike[fingerprint(identity | {"seed": None, "task": None}, fold)][run.recipe["seed"]] = summary
    return [
        _spread(
            [run["name"] for run in group], "seeds", [run["metrics"] for run in group], group[0]["metrics"]
        )
        for by_seed in alike.values()
        if len(group := list(by_seed.values())) > 1
    ]


def _spread(
    names: list[str], over: str, results: Sequence[dict[str, Any]], keys: Iterable[str]
) -> ReportEntry:
    metrics = {}
    for key in keys:
        values = [value for result in results if (value := result.get(key)) is not None]
        metrics[key] = {"mean": mean(values), "sd": stdev(values)} if len(values) > 1 else None
    return {"runs": names, "over": over, "count": len(results), "metrics": metrics}
