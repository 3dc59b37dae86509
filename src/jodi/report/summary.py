"""Every figure for a group of pair models, as `metrics.json` holds it."""

from itertools import combinations
from typing import Any

import numpy as np
from sklearn.metrics import confusion_matrix

from jodi.corpus.hub_datasets import BPCC
from jodi.report.exam import Exam
from jodi.report.significance import bootstrap_intervals, mcnemar
from jodi.report.spreads import over_seeds, spread
from jodi.report.systems import System
from jodi.report.training import training_facts
from jodi.tasks.pairs.metrics import METRIC_NAMES, catch_rates, measure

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
        "spreads": _over_folds(runs, exam)
        + over_seeds([run.entrant for run in runs if run.entrant], described),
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
    data, recipe = record["data"], record["recipe"]
    on_bpcc = (
        _are_bpcc(recipe["data"]) and data["hub_datasets"] == recipe["data"] and data["language"] == "hin"
    )
    tested_on_bpcc = not exam.about["sources"] or _are_bpcc(exam.about["sources"])
    return training_facts(record) | {"comparable_with_published": on_bpcc and tested_on_bpcc}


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
            spreads.append(spread([run.name], "folds", folds, METRIC_NAMES))
        elif run.entrant and len(run.entrant.members) > 1:
            own = [member.record["results"]["test"] for member in run.entrant.members if member.record]
            spreads.append(spread([run.name], "folds, each on its own held-out split", own, METRIC_NAMES))
    return spreads
