"""Point at the words behind a fault that the fitted scorer has found."""

from typing import NamedTuple

import numpy as np

from jodi.scoring.analysis import TextAnalysis
from jodi.scoring.faults import NO_DOUBT, SPAN_COST, Doubts, probability, span_gains
from jodi.scoring.lexicon import Floats
from jodi.scoring.reasons import name_reason, negation_reason, number_reason, quoted
from jodi.scoring.word_features import WordEvidence
from jodi.text.function_words import is_function_word

_MOSTLY_UNMATCHED = 0.5


class Suspect(NamedTuple):
    """One pair of a batch, without the padding."""

    pair: TextAnalysis
    doubts: tuple[Floats, Floats]
    swaps: Floats
    name_like: Floats

    @classmethod
    def of(cls, evidence: WordEvidence, doubts: Doubts, place: int) -> "Suspect":
        pair = evidence.pairs[place]
        height, width = len(pair.english.words), len(pair.indic.words)
        own = doubts.words[0][:height, place], doubts.words[1][:width, place]
        return cls(pair, own, doubts.swaps[:height, :width, place], evidence.name_like[:, place])


def explain(fault: str, suspect: Suspect) -> str | None:
    """The reason to give, or None if the pair shows nothing of the kind."""
    pair, doubts = suspect.pair, suspect.doubts
    if fault == "unrelated":
        return "unrelated" if min(probability(own).mean() for own in doubts) >= _MOSTLY_UNMATCHED else None
    if fault == "number":
        return number_reason(pair) if any(pair.numbers) else None
    if fault == "negation":
        english, indic = (side.negations.outright for side in pair.sides)
        if len(english) == len(indic):
            return None
        own = int(len(indic) > len(english))
        return negation_reason(pair.sides[own], max((english, indic)[own], key=doubts[own].__getitem__))
    if fault.endswith("surplus"):
        own = int(fault == "indic_surplus")
        # In a loose translation every word is in some doubt, so the span has to stand out.
        totals, gains = span_gains(doubts[own], max(SPAN_COST, float(probability(doubts[own]).mean())))
        last = int(gains.argmax())
        span = quoted(pair.sides[own], int(totals[: last + 1].argmin()), last)
        return f"missing in {pair.sides[1 - own].column}: {span}"
    return _explain_swap(fault, suspect)


def _explain_swap(fault: str, suspect: Suspect) -> str | None:
    pair = suspect.pair
    row, column = map(int, np.unravel_index(suspect.swaps.argmax(), suspect.swaps.shape))
    if fault == "name" and not suspect.name_like[row]:
        return None
    if fault == "name" and suspect.doubts[1][column] < NO_DOUBT / 2:
        return name_reason(pair.english, row)
    places = zip(pair.sides, (row, column), strict=True)
    if any(is_function_word(side.words[index].folded, side.language.code) for side, index in places):
        return name_reason(pair.english, row) if fault == "name" else None
    english, indic = quoted(pair.english, row), quoted(pair.indic, column)
    return f"{fault}: " + " / ".join(pair.in_user_order(english, indic))
