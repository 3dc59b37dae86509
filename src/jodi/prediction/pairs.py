"""A pair model's own label for each row, with no checks and no tuned threshold."""

import logging
from collections.abc import Sequence
from pathlib import Path

from jodi.corpus.columns import ReadOptions
from jodi.corpus.sources import Source
from jodi.filtering.destinations import Destination, labelled_rows
from jodi.filtering.job import run_request
from jodi.filtering.request import Request, Scoring
from jodi.filtering.summary import Summary
from jodi.runs.run import Run
from jodi.scoring.verdicts import Assessment, TextPair
from jodi.text.scripts import dominant_script

logger = logging.getLogger(__name__)

_MISMATCH = "mismatch"


def predict_pairs(run: Run, source: Source, options: ReadOptions, output: Path, restart: bool) -> Summary:
    request = Request(
        "score",
        source,
        options,
        Scoring(_Labeller(run)),
        [Destination([output], labelled_rows)],
        restart=restart,
    )
    summary = run_request(request)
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
    screen = list

    def __init__(self, run: Run) -> None:
        self._classifier = run.pair_judge
        self.fingerprint = f"labels:{run.fingerprint}"
        self._english_is_second = False

    def prepare(self, sample_pairs: Sequence[TextPair], columns: tuple[str, str] = ("src", "tgt")) -> None:
        first, second, _ = (
            sum(dominant_script(text) == "Latin" for text in side) for side in zip(*sample_pairs, strict=True)
        )
        # Where both sides are in Latin script, a few rows must not tip the balance.
        self._english_is_second = second - first > len(sample_pairs) / 4

    def assess(self, pairs: Sequence[TextPair], doubts_below: float = 0) -> list[Assessment]:
        ordered = [(tgt, src) if self._english_is_second else (src, tgt) for src, tgt, _ in pairs]
        return [
            Assessment(
                round(chance, 4), chance > self.threshold, "" if chance > self.threshold else _MISMATCH
            )
            for chance in self._classifier.predict(ordered)
        ]
