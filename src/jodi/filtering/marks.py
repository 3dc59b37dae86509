"""A person's decisions: marks in a file of labels, and edits of the `keep` column that `score` wrote."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate

from jodi.corpus.corpus import Corpus
from jodi.corpus.options import ReadOptions
from jodi.corpus.pairs import PAIR_TEXTS
from jodi.corpus.parts import Part
from jodi.corpus.reader import Row
from jodi.corpus.schema import Field, Kind
from jodi.corpus.verdicts import flag_of
from jodi.errors import JodiError
from jodi.filtering.judging import MARKED_RIGHT, MARKED_WRONG, UNJUDGED, Judged, is_settled, unscored
from jodi.scoring.verdicts import SCORE_STEPS, Assessment
from jodi.text.keys import duplicate_hash

_EDITED = "keep was edited"
# The label is read as a note, since it is blank in the rows that nobody has reviewed.
_MARKED_PAIRS = replace(
    PAIR_TEXTS, fields=(*PAIR_TEXTS.fields, Field("label", Kind.NOTE, ("labels",), required=False))
)


class Labels:
    """Marks by the text of both sentences, in either order. A later mark replaces an earlier one."""

    def __init__(self, parts: Sequence[Part], name: str) -> None:
        self._name = name
        self._marks: dict[frozenset[int], bool] = {}
        corpus = Corpus(parts, ReadOptions(), _MARKED_PAIRS)
        for row in corpus.rows():
            if row.problem and not row.problem.startswith(("empty", "header")):
                raise JodiError(
                    f"{name}, {corpus.place(row.part, row.record.line)}: {row.problem}. Mend the row."
                )
            if label := row.values.get("label"):
                if (mark := flag_of(label)) is None:
                    place = corpus.place(row.part, row.record.line)
                    raise JodiError(
                        f"{name}, {place}: the label is {label[:40]!r}, not 1 (keep) or 0 (reject)."
                    )
                self._marks[pair_key(row.src, row.tgt)] = bool(mark)
        if not self._marks:
            raise JodiError(
                f"{self._name} marks no pair. It needs a header, the two sentences, and a column `label` with 1 or 0."
            )

    def applied(self, chunk: Judged) -> Judged:
        return [(row, self._decided(row, assessment)) for row, assessment in chunk]

    def _decided(self, row: Row, assessment: Assessment) -> Assessment:
        mark = None if row.problem else self._marks.get(pair_key(row.src, row.tgt))
        return assessment if mark is None else _marked(assessment, mark, f"in {self._name}")


def with_stored_problems(chunk: list[Row]) -> list[Row]:
    return [row if row.stored and not row.problem else row._replace(problem=_problem(row)) for row in chunk]


def stored_assessments(chunk: Sequence[Row], threshold: float | None = None) -> Judged:
    """What `score` wrote. A `keep` that disagrees with its reason, or with the file's `threshold`, is an edit."""
    return [(row, unscored(row) if row.problem else _stored(row, threshold)) for row in chunk]


def stored_threshold(judged: Iterable[Judged]) -> float:
    """The threshold that explains the most of a file's decisions. Of several, the one nearest to the default."""
    gains = [0] * (SCORE_STEPS + 1)
    for chunk in judged:
        for row, assessment in chunk:
            if not is_settled(row, assessment):
                gains[round(assessment.score * SCORE_STEPS)] += -1 if assessment.keep else 1
    explained = list(accumulate(gains, initial=0))
    best = max(range(len(explained)), key=lambda step: (explained[step], -abs(step - SCORE_STEPS // 2)))
    return best / SCORE_STEPS


def _problem(row: Row) -> str:
    # The added cells have changed what a broken row looks like. `score` saw it as it was.
    reason = row.stored.reason if row.stored else ""
    return reason or row.problem or "malformed: no score from 0 to 1 with a keep of 1 or 0"


def _stored(row: Row, threshold: float | None) -> Assessment:
    assert row.stored
    assessment = Assessment(*row.stored, row.language)
    if assessment.reason.startswith((UNJUDGED, MARKED_RIGHT, MARKED_WRONG)):
        return assessment
    # `score` gives a reason for each row that it rejects, and for no other.
    is_unexplained = assessment.keep == bool(assessment.reason)
    defies_score = threshold is not None and assessment.keep != (round(assessment.score, 4) >= threshold)
    return _marked(assessment, assessment.keep, _EDITED) if is_unexplained or defies_score else assessment


def _marked(assessment: Assessment, keep: bool, detail: str) -> Assessment:
    return assessment._replace(keep=keep, reason=f"{MARKED_RIGHT if keep else MARKED_WRONG}: {detail}")


def pair_key(first: str, second: str) -> frozenset[int]:
    """Rows with one key take one mark."""
    return frozenset((duplicate_hash(first), duplicate_hash(second)))
