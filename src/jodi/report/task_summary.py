"""Every figure for a group of taggers, classifiers or translators, as `metrics.json` holds it."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations, compress
from typing import Any

import numpy as np

from jodi.corpus.items import Item
from jodi.report.entrants import Entrant
from jodi.report.significance import paired_difference, resampled_figures
from jodi.report.spreads import over_seeds, spread
from jodi.report.task_exam import TaskExam
from jodi.report.training import training_facts
from jodi.tasks.answering import answers_of, respelled_test
from jodi.tasks.labels import by_label
from jodi.tasks.task import Answerer, Figures
from jodi.tasks.translation.masks import without_masks
from jodi.training.item_data import read_items
from jodi.training.run import BASELINE_FILE

WHOLE, RESPELLED, UNMASKED = "all_rows", "respelled", "without_masks_and_hashtags"
_SHOWN = 10


@dataclass
class _System:
    """`answers` are for all the exam's items, and `respelled` for the counted ones in other spellings."""

    name: str
    answers: list[str]
    respelled: list[str]
    entrant: Entrant | None = None
    facts: dict[str, float] = field(default_factory=dict)


def summarise_task(entrants: list[Entrant], exam: TaskExam) -> dict[str, Any]:
    task, items = exam.task, list(compress(exam.items, exam.counted))
    others, changed = respelled_test(items)
    baselines, notes = _baselines(entrants, exam)
    notes += [
        f"{entrant.name} is an encoder blended with a linear model."
        for entrant in entrants
        if any("blend" in member.about for member in entrant.members)
    ]
    systems = [_run(entrant, exam, others) for entrant in entrants]
    systems += [
        _System(name, ask(exam.items), ask(others) if others else []) for name, ask in baselines.items()
    ]

    described: list[dict[str, Any]] = []
    draws = {}
    for system in systems:
        answers = list(compress(system.answers, exam.counted))
        tally = task.tally(items, answers)
        draws[system.name] = resampled_figures(tally)
        description = {
            "name": system.name,
            "role": "run" if system.entrant else "baseline",
            "metrics": tally.figures(),
            "intervals": {
                name: np.percentile(values, [2.5, 97.5]).tolist()
                for name, values in draws[system.name].items()
            },
            "conditions": _conditions(system, exam, items, answers),
            **system.facts,
        }
        described.append(
            description | (_details(system.entrant, exam, items, answers) if system.entrant else {})
        )

    # Each run against the others, and against the strongest baseline.
    rivals = combinations([*described[: len(entrants)], described[-1]], 2)
    return {
        "task": task.name,
        "headline": task.headline,
        "data": exam.about | {"all_rows": len(exam.items), "words_respelled": changed if others else None},
        "systems": described,
        "differences": [
            {"first": first["name"], "second": second["name"]}
            | {"difference": first["metrics"][task.headline] - second["metrics"][task.headline]}
            | paired_difference(draws[first["name"]][task.headline], draws[second["name"]][task.headline])
            for first, second in rivals
        ],
        "spreads": _over_folds(entrants, list(described[0]["metrics"])) + over_seeds(entrants, described),
        "notes": notes + tally.notes,
    }


def _baselines(entrants: list[Entrant], exam: TaskExam) -> tuple[dict[str, Answerer], list[str]]:
    if not exam.task.baseline_learns:
        return exam.task.baselines([]), []
    local = next((entrant for entrant in entrants if entrant.record), None)
    training = read_items(local.members[0].file(BASELINE_FILE)) if local else []
    # One fold's training rows are the other folds' test rows.
    tested = set(compress(exam.items, exam.counted))
    training = [item for item in training if item not in tested]
    if not local or not training:
        return exam.task.baselines([]), [
            "The linear baseline needs a run's training rows outside the test, and was not run."
        ]
    note = f"The baselines learned from {len(training):,} training rows of {local.name}."
    return exam.task.baselines(training), [note]


def _run(entrant: Entrant, exam: TaskExam, others: list[Item]) -> _System:
    """A cross-validated run answers each row with one of the folds that never saw it."""
    unseen = entrant.unseen(exam.keys["src"], exam.keys["tgt"])
    turns = (np.arange(len(unseen))[:, None] - np.arange(len(exam.items))) % len(unseen)
    chosen = (unseen * len(unseen) - turns).argmax(axis=0)
    other_at = dict(zip(np.flatnonzero(exam.counted).tolist(), others, strict=False))
    answers: dict[int, str] = {}
    respelled: dict[int, str] = {}
    seconds = 0.0
    for number, member in enumerate(entrant.members):
        own, ask = np.flatnonzero(chosen == number).tolist(), member.predictor.answers
        started = time.perf_counter()
        answers |= zip(
            own, answers_of(ask, [exam.items[at] for at in own], f"Testing {entrant.name}"), strict=True
        )
        seconds += time.perf_counter() - started
        own = [at for at in own if other_at.get(at, exam.items[at]) != exam.items[at]]
        respelled |= zip(own, answers_of(ask, [other_at[at] for at in own], "Testing respelled"), strict=True)
        parameters = member.predictor.model.num_parameters()
        member.unload()
    return _System(
        entrant.name,
        [answers[at] for at in range(len(exam.items))],
        [respelled.get(at, answers[at]) for at in other_at],
        entrant,
        {"parameters": parameters, "rows_per_second": len(exam.items) / seconds},
    )


def _conditions(system: _System, exam: TaskExam, items: list[Item], answers: list[str]) -> dict[str, Figures]:
    """The same metrics on other forms of the test, where they differ from it."""
    forms: dict[str, tuple[Sequence[Item], Sequence[str]]] = {}
    if len(exam.items) > len(items):
        forms[WHOLE] = exam.items, system.answers
    if system.respelled:
        forms[RESPELLED] = items, system.respelled
    if exam.task.name == "translation":
        bare = [item._replace(answer=without_masks(item.answer)) for item in items]
        if any(one.answer.split() != other.answer.split() for one, other in zip(bare, items, strict=True)):
            forms[UNMASKED] = bare, list(map(without_masks, answers))
    return {name: exam.task.tally(*form).figures() for name, form in forms.items()}


def _details(entrant: Entrant, exam: TaskExam, items: list[Item], answers: list[str]) -> dict[str, Any]:
    task = exam.task
    details: dict[str, Any] = {"folds": len(entrant.members)}
    shown = list(range(len(items)))
    if task.head.labels:
        true, given = (
            [label for answer in side for label in task.labels_in(answer)]
            for side in ([item.answer for item in items], answers)
        )
        details["labels"] = by_label(true, given)
        shown = [place for place in shown if items[place].answer.casefold() != answers[place].casefold()]
    shown = sorted(np.random.default_rng(0).permutation(shown)[:_SHOWN].tolist())
    details["examples"] = [
        {key: getattr(items[place], key) for key in ("text", "text_pair", "answer")}
        | {"given": answers[place]}
        for place in shown
    ]
    return details | ({"training": training_facts(entrant.record)} if entrant.record else {})


def _over_folds(entrants: list[Entrant], metrics: list[str]) -> list[dict[str, Any]]:
    return [
        spread(
            [entrant.name],
            "folds, each on its own held-out split",
            [member.record["results"]["test"] for member in entrant.members if member.record],
            metrics,
        )
        for entrant in entrants
        if len(entrant.members) > 1
    ]
