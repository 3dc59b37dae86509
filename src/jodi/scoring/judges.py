"""The two kinds of model behind a Scorer: fitted word alignment, and a trained pair classifier."""

from collections.abc import Sequence
from functools import partial
from itertools import compress
from typing import NamedTuple, Protocol

import numpy as np
import regex

from jodi.encoding.tokens import WordEncoder
from jodi.languages import Language
from jodi.scoring.analysis import TextAnalysis
from jodi.scoring.checks import FACT_CHECKS, Check, check_names, check_negation, check_numbers
from jodi.scoring.explanations import Suspect, explain
from jodi.scoring.faults import (
    CHECKED_FAULTS,
    FAULTS,
    find_doubts,
    pair_features,
    probability_true,
    with_stray_sentences,
)
from jodi.scoring.fitted import FittedScorer
from jodi.scoring.lexicon import Lexicon
from jodi.scoring.word_features import WordComparer
from jodi.tasks.predictor import Predictor

TextPair = tuple[str, str]

# Where to cut a long side, best first, and how far from the wanted place each may be.
_BREAKS = [(regex.compile(r"(?<=[.!?।|۔॥]['\"”’)]?)\s+"), 0.2), (regex.compile(r"\s+"), 0.25)]


class Opinion(NamedTuple):
    """A probability that the pair is true, and the likeliest reason why it is not."""

    probability: float
    reason: str


class Judge(Protocol):
    """`checks` lower the score of a pair that the model has judged."""

    threshold: float
    checks: Sequence[Check]

    def judge(self, pairs: Sequence[TextAnalysis], explain_below: float) -> list[Opinion]: ...


class AlignmentJudge:
    """Looks for words without a counterpart, and weighs them with the text rules' findings."""

    def __init__(self, fitted: FittedScorer, language: Language, *, checks: bool) -> None:
        self.threshold = fitted.threshold
        self.checks: Sequence[Check] = FACT_CHECKS if checks else ()
        self._fitted = fitted
        self._encoder = WordEncoder(fitted.encoder)
        self._comparer = WordComparer(fitted.lexicon, language)
        self._weighed = [checks or name not in CHECKED_FAULTS for name in FAULTS]
        self._faults = list(compress(FAULTS, self._weighed))

    def judge(self, pairs: Sequence[TextAnalysis], explain_below: float) -> list[Opinion]:
        fitted, opinions = self._fitted, {}
        encoded = self._encoder.encode({side.text: side.words for pair in pairs for side in pair.sides})
        for positions, evidence in self._comparer.batches(pairs, encoded):
            doubts = find_doubts(evidence, (fitted.english_words, fitted.indic_words))
            log_odds = fitted.faults(pair_features(evidence, doubts))
            log_odds = with_stray_sentences(log_odds, evidence, doubts)[self._weighed]
            likeliest = np.argsort(-log_odds.T).tolist()
            for place, probability in enumerate(probability_true(log_odds).tolist()):
                reason = ""
                if round(probability, 4) < explain_below:
                    suspect = Suspect.of(evidence, doubts, place)
                    reasons = (explain(self._faults[fault], suspect) for fault in likeliest[place])
                    reason = next(filter(None, reasons))
                opinions[positions[place]] = Opinion(probability, reason)
        return [opinions[position] for position in range(len(pairs))]


class ClassifierJudge:
    """A trained cross-encoder. A pair too long for it is as good as its worst part."""

    def __init__(self, classifier: Predictor, threshold: float, lexicon: Lexicon, *, checks: bool) -> None:
        self.threshold = threshold
        names: Check = partial(check_names, lexicon=lexicon)
        self.checks: Sequence[Check] = (*FACT_CHECKS, check_numbers, check_negation, names) if checks else ()
        self._classifier = classifier

    def judge(self, pairs: Sequence[TextAnalysis], explain_below: float) -> list[Opinion]:
        parts = [self._parts((pair.english.text, pair.indic.text)) for pair in pairs]
        probabilities = self._classifier.predict([part for own in parts for part in own])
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
