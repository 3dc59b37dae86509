"""A trained pair classifier as a Scorer's model. A pair too long for it is as good as its worst part."""

from collections.abc import Sequence

import numpy as np
import regex
from numpy.typing import NDArray
from scipy.special import logit

from jodi.files import fingerprint
from jodi.runs.run import Run
from jodi.scoring.opinions import Candidate, Opinions, Sides

# Where to cut a long side, best first, and how far from the wanted place each may be.
_BREAKS = [(regex.compile(r"(?<=[.!?।|۔॥]['\"”’)]?)\s+"), 0.2), (regex.compile(r"\s+"), 0.25)]


class ClassifierModel:
    tokenize = list
    silent_reason = "mismatch"

    def __init__(self, run: Run) -> None:
        self.threshold = run.threshold
        self.languages = [run.language] if run.language else []
        self._run, self._classifier = run, run.pair_judge

    @property
    def fingerprint(self) -> str:
        return fingerprint(self._run.fingerprint, self._classifier.precision)

    def opinions(self, inputs: Sequence[Candidate], explain_below: NDArray[np.float64]) -> Opinions:
        parts = [self._parts(pair[:2]) for pair in inputs]
        probabilities = np.array(self._classifier.predict([part for whole in parts for part in whole]))
        starts = np.cumsum([0, *map(len, parts)])[:-1]
        return Opinions(logit(np.minimum.reduceat(probabilities, starts)), {})

    def _parts(self, pair: Sides) -> list[Sides]:
        tokens = self._classifier.tokenizer(*pair, verbose=False)["input_ids"]
        if len(tokens) <= self._classifier.max_length or max(map(len, pair)) < 2:
            return [pair]
        english_cut = _cut_near(pair[0], 0.5)
        indic_cut = _cut_near(pair[1], english_cut / len(pair[0]) if english_cut else 0.5)
        heads = pair[0][:english_cut].strip(), pair[1][:indic_cut].strip()
        tails = pair[0][english_cut:].strip(), pair[1][indic_cut:].strip()
        return [part for half in (heads, tails) for part in (self._parts(half) if all(half) else [half])]


def _cut_near(text: str, share: float) -> int:
    wanted = round(len(text) * share)
    for pattern, tolerance in _BREAKS:
        places = [match.end() for match in pattern.finditer(text)]
        nearest = min(places, key=lambda place: abs(place - wanted), default=None)
        if nearest is not None and abs(nearest - wanted) <= tolerance * len(text):
            return nearest
    return wanted
