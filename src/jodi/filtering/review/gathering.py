"""Gather what the page needs while a job writes its rows, and put it in the form that its script reads."""

import math
from itertools import accumulate
from typing import Any

from jodi.batched import batched
from jodi.files import fingerprint
from jodi.filtering.judging import Judged, is_settled
from jodi.filtering.marks import pair_key, stored_threshold
from jodi.filtering.request import Request
from jodi.filtering.review.command import threshold_command
from jodi.filtering.review.highlights import highlights
from jodi.filtering.review.sample import ReviewSample, SampledRow
from jodi.filtering.summary import Summary
from jodi.jobs.runner import Job
from jodi.languages import language_named
from jodi.progress import progress
from jodi.scoring.verdicts import SCORE_STEPS, Assessment, Assessor

# Rows that score this far above the threshold have no word worth the model's time.
_DOUBTED_ABOVE_THRESHOLD = 0.3
_ROWS_ASKED_AT_ONCE = 128
_ROWS_THAT_NAME_A_CORPUS = 1000


class Review:
    """`threshold` is None where the decisions are read from the input, and `scorer` where the scores are."""

    def __init__(self, request: Request, job: Job, threshold: float | None, scorer: Assessor | None) -> None:
        self._request, self._job, self._scorer = request, job, scorer
        self._threshold = threshold
        self._sample: ReviewSample | None = None
        self._rows_by_step, self._always_kept = [0] * (SCORE_STEPS + 1), 0

    def add(self, chunk: Judged) -> None:
        if self._threshold is None:
            self._threshold = stored_threshold([chunk])
        self._sample = self._sample or ReviewSample(self._threshold)
        self._sample.add(chunk)
        for row, assessment in chunk:
            if is_settled(row, assessment):
                self._always_kept += assessment.keep
            else:
                self._rows_by_step[round(assessment.score * SCORE_STEPS)] += 1

    def page(self, summary: Summary) -> bytes:
        from jodi.filtering.review.page import render_page  # Jinja is slow to import

        assert self._sample, "a job has rows"
        request, job, rows = self._request, self._job, self._sample.rows()
        explained = self._explained(rows)
        kept_from_top = accumulate(reversed(self._rows_by_step), initial=self._always_kept)
        data = {
            # Not the file's name or its scores, so that the marks outlast a new job on the same sentences.
            "corpus": fingerprint([(row.src, row.tgt) for row in job.head[:_ROWS_THAT_NAME_A_CORPUS]]),
            "columns": job.corpus.text_names,
            "threshold": self._threshold,
            "total": summary.rows,
            "kept": summary.kept,
            "keptAtStep": list(kept_from_top)[:0:-1],
            # Which rows these two options keep depends on the threshold.
            "isEstimate": bool(request.best_translation or request.scoring.allow),
            "command": threshold_command(request, job.corpus.is_scored),
            "languages": {
                code: {"name": language.name, "tag": language.short_code}
                for code in summary.languages
                if (language := language_named(code))
            },
            "rows": [self._described(row, explained.get(index)) for index, row in enumerate(rows)],
        }
        return render_page(summary, job.name, data)

    def _explained(self, rows: list[SampledRow]) -> dict[int, Assessment]:
        """Ask again about the doubtful rows alone, so that the job need not find and store every row's doubts."""
        if self._scorer is None:
            return {}
        limit = (self._threshold or 0) + _DOUBTED_ABOVE_THRESHOLD
        doubtful = [index for index, row in enumerate(rows) if row.has_score and row.assessment.score < limit]
        doubtful.sort(key=lambda index: -rows[index].assessment.score)
        explained: dict[int, Assessment] = {}
        with progress("Marking words", len(doubtful), "rows") as bar:
            for batch in batched(doubtful, _ROWS_ASKED_AT_ONCE):
                screened = self._scorer.screen([rows[index].pair for index in batch])
                answers = self._scorer.assess(screened, doubts_below=math.inf)
                if not any(any(answer.doubts) for answer in answers):
                    break  # A pair classifier has none to give, nor have the exact checks, whose rows come last.
                explained |= zip(batch, answers, strict=True)
                bar.update(len(batch))
        return explained

    def _described(self, row: SampledRow, explained: Assessment | None) -> dict[str, Any]:
        score, keep, reason, language, _ = row.assessment
        texts = row.pair[:2]
        return {
            "pair": "-".join(f"{side:x}" for side in sorted(pair_key(*texts))) if row.is_pair else None,
            "place": self._job.corpus.place(row.part, row.line),
            "texts": texts,
            "highlights": [
                highlights(text, doubts, reason)
                for text, doubts in zip(texts, (explained or row.assessment).doubts, strict=True)
            ],
            "language": language,
            "score": round(score, 4) if row.has_score else None,
            "keep": keep,
            "reason": reason,
            "isSettled": row.is_settled,
        }
