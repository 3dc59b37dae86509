"""Build a summary chunk by chunk, in memory that does not grow with the corpus."""

import random
from collections import Counter

from jodi.corpus.corpus import Corpus
from jodi.corpus.reader import Row
from jodi.corpus.writing.layout import encodable
from jodi.filtering.judging import UNJUDGED, Judged, has_score
from jodi.filtering.summary import HISTOGRAM_BINS, RowCounts, ShownRow, Summary
from jodi.languages import ENGLISH, language_named
from jodi.scoring.verdicts import SCORE_STEPS, Assessment

_FOR_EACH_REASON = 4
_EXAMPLE_CHARACTERS = 600
_STEPS_IN_BIN = SCORE_STEPS // HISTOGRAM_BINS


class SummaryBuilder:
    def __init__(self, corpus: Corpus) -> None:
        self.summary = Summary()
        self._corpus = corpus
        self._random = random.Random(0)

    def add(self, chunk: Judged) -> None:
        summary = self.summary
        self._count(Counter((_language_of(row, assessment), assessment.keep) for row, assessment in chunk))
        for row, assessment in chunk:
            if assessment.reason:
                self._add_reason(row, assessment)
                if not has_score(row, assessment):
                    continue
            histogram = summary.kept_histogram if assessment.keep else summary.rejected_histogram
            histogram[min(round(assessment.score * SCORE_STEPS) // _STEPS_IN_BIN, HISTOGRAM_BINS - 1)] += 1

    def _count(self, decisions: Counter[tuple[str, bool]]) -> None:
        for (language, keep), rows in decisions.items():
            for counts in (self.summary, self.summary.languages.setdefault(language, RowCounts())):
                counts.rows += rows
                counts.kept += rows if keep else 0

    def _add_reason(self, row: Row, assessment: Assessment) -> None:
        summary = self.summary
        category, _, detail = assessment.reason.partition(":")
        if assessment.keep:
            summary.exceptions[assessment.reason if category == UNJUDGED else category] += 1
            return
        summary.reasons[category] += 1
        summary.languages[_language_of(row, assessment)].reasons[category] += 1
        if category == "language":
            summary.other_languages[detail.strip()] += 1
        summary.repairable += category == "garbled" and "--repair" in detail
        examples = summary.examples.setdefault(category, [])
        # Reservoir sampling, so that the examples come from all over the corpus.
        if len(examples) < _FOR_EACH_REASON:
            examples.append(self._shown(row, assessment))
        elif (slot := self._random.randrange(summary.reasons[category])) < _FOR_EACH_REASON:
            del examples[slot]
            examples.append(self._shown(row, assessment))

    def _shown(self, row: Row, assessment: Assessment) -> ShownRow:
        score = assessment.score if has_score(row, assessment) else None
        return ShownRow(
            self._corpus.place(row.part, row.record.line), *shown_texts(row), score, assessment.reason
        )


def _language_of(row: Row, assessment: Assessment) -> str:
    """A row that is rejected for being Tamil counts as Tamil, unless it was declared to be something else."""
    found = assessment.reason and language_named(assessment.reason.removeprefix("language: "))
    return (row.language or found.code) if found and found != ENGLISH else assessment.language


def shown_texts(row: Row) -> tuple[str, str]:
    """Cut short and safe to encode. A row without sentences shows as it stands in the file."""
    src, tgt = (row.src, row.tgt) if row.src or row.tgt else (row.record.raw.strip(), "")
    return _shortened(src), _shortened(tgt)


def _shortened(text: str) -> str:
    shown = encodable(text[:_EXAMPLE_CHARACTERS])
    return f"{shown}…" if len(text) > _EXAMPLE_CHARACTERS else shown
