"""Every figure of a report, as `metrics.json` holds it."""

from collections import defaultdict
from itertools import combinations
from statistics import mean, stdev
from typing import Any

import numpy as np
from sklearn.metrics import confusion_matrix

from jodi.corpus.hub_datasets import BPCC
from jodi.files import fingerprint
from jodi.report.exam import Exam
from jodi.report.significance import bootstrap_intervals, mcnemar
from jodi.report.systems import System
from jodi.tasks.pairs.metrics import METRIC_NAMES, Metrics, catch_rates, measure
from jodi.training.results import final_losses

# Upper ends, in English words.
_LENGTH_BINS = {"1-5": 5, "6-10": 10, "11-20": 20, "21-30": 30, "31-40": 40, "over 40": np.inf}
_MISTAKES = 8


def summarise(systems: list[System], exam: Exam) -> dict[str, Any]:
    described = [_described(system, exam) for system in systems]
    runs = [system for system in systems if system.role == "run"]
    return {
        "data": exam.about,
        "systems": described,
        "mcnemar": [
            {"first": first.name, "second": second.name} | mcnemar(_right(first, exam), _right(second, exam))
            for first, second in combinations(runs, 2)
        ],
        "spreads": _over_folds(runs, exam) + _over_seeds(runs, described),
    }


def _right(system: System, exam: Exam) -> Any:
    return (system.scores[: len(exam.labels)] >= system.cut) == exam.labels


def _described(system: System, exam: Exam) -> dict[str, Any]:
    scores, right = system.scores[: len(exam.labels)], _right(system, exam)
    metrics = measure(exam.labels, scores, system.cut)
    if system.role == "baseline":
        metrics["loss"] = None
    clusters = np.unique(np.array([example.src for example in exam.examples], object), return_inverse=True)[1]
    intervals = bootstrap_intervals(exam.labels, scores, system.cut, clusters)
    bins = np.searchsorted(
        list(_LENGTH_BINS.values()), [len(example.src.split()) for example in exam.examples]
    )
    description = {
        "name": system.name,
        "role": system.role,
        "metrics": metrics,
        "intervals": {name: interval for name, interval in intervals.items() if metrics[name] is not None},
        **system.facts,
        "threshold": system.threshold,
        "confusion": confusion_matrix(exam.labels, scores >= system.cut, labels=[0, 1]).tolist(),
        "by_length": {
            name: {"examples": int((bins == place).sum()), "accuracy": float(right[bins == place].mean())}
            for place, name in enumerate(_LENGTH_BINS)
            if place in bins
        },
        "noise": catch_rates([example.kind for example in exam.everything], system.scores, system.threshold),
    }
    if system.entrant:
        wrong = sorted(np.flatnonzero(~right), key=lambda place: -abs(scores[place] - 0.5))[:_MISTAKES]
        description["mistakes"] = [
            exam.examples[place]._asdict() | {"score": scores[place]} for place in wrong
        ]
        description["folds"] = len(system.entrant.members)
        if record := system.entrant.record:
            description["training"] = _training(record, exam)
    return description


def _training(record: dict[str, Any], exam: Exam) -> dict[str, Any]:
    """How the run was trained; for a cross-validated one, its first fold."""
    data, recipe = record["data"], record["recipe"]
    on_bpcc = (
        _are_bpcc(recipe["data"]) and data["hub_datasets"] == recipe["data"] and data["language"] == "hin"
    )
    tested_on_bpcc = not exam.about["sources"] or _are_bpcc(exam.about["sources"])
    return {
        "recipe_name": record["recipe_name"],
        "base_model": record["base_model"]["hub_id"],
        "pairs": data["rows"]["train"],
        **{
            key: recipe[key]
            for key in ("learning_rate", "batch_size", "lora", "seed", "negatives", "published")
        },
        "comparable_with_published": on_bpcc and tested_on_bpcc,
        **final_losses(record["history"]),
        **{key: record[key] for key in ("hardware", "training_seconds", "history")},
    }


def _are_bpcc(sources: list[str]) -> bool:
    return bool(sources) and all(source.partition(":")[0] == BPCC for source in sources)


def _over_folds(runs: list[System], exam: Exam) -> list[dict[str, Any]]:
    spreads = []
    for run in runs:
        if run.member_scores is None:
            continue
        folds = [
            measure(exam.labels[judged], scores[judged])
            for scores in run.member_scores[:, : len(exam.labels)]
            if (judged := ~np.isnan(scores)).any()
        ]
        if len(folds) > 1:
            spreads.append(_spread([run.name], "folds", folds))
        elif run.entrant and len(run.entrant.members) > 1:
            own = [member.record["results"]["test"] for member in run.entrant.members if member.record]
            spreads.append(_spread([run.name], "folds, each on its own held-out split", own))
    return spreads


def _over_seeds(runs: list[System], described: list[dict[str, Any]]) -> list[dict[str, Any]]:
    alike: dict[str, dict[int, dict[str, Any]]] = defaultdict(dict)
    for run, description in zip(runs, described, strict=False):
        if run.entrant and (record := run.entrant.record):
            fold = len(run.entrant.members) == 1 and record["recipe"]["folds"] and run.name
            alike[fingerprint(record["identity"] | {"seed": None}, fold)][record["recipe"]["seed"]] = (
                description
            )
    return [
        _spread([run["name"] for run in group.values()], "seeds", [run["metrics"] for run in group.values()])
        for group in alike.values()
        if len(group) > 1
    ]


def _spread(names: list[str], over: str, results: list[Metrics]) -> dict[str, Any]:
    metrics = {}
    for name in METRIC_NAMES:
        values = [value for result in results if (value := result[name]) is not None]
        metrics[name] = {"mean": mean(values), "sd": stdev(values)} if len(values) > 1 else None
    return {"runs": names, "over": over, "count": len(results), "metrics": metrics}
