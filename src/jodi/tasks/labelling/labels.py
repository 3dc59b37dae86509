"""Label sets and their metrics, for words and whole texts alike. Letter case does not tell labels apart."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array

from jodi.errors import JodiError
from jodi.tasks.tally import Metric, Metrics

MAX_LABELS = 2000
LABEL_METRICS = {
    "accuracy": Metric("Accuracy"),
    "macro_f1": Metric("Macro F1"),
    "weighted_f1": Metric("Weighted F1"),
}


def label_set(labels: Iterable[str]) -> list[str]:
    """Each label in its commonest spelling, in sorted order."""
    counts = Counter(labels)
    spellings = {label.casefold(): label for label, _ in reversed(counts.most_common())}
    # By length first, so that the label 10 follows 9.
    order = sorted(spellings, key=lambda key: (len(key) if key.isdecimal() else 0, key))
    return [spellings[key] for key in order]


def learnable_labels(labels: Iterable[str]) -> list[str]:
    counts = Counter(labels)
    found = label_set(counts.elements())
    if len(found) < 2:
        raise JodiError(f"Every row has the label {found[0][:40]!r}, so there is nothing to learn.")
    if len(found) > min(MAX_LABELS, max(20, counts.total() * 0.8)):
        raise JodiError(
            f"The data has {len(found):,} different labels, such as {found[-1][:40]!r}. Labels must repeat, and "
            f"there may be {MAX_LABELS:,}. If Jodi took the wrong column, give --label-column."
        )
    return found


def numbered(labels: Sequence[str]) -> dict[str, int]:
    return {label.casefold(): number for number, label in enumerate(labels)}


def label_counts(true: Sequence[Sequence[str]], given: Sequence[Sequence[str]]) -> csr_array:
    """For each example, how often each label was true, then given, then both."""
    labels = label_set(label for side in (true, given) for answer in side for label in answer)
    numbers, size = numbered(labels), len(labels)
    gold, guess = (
        np.array([numbers[each.casefold()] for answer in side for each in answer]) for side in (true, given)
    )
    owners = np.repeat(np.arange(len(true)), [len(answer) for answer in true])
    right = gold == guess
    rows = np.concatenate([owners, owners, owners[right]])
    columns = np.concatenate([gold, size + guess, 2 * size + gold[right]])
    return coo_array((np.ones(len(rows)), (rows, columns)), shape=(len(true), 3 * size)).tocsr()


def label_metrics(totals: NDArray[np.float64]) -> Metrics:
    """As scikit-learn has them: the macro mean is over the labels that are true or given at least once."""
    true, given, right = totals.reshape(3, -1)
    occurs = true + given > 0
    f1 = 2 * right[occurs] / (true + given)[occurs]
    return {
        "accuracy": float(right.sum() / true.sum()),
        "macro_f1": float(f1.mean()),
        "weighted_f1": float(f1 @ true[occurs] / true.sum()),
    }


def by_label(true: Sequence[str], given: Sequence[str]) -> dict[str, dict[str, Any]]:
    """Each label's figures, the commonest first, with what it was taken for."""
    names = {label.casefold(): label for label in label_set([*true, *given])}
    outcomes: dict[str, Counter[str]] = {label: Counter() for label in names.values()}
    for gold, guess in zip(true, given, strict=True):
        outcomes[names[gold.casefold()]][names[guess.casefold()]] += 1
    times_given = Counter(names[guess.casefold()] for guess in given)
    return {
        label: {
            "count": taken.total(),
            "precision": taken[label] / max(1, times_given[label]),
            "recall": taken[label] / max(1, taken.total()),
            "f1": 2 * taken[label] / (taken.total() + times_given[label]),
            "taken_for": dict(taken.most_common()),
        }
        for label, taken in sorted(outcomes.items(), key=lambda entry: -entry[1].total())
    }
