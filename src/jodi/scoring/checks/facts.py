"""Checks of numbers, units and closed sets of words. An encoder holds these to be nearly the same."""

import re
from typing import NamedTuple

from jodi.scoring.analysis import Side, TextAnalysis
from jodi.scoring.reasons import contrast
from jodi.text.acronyms import differences, find_acronyms, spelled_acronym
from jodi.text.function_words import is_function_word
from jodi.text.quantities.number_words import knows_number_words
from jodi.text.quantities.reading import Number
from jodi.text.quantities.tokens import QuantityTokens, Term
from jodi.text.quantities.units import half_of_day, has_dash, is_negative, operator_before, unit_of
from jodi.text.words import in_quotes, shortened

_ARABIC_LETTER = re.compile("[\u0620-\u06d3]")
_GRADE = re.compile(r"(?<![A-Za-z0-9])(AB|[A-Z])(\+\+?|#|[-−](?=[\s.,।)]|$))(?![A-Za-z0-9])")
_COMPARISON = re.compile(r"(?<=\w) ?([<>≤≥])=? ?(?=\w)")
_MOST_ACRONYMS = 10
_OF_THE_CALENDAR = frozenset({"month", "weekday"})
_ONLY_WITH_NUMBERS = frozenset({"unit", "sign"})
# By whether the number is in digits, and whether all of the language's number words are known. Each is about
# two thirds of the log-odds that it carries in training pairs, as the model sees part of the same evidence.
_DOUBT_WEIGHTS = {(True, True): 2.0, (True, False): 1.1, (False, True): 1.0, (False, False): 0.4}


class Suspicion(NamedTuple):
    """A suspicious finding, and how far it lowers the log-odds that the pair is true."""

    reason: str
    weight: float


def check_numbers(pair: TextAnalysis) -> str | None:
    if not pair.has_numbers:
        return None
    english, indic = pair.english.tokens, pair.indic.tokens
    if conflict := pair.matching.conflict:
        return contrast("number", pair, _typed(english, conflict[0]), _typed(indic, conflict[1]))
    for one, other in pair.matching.pairs:
        if not one.digits or not other.digits:
            continue
        if _differ_in_operator(pair, one, other) or _differ_in_sign(pair, one, other):
            return contrast("number", pair, _signed(english, one), _signed(indic, other))
    return None


def doubt_numbers(pair: TextAnalysis) -> Suspicion | None:
    """A number with no counterpart, which may be in words that the language's tables lack."""
    if not pair.has_numbers:
        return None
    strays = [[number for number in side if number.form != "label"] for side in pair.matching.strays]
    if not any(strays):
        return None
    english, indic = (
        ", ".join(dict.fromkeys(_typed(side.tokens, number) for number in numbers[:3])) or "none"
        for side, numbers in zip(pair.sides, strays, strict=True)
    )
    in_digits = any(number.form == "digits" for numbers in strays for number in numbers)
    weight = _DOUBT_WEIGHTS[in_digits, knows_number_words(pair.indic.language.code)]
    return Suspicion(contrast("number", pair, english, indic), weight)


def numbers_agree(pair: TextAnalysis) -> bool:
    """The pair has numbers, and each is accounted for, however differently the two sides write it."""
    return pair.has_numbers and not pair.matching.conflict and not any(pair.matching.strays)


def _typed(tokens: QuantityTokens, number: Number) -> str:
    return shortened(tokens.text(number.start, number.end))


def _signed(tokens: QuantityTokens, number: Number) -> str:
    has_sign = operator_before(tokens, number) or is_negative(tokens, number)
    return shortened(tokens.text(number.start - 1 if has_sign else number.start, number.end))


def _differ_in_operator(pair: TextAnalysis, one: Number, other: Number) -> bool:
    operators = {operator_before(pair.english.tokens, one), operator_before(pair.indic.tokens, other)}
    if operators == {"<", ">"} and _ARABIC_LETTER.search(pair.indic.prose):
        return False  # right-to-left text draws these mirrored, and typists differ over which to store
    return len(operators) == 2 and None not in operators


def _differ_in_sign(pair: TextAnalysis, one: Number, other: Number) -> bool:
    """A minus on one side only. After a name, as in "Phase -2" or "April -8", it is a hyphen."""
    english, indic = pair.english.tokens, pair.indic.tokens
    if is_negative(english, one):
        before = one.start - 2
        is_name = english.sense(before).is_month or (before > 0 and english.at(before).istitle())
        return not is_name and not english.at(before).isupper() and _is_positive(indic, other)
    if is_negative(indic, other):
        word = english.at(one.start - 1).strip().lower()
        is_name = word.isalpha() and not is_function_word(word, "eng") and "." not in one.digits
        return not is_name and _is_positive(english, one)
    return False


def _is_positive(tokens: QuantityTokens, number: Number) -> bool:
    around = map(tokens.sense, range(number.start - 4, number.end + 4))
    below_zero = any(sense.role in ("count", "loose") and sense.value == 0 for sense in around)
    return not (below_zero or has_dash(tokens, number) or Term("sign", "minus") in tokens.terms)


def check_units(pair: TextAnalysis) -> str | None:
    """The same number, counting kilometres on one side and metres on the other."""
    if not pair.has_numbers:
        return None
    english, indic = pair.english.tokens, pair.indic.tokens
    for one, other in pair.matching.pairs:
        for group, find in (("unit", unit_of), ("time_of_day", half_of_day)):
            first = find(english, one)
            second = first and find(indic, other)
            if not first or not second or first.name == second.name:
                continue
            if Term(group, first.name) not in indic.terms and Term(group, second.name) not in english.terms:
                return contrast("unit", pair, in_quotes(first.typed), in_quotes(second.typed))
    return None


def check_terms(pair: TextAnalysis) -> str | None:
    """Two members of one closed set, such as Monday and Friday, where neither side has the other's."""
    return (
        _swapped_members(pair)
        or _swapped_grades(pair)
        or _swapped_comparison(pair)
        or _swapped_acronyms(pair)
    )


def _swapped_members(pair: TextAnalysis) -> str | None:
    english = _members(pair.english)
    if not english:
        return None
    indic = _members(pair.indic)
    for one in sorted(english.keys() - pair.indic.tokens.terms):
        for other in sorted(indic.keys() - pair.english.tokens.terms):
            if one.group == other.group and (one.group in _OF_THE_CALENDAR or not _is_negated(pair)):
                return contrast("term", pair, in_quotes(english[one]), in_quotes(indic[other]))
    return None


def _is_negated(pair: TextAnalysis) -> bool:
    """Then opposites may agree, as "not guilty" and "innocent" do."""
    return any(side.negations.outright for side in pair.sides)


def _members(side: Side) -> dict[Term, str]:
    return {
        sense.term: side.tokens.typed[index]
        for index, sense in side.tokens.senses.items()
        if sense.term and sense.term.group not in _ONLY_WITH_NUMBERS and side.tokens.is_certain(index)
    }


def _swapped_grades(pair: TextAnalysis) -> str | None:
    """O+ against O-, or C++ against C#."""
    texts = pair.english.prose, pair.indic.prose
    if not any("+" in text or "#" in text for text in texts):
        return None
    english, indic = (set(_GRADE.findall(text)) for text in texts)
    for one in sorted(english - indic):
        for other in sorted(indic - english):
            if one[0] == other[0]:
                return contrast("term", pair, in_quotes("".join(one)), in_quotes("".join(other)))
    return None


def _swapped_comparison(pair: TextAnalysis) -> str | None:
    """a < b against a > b. Right-to-left text draws these mirrored, and is left alone."""
    if not any(sign in pair.english.prose for sign in "<>≤≥") or _ARABIC_LETTER.search(pair.indic.prose):
        return None
    english, indic = (_COMPARISON.findall(side.prose) for side in pair.sides)
    if len(english) == len(indic) == 1 and (english[0] in "<≤") != (indic[0] in "<≤"):
        return contrast("term", pair, in_quotes(english[0]), in_quotes(indic[0]))
    return None


def _swapped_acronyms(pair: TextAnalysis) -> str | None:
    """RBI against एसबीआई. Only a near miss counts, as an acronym may also be translated in full."""
    english = find_acronyms(pair.english.prose)
    missing = sorted(acronym for acronym in english if acronym not in pair.indic.prose)
    if not missing or len(english) > _MOST_ACRONYMS:
        return None
    typed = pair.indic.tokens.typed
    indic = dict(zip(map(spelled_acronym, typed), typed, strict=True))
    spelled = [acronym for acronym in indic if acronym]
    strangers = [other for other in spelled if all(differences(one, other) for one in english)]
    for one in missing:
        for other in strangers if all(differences(one, other) for other in spelled) else ():
            if differences(one, other) == 1 and other.lower() not in pair.english.prose.lower():
                return contrast("term", pair, in_quotes(one), in_quotes(indic[other]))
    return None
