"""Put a scorer to work in a job, and give each row its assessment."""

import random
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from jodi.corpus.reader import Row
from jodi.jobs.runner import Chunk
from jodi.languages import ENGLISH, language_named
from jodi.scoring.language_plan import LanguagePlan
from jodi.scoring.verdicts import Assessment, Assessor, TextPair
from jodi.text.crawled.visible import visible_text

Judged = list[tuple[Row, Assessment]]

UNJUDGED, MARKED_RIGHT, MARKED_WRONG, SECOND_BEST = "unjudged", "marked right", "marked wrong", "second best"
LOW_SCORE = "low score"
_SAMPLE_PAIRS = 2000


class ScoringModel:
    """A scorer as the `JobModel` of a job."""

    def __init__(self, scorer: Assessor) -> None:
        self.scorer = scorer

    def prepare(self, corpus: tuple[list[TextPair], tuple[str, str]]) -> str:
        sample, columns = corpus
        self.scorer.prepare(sample, columns=columns)
        return self.scorer.fingerprint

    @property
    def screen(self) -> Callable[[Sequence[TextPair]], Any]:
        return self.scorer.screen

    def answers(self, screened: Any) -> list[tuple[float, bool, str, str]]:
        return [
            (float(score), bool(keep), " ".join(reason.split()) or ("" if keep else LOW_SCORE), language)
            for score, keep, reason, language, _ in self.scorer.assess(screened)
        ]


def examples_of(chunk: Sequence[Row]) -> list[TextPair]:
    return [TextPair(row.src, row.tgt, row.language) for row in chunk if not row.problem]


def merged(chunk: Sequence[Row], answers: Iterable[Sequence[Any]]) -> Judged:
    """`answers` are those of the rows without a problem."""
    remaining = iter(answers)
    return [(row, unscored(row) if row.problem else Assessment(*next(remaining))) for row in chunk]


def with_languages(judged: Judged, plan: LanguagePlan) -> Judged:
    """For stored scores. A row in a language that the user did not list is rejected, whatever its score."""

    def placed(row: Row, assessment: Assessment) -> tuple[Row, Assessment]:
        _, language, reason = plan.place(TextPair(visible_text(row.src), visible_text(row.tgt), row.language))
        if reason and plan.listed and language_named(reason.partition(": ")[2]) not in (None, ENGLISH):
            return row._replace(problem=reason), Assessment(0.0, False, reason, language.code)
        return row, assessment._replace(language=language.code)

    return [(row, assessment) if row.problem else placed(row, assessment) for row, assessment in judged]


def unscored(row: Row) -> Assessment:
    return Assessment(0.0, False, row.problem, row.language)


def has_score(row: Row, assessment: Assessment) -> bool:
    return not row.problem and not assessment.reason.startswith(UNJUDGED)


def is_settled(row: Row, assessment: Assessment) -> bool:
    """Whether something other than its score has decided the row, so that no cutoff may change that.

    A kept row has a reason only if it was kept on purpose.
    """
    if not assessment.reason:
        return False
    is_final = assessment.reason.startswith((UNJUDGED, MARKED_WRONG, SECOND_BEST))
    return bool(row.problem) or assessment.keep or is_final


def corpus_sample(chunks: Iterable[Chunk]) -> list[TextPair]:
    """Pairs drawn evenly from all of the chunks, and one of each declared language that the draw missed."""
    chance, highest_lot = random.Random(0), 1.0
    drawn: list[tuple[float, TextPair]] = []
    by_language: dict[str, TextPair] = {}
    for pairs in map(examples_of, chunks):
        by_language |= {pair.language: pair for pair in pairs}
        drawn += [(lot, pair) for pair in pairs if (lot := chance.random()) < highest_lot]
        if len(drawn) > 2 * _SAMPLE_PAIRS:
            drawn = sorted(drawn)[:_SAMPLE_PAIRS]
            highest_lot = drawn[-1][0]
    sample = [pair for _, pair in sorted(drawn)[:_SAMPLE_PAIRS]]
    covered = {pair.language for pair in sample}
    return sample + [pair for language, pair in by_language.items() if language not in covered]
