"""Choose the rows that the page holds, in one pass and in memory that does not grow with the corpus."""

import heapq
import random
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from jodi.corpus.reader import Row
from jodi.filtering.judging import Judged, has_score, is_settled
from jodi.filtering.summary_builder import shown_texts
from jodi.scoring.verdicts import Assessment, TextPair

SAMPLE_ROWS = 5000
_SAMPLE_CHARACTERS = 3_000_000
_ROWS_OF_EACH_GROUP = 10
# A band holds the rows within these distances of the threshold, and the last weight is for all the rest.
_BAND_EDGES = (0.05, 0.15, 0.3)
_BAND_WEIGHTS = (8, 4, 2, 1)


class SampledRow(NamedTuple):
    """`pair` has the full text and the declared language. A row that holds no pair to judge is cut short."""

    part: int
    line: int
    pair: TextPair
    assessment: Assessment
    is_pair: bool
    has_score: bool
    is_settled: bool

    @property
    def size(self) -> int:
        return len(self.pair.src) + len(self.pair.tgt)


class _Reservoir:
    """The rows with the highest lots, as many as fit. A lot must beat `lowest_lot` to be worth offering."""

    def __init__(self, rows: int) -> None:
        self.lowest_lot = -1.0
        self._rows, self._characters = rows, 0
        self._heap: list[tuple[float, int, SampledRow]] = []

    def offer(self, lot: float, number: int, row: SampledRow) -> None:
        heapq.heappush(self._heap, (lot, number, row))
        self._characters += row.size
        while len(self._heap) > self._rows or self._characters > _SAMPLE_CHARACTERS:
            self.lowest_lot, _, dropped = heapq.heappop(self._heap)
            self._characters -= dropped.size

    def ranked(self) -> Iterator[tuple[int, int, SampledRow]]:
        for rank, (_, number, row) in enumerate(sorted(self._heap, reverse=True), 1):
            yield rank, number, row


class ReviewSample:
    """Each row draws one lot, which enters it for two reservoirs.

    Its group is its language and reason, so that rare ones are covered. Its band is its distance from the threshold,
    on its side of it, so that close calls fill the page however few of the corpus they are.
    """

    def __init__(self, threshold: float) -> None:
        self._threshold, self._chance, self._seen = threshold, random.Random(0), 0
        self._groups = defaultdict[tuple[str, str], _Reservoir](lambda: _Reservoir(_ROWS_OF_EACH_GROUP))
        self._bands = defaultdict[tuple[int, bool], _Reservoir](lambda: _Reservoir(SAMPLE_ROWS))

    def add(self, chunk: Judged) -> None:
        for number, (row, assessment) in enumerate(chunk, self._seen):
            lot, band = self._chance.random(), len(_BAND_EDGES)
            # A score of 0 comes from an exact check, which is no close call at any threshold.
            if assessment.score and not is_settled(row, assessment):
                band = bisect(_BAND_EDGES, abs(assessment.score - self._threshold))
            group = self._groups[assessment.language, assessment.reason.partition(":")[0]]
            for reservoir in (group, self._bands[band, assessment.keep]):
                if lot > reservoir.lowest_lot:
                    reservoir.offer(lot, number, _sampled(row, assessment))
        self._seen += len(chunk)

    def rows(self) -> list[SampledRow]:
        """In the order of the input. The groups take turns first, and then the bands, as their weights say."""
        turns: list[tuple[int, float, int, SampledRow]] = []
        for group in self._groups.values():
            turns += [(0, rank, number, row) for rank, number, row in group.ranked()]
        for (band, _), reservoir in self._bands.items():
            turns += [
                (1, rank / _BAND_WEIGHTS[band], number, row) for rank, number, row in reservoir.ranked()
            ]
        chosen: dict[int, SampledRow] = {}
        characters = 0
        for _, _, number, row in sorted(turns):
            if len(chosen) == SAMPLE_ROWS or characters > _SAMPLE_CHARACTERS:
                break
            if number not in chosen:
                chosen[number] = row
                characters += row.size
        return [chosen[number] for number in sorted(chosen)]


def _sampled(row: Row, assessment: Assessment) -> SampledRow:
    src, tgt = shown_texts(row) if row.problem else (row.src, row.tgt)
    return SampledRow(
        row.part,
        row.record.line,
        TextPair(src, tgt, row.language),
        assessment,
        not row.problem,
        has_score(row, assessment),
        is_settled(row, assessment),
    )
