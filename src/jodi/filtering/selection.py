"""Overrule a scorer's own decisions, with another threshold or by keeping only the best rows."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from jodi.errors import JodiError
from jodi.filtering.judging import LOW_SCORE, Judged, is_settled
from jodi.scoring.verdicts import SCORE_STEPS, Assessment


@dataclass(frozen=True)
class Top:
    """How many of the best rows to keep: a number of them, or a share of those that their scores decide."""

    amount: int | Fraction

    @classmethod
    def parse(cls, given: str | float) -> Self:
        text = str(given).strip()
        if text.isdecimal() and int(text) > 0:
            return cls(int(text))
        try:
            share = Fraction(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        except (ValueError, ZeroDivisionError):
            share = Fraction(0)
        if not 0 < share <= 1:
            raise JodiError(
                f"--keep-top takes a number of rows (50000) or a share (80% or 0.8), not {given}."
            )
        return cls(share)

    def __str__(self) -> str:
        return str(self.amount) if isinstance(self.amount, int) else f"{float(self.amount) * 100:g}%"

    def of(self, rows: int) -> int:
        return min(rows, self.amount) if isinstance(self.amount, int) else math.ceil(self.amount * rows)


@dataclass
class Cutoff:
    """Keeps the scores above `score`, and of those equal to it the first `ties`."""

    score: float
    ties: float = math.inf

    @classmethod
    def for_top(cls, top: Top, judged: Iterable[Judged], floor: float | None) -> Self:
        counts = [0] * (SCORE_STEPS + 1)
        for chunk in judged:
            for row, assessment in chunk:
                counts[round(assessment.score * SCORE_STEPS)] += not is_settled(row, assessment)
        step, wanted = SCORE_STEPS, top.of(sum(counts))
        while wanted > counts[step]:
            step, wanted = step - 1, wanted - counts[step]
        score = step / SCORE_STEPS
        return cls(floor) if floor is not None and floor > score else cls(score, wanted)

    def applied(self, chunk: Judged) -> Judged:
        return [judged if is_settled(*judged) else (judged[0], self._decided(judged[1])) for judged in chunk]

    def _decided(self, assessment: Assessment) -> Assessment:
        score = round(assessment.score, 4)
        if score == self.score:
            self.ties -= 1
        if score > self.score or (score == self.score and self.ties >= 0):
            return assessment if assessment.keep else assessment._replace(keep=True, reason="")
        why = f"{score:.4f} is under {self.score:g}" if score < self.score else "earlier rows filled the top"
        return assessment._replace(keep=False, reason=assessment.reason or f"{LOW_SCORE}: {why}")
