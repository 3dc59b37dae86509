"""A pair model's own label for each row, with no checks and no tuned threshold."""

import logging
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from jodi.corpus.columns import ReadOptions
from jodi.corpus.sources import Source
from jodi.filtering.destinations import Destination, labelled_rows
from jodi.filtering.job import run_job
from jodi.filtering.request import Request
from jodi.filtering.summary import Summary
from jodi.scoring.verdicts import SentencePair, Verdict
from jodi.text.scripts import dominant_script
from jodi.training.run import Run

logger = logging.getLogger(__name__)

_MISMATCH = "mismatch"


def predict_pairs(run: Run, source: Source, options: ReadOptions, output: Path, restart: bool) -> Summary:
    request = Request(
        source, options, partial(_Labeller, run), [Destination([output], labelled_rows)], restart=restart
    )
    summary = run_job(request)
    for category, count in summary.reasons.items():
        if category != _MISMATCH:
            example = summary.examples[category][0]
            logger.warning(
                "Labelled mismatch without asking the model: %s of the rows, such as %s (%s).",
                f"{count:,}",
                example.place,
                example.reason,
            )
    return summary


class _Labeller:
    threshold = 0.5

    def __init__(self, run: Run) -> None:
        self._classifier = run.classifier
        self.fingerprint = f"labels:{run.fingerprint}"
        self._english_is_second = False

    def prepare(self, sample_pairs: Sequence[SentencePair]) -> None:
        first, second = (
            sum(dominant_script(text) == "Latin" for text in side) for side in zip(*sample_pairs, strict=True)
        )
        # Where both sides are in Latin script, a few rows must not tip the balance.
        self._english_is_second = second - first > len(sample_pairs) / 4

    def score(self, pairs: Sequence[SentencePair]) -> list[Verdict]:
        ordered = [pair[::-1] for pair in pairs] if self._english_is_second else pairs
        return [
            Verdict(round(chance, 4), chance > self.threshold, "" if chance > self.threshold else _MISMATCH)
            for chance in self._classifier.probabilities(ordered).tolist()
        ]
