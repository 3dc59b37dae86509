"""Entities, as the CoNLL shared tasks count them: right only if both the span and the type are."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from jodi.tasks.tally import Metric, Metrics

ENTITY_METRICS = {
    "entity_f1": Metric("Entity F1"),
    "entity_precision": Metric("Entity precision", indexed=False),
    "entity_recall": Metric("Entity recall", indexed=False),
}
_SPAN_TAG = re.compile(r"([BIESLU])(?:[-_](.+))?")


def marks_entities(tags: Iterable[str]) -> bool:
    """Whether the tags are BIO, BIOES or BILOU."""
    inside = {tag.upper() for tag in tags} - {"O"}
    spans = [tag for tag in inside if _SPAN_TAG.fullmatch(tag) and (len(tag) > 1 or "B" in inside)]
    # A few mistyped tags should not hide the figures.
    return len(spans) * 2 > len(inside)


def entities(tags: Sequence[str]) -> set[tuple[str, int, int]]:
    """Each one's type, first word and last word. An I that continues nothing starts an entity."""
    found: list[tuple[str, int, int]] = []
    is_open = False
    for place, tag in enumerate(tags):
        match = _SPAN_TAG.fullmatch(tag.upper())
        if match:
            kind = match[2] or ""
            continues = is_open and match[1] in "IEL" and found[-1][0] == kind
            found.append((kind, found.pop()[1] if continues else place, place))
        is_open = match is not None and match[1] in "BI"
    return set(found)


def entity_counts(true: Sequence[str], given: Sequence[str]) -> tuple[int, int, int]:
    gold, guess = entities(true), entities(given)
    return len(gold), len(guess), len(gold & guess)


def entity_metrics(totals: NDArray[np.float64]) -> Metrics:
    true, given, right = totals.tolist()
    values = 2 * right / max(1, true + given), right / max(1, given), right / max(1, true)
    return dict(zip(ENTITY_METRICS, values, strict=True))
