"""Candidate pairs by ratio margin: a cosine, over the mean cosine of both sentences' nearest neighbours."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jodi.corpus.splits import Rows
from jodi.encoding.sentences import Vectors
from jodi.mining.embeddings import Embeddings
from jodi.mining.search import Neighbours, nearest
from jodi.mining.sentences import Sentences

# `src` and `tgt` are each side's first row, and the counts say how many sentences are joined from there.
CANDIDATE = np.dtype(
    [
        ("src", np.int64), ("tgt", np.int64), ("src_count", np.int8), ("tgt_count", np.int8),
        ("cosine", np.float32), ("margin", np.float32), ("in_order", np.bool_),
    ]
)  # fmt: skip
Candidates = NDArray[Any]

NEIGHBOURS = 4
CONFIDENT_MARGIN = 1.15
_CANDIDATES_PER_SENTENCE = 3
_LEAST_MARGIN = 0.95
# A runner-up this far behind a sentence's best candidate is not worth verifying.
_LARGEST_DEFICIT = 0.15
# A short document has no near neighbours, which would give even its unrelated sentences a high margin.
_LEAST_CROWDING = 0.5


class EmbeddedSide(NamedTuple):
    sentences: Sentences
    vectors: Embeddings


class Comparison:
    """The neighbours of some rows of each side, among those of the other."""

    def __init__(self, sides: tuple[EmbeddedSide, EmbeddedSide], rows: tuple[Rows, Rows]) -> None:
        self.sides, self.rows = sides, rows
        self._distinct = [side.sentences.distinct(given) for side, given in zip(sides, rows, strict=True)]
        src, tgt = (side.vectors.of(kept) for side, kept in zip(sides, self._distinct, strict=True))
        self._neighbours = nearest(src, tgt, NEIGHBOURS), nearest(tgt, src, NEIGHBOURS)
        self._crowding = [_crowding(neighbours) for neighbours in self._neighbours]

    def candidates(self) -> Candidates:
        """Each sentence's best few by margin, in both directions."""
        found = []
        for side in (0, 1):
            ranked = self._ranked(side)[:, :_CANDIDATES_PER_SENTENCE]
            margins = ranked["margin"]
            found.append(ranked[margins >= np.maximum(margins[:, :1] - _LARGEST_DEFICIT, _LEAST_MARGIN)])
        return without_repeats(np.concatenate(found))

    def confident(self) -> Candidates:
        """Pairs whose sentences are each other's best by a clear margin, in source order."""
        forward, backward = self._ranked(0)[:, 0], self._ranked(1)[:, 0]
        mutual = backward["src"][np.searchsorted(self._distinct[1], forward["tgt"])] == forward["src"]
        return forward[mutual & (forward["margin"] >= CONFIDENT_MARGIN)]

    def nearest_to(self, side: int) -> Candidates:
        """For each sentence of a side, the pair with the highest cosine."""
        return self._pairs(side)[:, 0]

    def crowding(self, side: int) -> Vectors:
        """The mean cosine with its neighbours, for each of a side's rows, repeated sentences too."""
        keys = self.sides[side].sentences.keys
        order = np.argsort(keys[self._distinct[side]])
        places = np.searchsorted(keys[self._distinct[side]], keys[self.rows[side]], sorter=order)
        return self._crowding[side][order[places]]

    def _pairs(self, side: int) -> Candidates:
        places, cosines = self._neighbours[side]
        pairs = np.zeros(places.shape, CANDIDATE)
        asking, found = ("src", "tgt")[:: -1 if side else 1]
        pairs[asking], pairs[found] = self._distinct[side][:, None], self._distinct[1 - side][places]
        pairs["src_count"] = pairs["tgt_count"] = 1
        pairs["cosine"] = cosines
        pairs["margin"] = 2 * cosines / (self._crowding[side][:, None] + self._crowding[1 - side][places])
        return pairs

    def _ranked(self, side: int) -> Candidates:
        pairs = self._pairs(side)
        return np.take_along_axis(pairs, np.argsort(-pairs["margin"], axis=1, kind="stable"), 1)


def without_repeats(candidates: Candidates) -> Candidates:
    """In source order. Of the same pair found twice, the first stays."""
    names = ["src", "tgt", "src_count", "tgt_count"]
    candidates = candidates[np.lexsort([candidates[name] for name in reversed(names)])]
    is_first = np.ones(len(candidates), bool)
    is_first[1:] = candidates[names][1:] != candidates[names][:-1]
    return candidates[is_first]


def _crowding(neighbours: Neighbours) -> Vectors:
    return (neighbours.cosines.sum(1) / NEIGHBOURS).clip(min=_LEAST_CROWDING)
