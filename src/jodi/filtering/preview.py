"""Judge a random sample of a corpus, to show the reasons and the time that the whole would take."""

import math
import random
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

from jodi.batched import batched
from jodi.corpus.reader import Row
from jodi.filtering.judging import Judged, ScoringModel, examples_of, merged
from jodi.filtering.summary import Summary
from jodi.jobs.pool import WorkerPool
from jodi.jobs.runner import CHUNK_ROWS
from jodi.scoring.verdicts import TextPair

# A model's first call pays for setting it up, which the rest of a corpus would not.
_WARM_UP_PAIRS = 4
_SHOWN_CHARACTERS = 150


@dataclass
class Sample:
    """`pairs` counts the rows of the corpus that would reach the model."""

    rows: list[Row]
    corpus_rows: int = 0
    pairs: int = 0
    seconds: float = 0

    @classmethod
    def draw(cls, chunks: Iterator[list[Row]], size: int) -> Self:
        started, chance, sample = time.perf_counter(), random.Random(0), cls([])
        for chunk in chunks:
            for row in chunk:
                sample.corpus_rows += 1
                sample.pairs += not row.problem
                if len(sample.rows) < size:
                    sample.rows.append(_detached(row))
                elif (slot := chance.randrange(sample.corpus_rows)) < size:
                    sample.rows[slot] = _detached(row)
        sample.rows.sort(key=lambda row: (row.part, row.record.line))
        sample.seconds = time.perf_counter() - started
        return sample

    def scored(self, pool: WorkerPool[ScoringModel]) -> Judged:
        """Also adds the time that the model would need for the corpus to `seconds`."""
        pairs = examples_of(self.rows)
        warm_up = min(_WARM_UP_PAIRS * pool.size, len(pairs) // 2)
        answers = _shared_out(pairs[:warm_up], pool)
        started = time.perf_counter()
        answers += _shared_out(pairs[warm_up:], pool)
        self.seconds += (time.perf_counter() - started) * self.pairs / max(1, len(pairs) - warm_up)
        return merged(self.rows, answers)


def describe_preview(summary: Summary) -> str:
    lines = [f"A random sample of {summary.rows:,} of the {summary.corpus_rows:,} rows.", str(summary)]
    for category, _ in summary.reasons.most_common():
        for example in summary.examples[category][:2]:
            sides = [_on_one_line(side) for side in (example.src, example.tgt) if side]
            lines += [
                "",
                f"{example.place}: {_on_one_line(example.reason)}",
                *(f"  {side}" for side in sides),
            ]
    duration = _duration(summary.estimated_seconds or 0)
    return "\n".join([*lines, "", f"The whole input would take about {duration}, once the model is loaded."])


def _detached(row: Row) -> Row:
    """A Parquet row would otherwise keep its whole batch in memory."""
    return row._replace(record=row.record._replace(origin=None))


def _shared_out(pairs: Sequence[TextPair], pool: WorkerPool[ScoringModel]) -> list[Any]:
    size = min(CHUNK_ROWS, math.ceil(len(pairs) / pool.size)) or 1
    return [answer for answers in pool.answers(batched(pairs, size)) for answer in answers]


def _on_one_line(text: str) -> str:
    """Without control characters, which a terminal would obey."""
    shown = "".join(" " if mark < " " or "\x7f" <= mark <= "\x9f" else mark for mark in text)
    return f"{shown[:_SHOWN_CHARACTERS]}…" if len(shown) > _SHOWN_CHARACTERS else shown


def _duration(seconds: float) -> str:
    if seconds < 120:
        return f"{max(2, round(seconds))} seconds"
    return f"{seconds / 60:.0f} minutes" if seconds < 7200 else f"{seconds / 3600:,.1f} hours"
