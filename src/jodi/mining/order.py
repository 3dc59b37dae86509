"""Where a document pair's confident matches run in order, find what lies between them, joined sentences too."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from jodi.corpus.splits import Rows
from jodi.encoding.sentences import Vectors, unit_length
from jodi.mining.margins import CANDIDATE, Candidates, Comparison

_LEAST_ORDERED_SHARE = 0.7
_FEWEST_ANCHORS = 5
_SHORT_DOCUMENT = 12
# Across a wider gap between confident matches, order says nothing.
_WIDEST_GAP = 60
_CANDIDATES_PER_SENTENCE = 2
_LEAST_MARGIN = 0.7
_LARGEST_DEFICIT = 0.2
_MOST_JOINING_LOSS = 0.05
_LENGTH_TOLERANCE = 0.2


def ordered_candidates(comparison: Comparison) -> Candidates:
    """None, unless the two documents follow each other."""
    first = [int(rows[0]) for rows in comparison.rows]
    sizes = [len(rows) for rows in comparison.rows]
    confident = comparison.confident()
    chain = confident[_longest_rising(confident["tgt"])]
    is_short = max(sizes) <= _SHORT_DOCUMENT
    if len(chain) < max(_LEAST_ORDERED_SHARE * len(confident), 1 if is_short else _FEWEST_ANCHORS):
        return np.zeros(0, CANDIDATE)
    anchors = np.stack([chain["src"] - first[0], chain["tgt"] - first[1]], axis=1)
    documents = _Document(comparison, 0), _Document(comparison, 1)
    usual_ratio = np.median(np.log(documents[0].lengths[anchors[:, 0]] / documents[1].lengths[anchors[:, 1]]))

    singles = {cell for gap in _gaps(anchors, sizes) for cell in _best_cells(documents, *gap)}
    spans = {(*cell, 1, 1) for cell in singles | set(map(tuple, anchors.tolist()))}
    found = {span: _measure(documents, span) for span in spans}
    for single in sorted(spans):
        cosine, _, ratio = found[single]
        for joined in _joined_spans(single, sizes):
            measured = _measure(documents, joined)
            misfit, single_misfit = abs(measured[2] - usual_ratio), abs(ratio - usual_ratio)
            if measured[0] >= cosine - _MOST_JOINING_LOSS and misfit <= max(single_misfit, _LENGTH_TOLERANCE):
                found[joined] = measured
    rows = [
        (src + first[0], tgt + first[1], *counts, cosine, margin, True)
        for (src, tgt, *counts), (cosine, margin, _) in found.items()
    ]
    return np.array(rows, CANDIDATE)


class _Document:
    def __init__(self, comparison: Comparison, side: int) -> None:
        rows, (sentences, vectors) = comparison.rows[side], comparison.sides[side]
        self.vectors, self.crowding = vectors.of(rows), comparison.crowding(side)
        self.lengths = np.array([len(sentences.text(row)) for row in rows.tolist()], np.float32)

    def joined(self, start: int, count: int) -> tuple[Vectors, float, float]:
        """Vector, crowding and length. The sum by length is close to the joined text's own vector."""
        span = slice(start, start + count)
        lengths = self.lengths[span]
        crowding = float(lengths @ self.crowding[span] / lengths.sum())
        return unit_length(lengths @ self.vectors[span]), crowding, float(lengths.sum())


Documents = tuple[_Document, _Document]
Span = tuple[int, ...]  # the first sentence of each side, then how many each has


def _longest_rising(values: Rows) -> list[int]:
    """The positions of a longest increasing subsequence."""
    ends: list[int] = []
    depths = []
    for value in values.tolist():
        depths.append(depth := bisect_left(ends, value))
        ends[depth : depth + 1] = [value]
    chain: list[int] = []
    for position in reversed(range(len(depths))):
        if depths[position] == len(ends) - 1 - len(chain):
            chain.append(position)
    return chain[::-1]


def _gaps(anchors: Rows, sizes: list[int]) -> Iterator[tuple[slice, slice]]:
    for (src, tgt), (next_src, next_tgt) in pairwise([(-1, -1), *anchors.tolist(), sizes]):
        if min(next_src - src, next_tgt - tgt) > 1 and max(next_src - src, next_tgt - tgt) <= _WIDEST_GAP:
            yield slice(src + 1, next_src), slice(tgt + 1, next_tgt)


def _best_cells(documents: Documents, rows: slice, columns: slice) -> Iterator[tuple[int, ...]]:
    src, tgt = documents
    margins = (
        2 * src.vectors[rows] @ tgt.vectors[columns].T / (src.crowding[rows, None] + tgt.crowding[columns])
    )
    wanted = np.zeros(margins.shape, bool)
    for axis in (0, 1):
        ranks = np.argsort(np.argsort(-margins, axis), axis)
        is_close = margins >= margins.max(axis, keepdims=True) - _LARGEST_DEFICIT
        wanted |= (ranks < _CANDIDATES_PER_SENTENCE) & is_close
    return map(
        tuple,
        (np.argwhere(wanted & (margins >= _LEAST_MARGIN)) + np.array([rows.start, columns.start])).tolist(),
    )


def _joined_spans(single: Span, sizes: list[int]) -> Iterator[Span]:
    src, tgt, *_ = single
    for span in ((src - 1, tgt, 2, 1), (src, tgt, 2, 1), (src, tgt - 1, 1, 2), (src, tgt, 1, 2)):
        if min(span[:2]) >= 0 and span[0] + span[2] <= sizes[0] and span[1] + span[3] <= sizes[1]:
            yield span


def _measure(documents: Documents, span: Span) -> tuple[float, float, float]:
    """Cosine, margin, and the logarithm of the ratio of the lengths."""
    src, tgt = documents[0].joined(span[0], span[2]), documents[1].joined(span[1], span[3])
    cosine = float(src[0] @ tgt[0])
    return cosine, 2 * cosine / (src[1] + tgt[1]), float(np.log(src[2] / tgt[2]))
