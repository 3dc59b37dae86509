"""The faults that the fitted scorer tells apart, and the features that show each."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from jodi.scoring.analysis import TextAnalysis
from jodi.scoring.lexicon import Floats
from jodi.scoring.network import Network
from jodi.scoring.word_facts import WordFacts
from jodi.scoring.word_features import ABSENT, WordEvidence

NO_DOUBT = -8.0
SPAN_COST = 0.2
_PLACE_WEIGHT = 8.0
_PARAGRAPH_WORDS = 60
_STRAY_SPAN = 3.0


class Fault(NamedTuple):
    """More of a ``rising`` feature can only make the fault likelier; ``context`` may act either way."""

    rising: tuple[str, ...]
    context: tuple[str, ...]


def _of(side: str, *names: str) -> tuple[str, ...]:
    return tuple(f"{side}_{name}" for name in names)


def _of_both(*names: str) -> tuple[str, ...]:
    return _of("english", *names) + _of("indic", *names)


def _surplus(side: str, other: str) -> Fault:
    doubts = "first", "second", "third", "mean", "total", "span"
    own = _of(side, *doubts, "unaligned", "longer", "longer_in_words", "stray_digits")
    return Fault((*own, "distance"), ("size", *_of(other, "first", "mean", "total", "unaligned")))


FAULTS = {
    "unrelated": Fault(
        ("distance", "lesser_mean", *_of_both("first", "second", "mean", "span", "unaligned")), ("size",)
    ),
    "english_surplus": _surplus("english", "indic"),
    "indic_surplus": _surplus("indic", "english"),
    "word": Fault(
        ("swap", "lesser_first", "contradiction", "distance", *_of_both("first")),
        ("size", *_of_both("second", "mean")),
    ),
    "name": Fault(
        ("name_swap", "name", "distance", *_of_both("first")), ("size", *_of_both("second", "mean"))
    ),
    "number": Fault(
        (
            "digits_conflict",
            "numbers_conflict",
            *_of_both("stray_digits", "stray_number_words", "number_doubt"),
        ),
        (),
    ),
    "negation": Fault(
        _of_both("only_negated", "more_negated", "unanswered_negation", "negator_doubt"),
        ("size", *_of_both("mean")),
    ),
}
CHECKED_FAULTS = ("name", "number", "negation")
FEATURES = sorted({name for fault in FAULTS.values() for name in fault.rising + fault.context})


class Doubts(NamedTuple):
    """For each word of each side, the log-odds that it has no counterpart."""

    words: tuple[Floats, Floats]
    swaps: Floats  # high for two doubtful words in the same place: one has been put for the other


def find_doubts(evidence: WordEvidence, networks: tuple[Network, Network]) -> Doubts:
    english, indic = (
        np.where(words.present, network(features)[0], ABSENT)
        for words, features, network in zip(evidence.words, evidence.features, networks, strict=True)
    )
    swaps = (english[:, None] + indic + _PLACE_WEIGHT * (evidence.same_place - 0.5)) / 2
    return Doubts((english, indic), swaps)


def pair_features(evidence: WordEvidence, doubts: Doubts) -> Floats:
    """Sum up the doubts about single words, and what the text rules found, as FEATURES by pair."""
    counts = np.array([[_counts(pair, side) for side in (0, 1)] for pair in evidence.pairs], np.float32)
    letters, outright, implied, stray_digits, stray_words = counts.T
    features: dict[str, Floats] = {}
    for own, name in enumerate(("english", "indic")):
        words, other, own_doubts = evidence.words[own], 1 - own, doubts.words[own]
        of_side = _doubt_features(own_doubts, words) | {
            "unaligned": 1 - words.mean(evidence.alignment.sum(other).clip(max=1)),
            "longer": np.log((letters[own] + 15) / (letters[other] + 15)),
            "longer_in_words": np.log((words.lengths + 3) / (evidence.words[other].lengths + 3)),
            "stray_digits": stray_digits[own],
            "stray_number_words": stray_words[own],
            "number_doubt": _highest(own_doubts, evidence.stray_numbers[own]),
            "only_negated": (outright[own] > 0) & (outright[other] == 0),
            "more_negated": outright[own] > outright[other],
            "unanswered_negation": outright[own] > outright[other] + implied[other],
            "negator_doubt": _highest(own_doubts, evidence.negators[own]),
        }
        features |= {f"{name}_{key}": value for key, value in of_side.items()}
    swaps = doubts.swaps.max(1)
    features |= {
        "size": np.log(letters.sum(0)),
        "distance": np.sqrt(np.maximum(1.01 - evidence.cosine, 0)),
        "lesser_mean": np.minimum(features["english_mean"], features["indic_mean"]),
        "lesser_first": np.minimum(features["english_first"], features["indic_first"]),
        "swap": swaps.max(0),
        "name": _highest(doubts.words[0], evidence.name_like),
        "name_swap": _highest(swaps, evidence.name_like),
        "contradiction": evidence.contradicted.max(0),
        "numbers_conflict": (stray_digits + stray_words).all(0),
        "digits_conflict": stray_digits.all(0),
    }
    return np.array([features[name] for name in FEATURES], np.float32)


def with_stray_sentences(log_odds: Floats, evidence: WordEvidence, doubts: Doubts) -> Floats:
    """In a paragraph, one sentence with no counterpart barely moves the averages, so its span alone decides."""
    for side, fault in enumerate(("english_surplus", "indic_surplus")):
        floor = 2 * (span_gains(doubts.words[side])[1].max(0) - _STRAY_SPAN)
        own = log_odds[list(FAULTS).index(fault)]
        np.maximum(own, floor, out=own, where=evidence.words[side].lengths > _PARAGRAPH_WORDS)
    return log_odds


def span_gains(doubts: Floats, cost: float = SPAN_COST) -> tuple[Floats, Floats]:
    """The running total of doubt before each word, and the most in a stretch that ends at each word."""
    excess = probability(doubts) - cost
    totals = np.cumsum(excess, axis=0)
    before = totals - excess
    return before, totals - np.minimum.accumulate(before)


def probability_true(fault_log_odds: Floats) -> Floats:
    """For each column of fault log-odds, the probability that the pair has none of them."""
    return probability(-np.logaddexp.reduce(fault_log_odds))


def _counts(pair: TextAnalysis, own: int) -> tuple[float, ...]:
    side, in_digits = pair.sides[own], [number.in_digits for number in pair.numbers[own]]
    outright, implied = side.negations
    letters = len(side.letters) + len(side.words)
    return letters, len(outright), len(implied), True in in_digits, False in in_digits


def _doubt_features(doubts: Floats, words: WordFacts) -> dict[str, Floats]:
    ranked = np.sort(np.pad(doubts, ((0, 2), (0, 0)), constant_values=ABSENT), axis=0)[:-4:-1]
    first, second, third = np.where(ranked == ABSENT, np.float32(NO_DOUBT), ranked)
    total = probability(doubts).sum(0)
    worst_span = np.where(words.present, span_gains(doubts)[1], ABSENT).max(0)
    return {
        "first": first,
        "second": second,
        "third": third,
        "mean": np.sqrt(total / words.lengths),
        "total": np.log(total + 0.1),
        "span": np.log(worst_span + SPAN_COST + 0.1),
    }


def _highest(values: Floats, among: ArrayLike) -> Floats:
    return np.where(among, values, NO_DOUBT).max(0, initial=NO_DOUBT)


def probability(log_odds: Floats) -> Floats:
    return (1 + np.tanh(log_odds / 2)) / 2
