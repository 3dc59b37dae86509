"""The items that every tagger, classifier or translator in a report is scored on."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jodi.corpus.columns import ReadOptions
from jodi.corpus.items import Item, open_items
from jodi.corpus.sources import Source
from jodi.corpus.splits import distinct_rows, sample_rows
from jodi.corpus.store import KEY_FIELDS, Store
from jodi.errors import JodiError
from jodi.report.entrants import Entrant
from jodi.report.exam import SEED, name_of
from jodi.tasks.task import Task
from jodi.training.item_data import read_items
from jodi.training.run import EXAMPLE_FILES

SEEN = "a run was trained on the same text"


@dataclass
class TaskExam:
    """`items` are all that are answered. The headline figures are for the `counted` ones: unseen, and once each."""

    task: Task
    items: list[Item]
    keys: NDArray[Any]
    counted: NDArray[np.bool_]
    about: dict[str, Any]


def set_task_exam(
    entrants: list[Entrant], sources: list[Source], options: ReadOptions, max_rows: int | None
) -> TaskExam:
    run = entrants[0].members[0]
    task, dropped = run.own_task, Counter[str]()
    rows: Store[Item] | list[Item]
    if sources:
        rows = open_items(
            sources, replace(options, **(run.languages | _given_languages(options))), task.reader
        )
        keys, dropped = rows.keys, rows.dropped.copy()
    else:
        rows = [
            item for member in entrants[0].members for item in read_items(member.file(EXAMPLE_FILES["test"]))
        ]
        keys = np.array(list(map(task.reader.keys, rows)), [(field, np.uint64) for field in KEY_FIELDS])

    distinct = distinct_rows(keys)
    unseen = np.all([entrant.unseen(keys["src"], keys["tgt"]).any(axis=0) for entrant in entrants], axis=0)
    fresh = distinct[unseen[distinct]]
    if len(fresh) < 2:
        raise JodiError(
            f"Only {len(fresh)} of the {len(keys):,} rows can be used: {(~unseen).sum():,} share their text with a "
            "run's training data. Give --data with rows that no run was trained on."
        )
    sample = sample_rows(keys, fresh, max_rows, SEED)
    dropped["duplicate"] += len(keys) - len(distinct)
    dropped[SEEN] += len(distinct) - len(fresh)
    dropped["outside the --max-rows sample"] += len(fresh) - len(sample)
    # Published figures are for whole test files, so a file that is mostly usable is answered whole.
    is_whole = len(sample) == len(fresh) >= len(keys) / 2
    answered = np.arange(len(keys)) if is_whole else sample
    items = [rows[row] for row in answered]
    about = {
        "sources": [name_of(source) for source in sources],
        "examples": len(sample),
        "dropped": dict(+dropped),
        "overlap_not_checked": [entrant.name for entrant in entrants if not entrant.overlap_checked],
        "unknown_labels": {
            entrant.name: found for entrant in entrants if (found := _unknown_labels(entrant, items))
        },
    }
    return TaskExam(task, items, keys[answered], np.isin(answered, sample), about)


def _given_languages(options: ReadOptions) -> dict[str, Any]:
    return {key: value for key in ("source_language", "target_language") if (value := getattr(options, key))}


def _unknown_labels(entrant: Entrant, items: list[Item]) -> list[str]:
    """The labels that the run can never give. If most rows have one, the data is for another task."""
    run = entrant.members[0]
    if run.about.get("text_pairs", bool(items[0].text_pair)) != bool(items[0].text_pair):
        raise JodiError(
            f"{entrant.name} reads {'two texts' if run.about['text_pairs'] else 'one text'} in each row, and the test "
            "data does not fit that. Choose the columns with --src-column and --tgt-column."
        )
    if not (labels := run.own_task.head.labels):
        return []
    known = {label.casefold() for label in labels}
    counts = Counter(label for item in items for label in run.own_task.labels_in(item.answer))
    unknown = [label for label, _ in counts.most_common() if label.casefold() not in known]
    if sum(counts[label] for label in unknown) * 2 > counts.total():
        raise JodiError(
            f"The test data has labels such as {', '.join(label[:40] for label in unknown[:4])}, and "
            f"{entrant.name} gives {', '.join(labels[:8])}. Name the runs that fit the data, or give --label-column."
        )
    return unknown[:20]
