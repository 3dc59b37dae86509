"""What became of a corpus: counts by reason, and a bounded set of examples."""

import heapq
import random
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from jodi.corpus.layout import encodable
from jodi.filtering.corpus import Corpus, Row
from jodi.filtering.judging import Judged
from jodi.scoring.verdicts import SCORE_STEPS, Verdict

HISTOGRAM_BINS = 50
_NEAR_THRESHOLD = 15
_FOR_EACH_REASON = 4
_EXAMPLE_CHARACTERS = 600


class Example(NamedTuple):
    place: str
    src: str
    tgt: str
    score: float | None
    reason: str


@dataclass
class Summary:
    """`threshold` is None where the decisions were read from a file. The histograms count scored rows.

    After `sample=N`, only `corpus_rows` and `estimated_seconds` describe the whole input.
    """

    rows: int = 0
    kept: int = 0
    reasons: Counter[str] = field(default_factory=Counter)
    threshold: float | None = None
    kept_histogram: list[int] = field(default_factory=lambda: [0] * HISTOGRAM_BINS, repr=False)
    rejected_histogram: list[int] = field(default_factory=lambda: [0] * HISTOGRAM_BINS, repr=False)
    examples: dict[str, list[Example]] = field(default_factory=dict, repr=False)
    lowest_kept: list[Example] = field(default_factory=list, repr=False)
    highest_rejected: list[Example] = field(default_factory=list, repr=False)
    corpus_rows: int | None = None
    estimated_seconds: float | None = None

    @property
    def rejected(self) -> int:
        return self.rows - self.kept

    def share(self, count: int) -> str:
        return f"{count / max(self.rows, 1):.1%}"

    def __str__(self) -> str:
        cutoff = "" if self.threshold is None else f" at threshold {self.threshold:g}"
        lines = [f"Kept {self.kept:,} of {self.rows:,} rows ({self.share(self.kept)}){cutoff}."]
        if self.reasons:
            lines[0] += f" Rejected {self.rejected:,}:"
        names, digits = max(map(len, self.reasons), default=0), len(f"{self.rejected:,}")
        for reason, count in self.reasons.most_common():
            lines.append(f"  {reason:<{names}}  {count:>{digits},}  {self.share(count):>6}")
        return "\n".join(lines)


class Tally:
    def __init__(self, corpus: Corpus) -> None:
        self.summary = Summary()
        self._corpus = corpus
        self._random = random.Random(0)

    def add(self, chunk: Judged) -> None:
        summary = self.summary
        kept: Judged = []
        rejected: Judged = []
        for row, verdict in chunk:
            if not row.problem:
                (kept if verdict.keep else rejected).append((row, verdict))
                histogram = summary.kept_histogram if verdict.keep else summary.rejected_histogram
                histogram[min(verdict.step * HISTOGRAM_BINS // SCORE_STEPS, HISTOGRAM_BINS - 1)] += 1
            if not verdict.keep:
                self._add_rejection(row, verdict)
        summary.rows += len(chunk)
        summary.kept += len(kept)
        summary.lowest_kept = self._nearest(summary.lowest_kept, kept, 1)
        summary.highest_rejected = self._nearest(summary.highest_rejected, rejected, -1)

    def _add_rejection(self, row: Row, verdict: Verdict) -> None:
        category = verdict.category or "low score"
        self.summary.reasons[category] += 1
        examples = self.summary.examples.setdefault(category, [])
        # Reservoir sampling, so that the examples come from all over the corpus.
        if len(examples) < _FOR_EACH_REASON:
            examples.append(self._example(row, verdict))
        elif (slot := self._random.randrange(self.summary.reasons[category])) < _FOR_EACH_REASON:
            del examples[slot]
            examples.append(self._example(row, verdict))

    def _nearest(self, known: list[Example], rows: Judged, sign: int) -> list[Example]:
        nearest = heapq.nsmallest(_NEAR_THRESHOLD, rows, key=lambda judged: sign * judged[1].score)
        examples = known + [self._example(*judged) for judged in nearest]
        return sorted(examples, key=lambda example: sign * (example.score or 0))[:_NEAR_THRESHOLD]

    def _example(self, row: Row, verdict: Verdict) -> Example:
        texts = (row.src, row.tgt) if row.src or row.tgt else (row.record.raw.strip(), "")
        src, tgt = (_shortened(text) for text in texts)
        place = self._corpus.place(row.part, row.record.line)
        return Example(place, src, tgt, None if row.problem else verdict.score, verdict.reason)


def _shortened(text: str) -> str:
    return encodable(text[:_EXAMPLE_CHARACTERS]) + "…" * (len(text) > _EXAMPLE_CHARACTERS)
