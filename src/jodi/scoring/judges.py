"""The two kinds of model behind a Scorer: fitted word alignment, and a trained pair classifier."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple, Protocol

import numpy as np
import regex

from jodi.encoding.tokens import EncodedSentence, WordEncoder
from jodi.scoring.analysis import TextAnalysis
from jodi.scoring.checks import FORM_CHECKS, Check, check_names, check_negation, check_numbers
from jodi.scoring.faults import CHECKED_FAULTS, FAULTS, explain, pair_features, probability_true
from jodi.scoring.fitted import FittedScorer
from jodi.scoring.lexicon import Lexicon
from jodi.scoring.word_features import gather_evidence
from jodi.tasks.pairs.classifier import PairClassifier

TextPair = tuple[str, str]

# Where to cut a long side, best first, and how far from the wanted place each may be.
_BREAKS = [(regex.compile(r"(?<=[.!?।|۔॥]['\"”’)]?)\s+"), 0.2), (regex.compile(r"\s+"), 0.25)]


class Opinion(NamedTuple):
    """A probability that the pair is true, and the likeliest reason why it is not."""

    probability: float
    reason: str


class Judge(Protocol):
    threshold: float
    checks: Sequence[Check]

    def judge(self, pairs: Sequence[TextAnalysis]) -> list[Opinion]: ...


class AlignmentJudge:
    """Looks for words without a counterpart, and weighs them with the text rules' findings."""

    def __init__(self, fitted: FittedScorer, *, checks: bool) -> None:
        self.threshold = fitted.threshold
        self.checks: Sequence[Check] = FORM_CHECKS if checks else ()
        self._fitted = fitted
        self._encoder = WordEncoder(fitted.encoder)
        self._faults = {
            place: name for place, name in enumerate(FAULTS) if checks or name not in CHECKED_FAULTS
        }

    def judge(self, pairs: Sequence[TextAnalysis]) -> list[Opinion]:
        encoded = self._encoder.encode([side.text for pair in pairs for side in pair.sides])
        return list(map(self._opinion, pairs, encoded[::2], encoded[1::2]))

    def _opinion(self, pair: TextAnalysis, english: EncodedSentence, indic: EncodedSentence) -> Opinion:
        fitted = self._fitted
        evidence = gather_evidence(pair, (english, indic), fitted.lexicon)
        doubts = (
            fitted.english_words(evidence.features[0])[:, 0],
            fitted.indic_words(evidence.features[1])[:, 0],
        )
        log_odds = fitted.faults(pair_features(pair, evidence, doubts))
        likeliest = sorted(self._faults, key=log_odds.__getitem__, reverse=True)
        reasons = (explain(self._faults[place], pair, evidence, doubts) for place in likeliest)
        return Opinion(float(probability_true(log_odds[likeliest])), next(filter(None, reasons)))


class ClassifierJudge:
    """A trained cross-encoder. A pair too long for it is as good as its worst part."""

    def __init__(
        self, classifier: PairClassifier, threshold: float, lexicon: Lexicon, *, checks: bool
    ) -> None:
        self.threshold = threshold
        names: Check = partial(check_names, lexicon=lexicon)
        self.checks: Sequence[Check] = (*FORM_CHECKS, check_numbers, check_negation, names) if checks else ()
        self._classifier = classifier

    def judge(self, pairs: Sequence[TextAnalysis]) -> list[Opinion]:
        parts = [self._parts((pair.english.text, pair.indic.text)) for pair in pairs]
        probabilities = self._classifier.probabilities([part for own in parts for part in own])
        starts = np.cumsum([0, *map(len, parts)])[:-1]
        return [Opinion(float(worst), "mismatch") for worst in np.minimum.reduceat(probabilities, starts)]

    def _parts(self, pair: TextPair) -> list[TextPair]:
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
