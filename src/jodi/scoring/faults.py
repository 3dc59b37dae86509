"""The faults that the fitted scorer tells apart: the features that show each, and how to say it."""

import math
from typing import NamedTuple

import numpy as np

from jodi.scoring.analysis import Side, TextAnalysis
from jodi.scoring.lexicon import Floats
from jodi.scoring.reasons import name_reason, negation_reason, number_reason, quoted
from jodi.scoring.word_features import WordEvidence
from jodi.text.function_words import is_function_word

Doubts = tuple[Floats, Floats]  # for each word of each side, the log-odds that it has no counterpart

_NO_DOUBT = -8.0
_SPAN_COST = 0.2
_PLACE_WEIGHT = 8.0


class Fault(NamedTuple):
    """More of a ``rising`` feature can only make the fault likelier; ``context`` may act either way."""

    rising: tuple[str, ...]
    context: tuple[str, ...]


def _of(side: str, *names: str) -> tuple[str, ...]:
    return tuple(f"{side}_{name}" for name in names)


def _of_both(*names: str) -> tuple[str, ...]:
    return _of("english", *names) + _of("indic", *names)


def _surplus(side: str, other: str) -> Fault:
    own = _of(
        side,
        "first",
        "second",
        "third",
        "mean",
        "total",
        "span",
        "unaligned",
        "longer",
        "longer_in_words",
        "stray_digits",
    )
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


def pair_features(pair: TextAnalysis, evidence: WordEvidence, doubts: Doubts) -> Floats:
    """Sum up the doubts about single words, and what the text rules found, in the order of FEATURES."""
    strays = (pair.numbers.first, pair.numbers.second)
    letters = [sum(len(word.folded) + 1 for word in side.words) for side in pair.sides]
    features: dict[str, float] = {}
    for own, name in enumerate(("english", "indic")):
        side, other = pair.sides[own], pair.sides[1 - own]
        of_side = _doubt_features(doubts[own]) | _negation_features(side, other, doubts[own])
        stray_starts = {number.first.start for number in strays[own]}
        of_side |= {
            "unaligned": 1 - float(evidence.alignment.sum(1 - own).clip(max=1).mean()),
            "longer": math.log((letters[own] + 15) / (letters[1 - own] + 15)),
            "longer_in_words": math.log((len(side.words) + 3) / (len(other.words) + 3)),
            "stray_digits": any(number.in_digits for number in strays[own]),
            "stray_number_words": any(not number.in_digits for number in strays[own]),
            "number_doubt": _highest(
                doubts[own], [index for index, word in enumerate(side.words) if word.start in stray_starts]
            ),
        }
        features |= {f"{name}_{key}": value for key, value in of_side.items()}
    swaps = _swaps(evidence, doubts)
    names = np.flatnonzero(_name_like(pair, evidence)).tolist()
    features |= {
        "size": math.log(sum(letters)),
        "distance": math.sqrt(max(1.01 - evidence.cosine, 0)),
        "lesser_mean": min(features["english_mean"], features["indic_mean"]),
        "lesser_first": min(features["english_first"], features["indic_first"]),
        "swap": float(swaps.max()),
        "name": _highest(doubts[0], names),
        "name_swap": _highest(swaps.max(1), names),
        "contradiction": float(evidence.contradicted.max()),
        "numbers_conflict": all(strays),
        "digits_conflict": features["english_stray_digits"] and features["indic_stray_digits"],
    }
    return np.array([features[name] for name in FEATURES], np.float32)


def explain(fault: str, pair: TextAnalysis, evidence: WordEvidence, doubts: Doubts) -> str | None:
    """Point at the words behind a fault, or return None if the pair shows nothing of the kind."""
    if fault == "unrelated":
        return "unrelated"
    if fault == "number":
        return number_reason(pair) if pair.numbers.first or pair.numbers.second else None
    if fault == "negation":
        english, indic = (side.negations.outright for side in pair.sides)
        own = int(len(indic) > len(english))
        negators = (english, indic)[own] if len(indic) != len(english) else []
        return (
            negation_reason(pair.sides[own], max(negators, key=doubts[own].__getitem__)) if negators else None
        )
    if fault.endswith("surplus"):
        own = int(fault == "indic_surplus")
        _, first, last = _worst_span(_probability(doubts[own]))
        return f"missing in {pair.sides[1 - own].column}: {quoted(pair.sides[own], first, last)}"
    return _explain_swap(fault, pair, evidence, doubts)


def _explain_swap(fault: str, pair: TextAnalysis, evidence: WordEvidence, doubts: Doubts) -> str | None:
    swaps = _swaps(evidence, doubts)
    row, column = divmod(int(swaps.argmax()), swaps.shape[1])
    is_name = bool(_name_like(pair, evidence)[row])
    if fault == "name" and not is_name:
        return None
    if fault == "name" and doubts[1][column] < _NO_DOUBT / 2:
        return name_reason(pair.english, row)
    return f"{fault}: " + " / ".join(
        pair.in_user_order(quoted(pair.english, row), quoted(pair.indic, column))
    )


def _name_like(pair: TextAnalysis, evidence: WordEvidence) -> Floats:
    names = evidence.capitalised.copy()
    opening = pair.english.words[0]
    names[0] = opening.text[0].isupper() and not is_function_word(opening.folded, "eng")
    return names


def _swaps(evidence: WordEvidence, doubts: Doubts) -> Floats:
    """High for two doubtful words in the same place: one has been put for the other."""
    return (doubts[0][:, None] + doubts[1] + _PLACE_WEIGHT * (evidence.same_place - 0.5)) / 2


def _doubt_features(doubts: Floats) -> dict[str, float]:
    probabilities = _probability(doubts)
    first, second, third = [*np.sort(doubts)[:-4:-1].tolist(), _NO_DOUBT, _NO_DOUBT][:3]
    return {
        "first": first,
        "second": second,
        "third": third,
        "mean": math.sqrt(probabilities.mean()),
        "total": math.log(probabilities.sum() + 0.1),
        "span": math.log(_worst_span(probabilities)[0] + _SPAN_COST + 0.1),
    }


def _negation_features(side: Side, other: Side, doubts: Floats) -> dict[str, float]:
    own, theirs = side.negations.outright, other.negations
    return {
        "only_negated": bool(own and not theirs.outright),
        "more_negated": len(own) > len(theirs.outright),
        "unanswered_negation": len(own) > len(theirs.outright) + len(theirs.implied),
        "negator_doubt": _highest(doubts, own),
    }


def _worst_span(probabilities: Floats) -> tuple[float, int, int]:
    """Return the doubt in the most doubtful stretch of words, and its first and last word."""
    totals = np.concatenate([[0], np.cumsum(probabilities - _SPAN_COST)])
    gains = totals[1:] - np.minimum.accumulate(totals[:-1])
    last = int(gains.argmax())
    return float(gains[last]), int(totals[: last + 1].argmin()), last


def _highest(values: Floats, indices: list[int]) -> float:
    return float(values[indices].max(initial=_NO_DOUBT)) if indices else _NO_DOUBT


def _probability(log_odds: Floats) -> Floats:
    return (1 + np.tanh(log_odds / 2)) / 2


def probability_true(fault_log_odds: Floats) -> Floats:
    """Return, for each row of fault log-odds, the probability that the pair has none of them."""
    return _probability(-np.logaddexp.reduce(fault_log_odds, axis=-1))
