"""Pair off the numbers of two sentences, and find the ones that contradict each other."""

from collections import defaultdict
from decimal import Decimal
from itertools import product
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from jodi.text.number_words import knows_number_words
from jodi.text.quantities.reading import Number, read_numbers
from jodi.text.quantities.readings import other_values
from jodi.text.quantities.tokens import Tokens
from jodi.text.quantities.units import is_conversion, unit_of

_MOST_COMPARED = 12  # unpaired numbers of a side that are tried against each of the other's


class Matching(NamedTuple):
    """``strays`` holds each side's numbers that nothing explains, and ``conflict`` two that cannot both be right."""

    pairs: list[tuple[Number, Number]]
    strays: tuple[list[Number], list[Number]]
    conflict: tuple[Number, Number] | None


class _Side:
    """The numbers of a sentence that found no equal, and everything that could answer the other side's."""

    def __init__(self, tokens: Tokens, numbers: list[Number], paired: set[Number]) -> None:
        self.tokens = tokens
        self.readings = other_values(tokens, numbers)
        self.unpaired = [number for number in numbers if number not in paired and number.form != "loose"]
        self.months = [
            number for number in numbers if number.form == "loose" and tokens.sense(number.start).term
        ]
        self.values = {number.value for number in numbers}
        self.unpaired_values = {number.value for number in self.unpaired}


def match_numbers(english: Tokens, indic: Tokens) -> Matching:
    first, second = read_numbers(english), read_numbers(indic)
    pairs = _equal_pairs(first, second)
    paired = {number for pair in pairs for number in pair}
    if all(number in paired or number.form == "loose" for number in first + second):
        return Matching(pairs, ([], []), None)
    left, right = _Side(english, first, paired), _Side(indic, second, paired)
    left_over, right_over = _unanswered(left, right), _unanswered(right, left)
    strays = _unexcused(left_over, left, right), _unexcused(right_over, right, left)
    for one, other in product(left_over[:_MOST_COMPARED], right_over[:_MOST_COMPARED]):
        stray_count = (one in strays[0]) + (other in strays[1])
        if (stray_count == 2 and _contradict(one, other, indic)) or (stray_count and _is_slip(one, other)):
            return Matching(pairs, strays, (one, other))
    return Matching(pairs, strays, _wrong_month(strays, left, right))


def _equal_pairs(first: list[Number], second: list[Number]) -> list[tuple[Number, Number]]:
    waiting = defaultdict(list)
    for number in reversed(second):
        if number.form != "loose":
            waiting[number.value].append(number)
    return [
        (number, waiting[number.value].pop())
        for number in first
        if number.form != "loose" and waiting.get(number.value)
    ]


def _unanswered(side: _Side, other: _Side) -> list[Number]:
    """The unpaired numbers that are not an unpaired number of the other side written in another way."""
    answers = {value for number in other.unpaired for value in other.readings[number]}
    for number in other.unpaired:
        if side.values.issuperset(parts := _parts(number)):
            answers.update(parts)
    amounts = [
        (number.value, unit) for number in list(other.readings)[:_MOST_COMPARED] if (unit := unit_of(other.tokens, number))
    ]

    def is_answered(number: Number) -> bool:
        if number.value in answers or not side.readings[number].isdisjoint(other.unpaired_values):
            return True
        if (parts := _parts(number)) and other.values.issuperset(parts):
            return True
        unit = unit_of(side.tokens, number) if amounts else None
        return unit is not None and any(is_conversion((number.value, unit), amount) for amount in amounts)

    return [number for number in side.unpaired if not is_answered(number)]


def _parts(number: Number) -> tuple[Decimal, ...]:
    if not number.parts and number.value < 100 and number.value.as_tuple().exponent == -2:
        return number.value // 1, number.value % 1 * 100  # 9.30 may be a time or a date
    return number.parts


def _unexcused(numbers: list[Number], side: _Side, other: _Side) -> list[Number]:
    """A number is excused if the other side has it at all: as a loose word, or once for its twice."""
    answers = other.values.union(*other.readings.values()) if numbers else set()
    return [
        number
        for number in numbers
        if number.value not in answers and side.readings[number].isdisjoint(other.values)
    ]


def _is_slip(one: Number, other: Number) -> bool:
    """Both are in digits, and one digit apart."""
    if not {one.form, other.form} <= {"digits", "label"} or one.scale != other.scale:
        return False
    first, second = (f"{number.value / number.scale:f}" for number in (one, other))
    return len(first) == len(second) and Levenshtein.distance(first, second, score_cutoff=1) == 1


def _contradict(english: Number, indic: Number, tokens: Tokens) -> bool:
    """Tell whether two strays differ for certain, and not for want of a word in the language's tables."""
    if _may_lack_scale(*sorted((english, indic), key=lambda number: number.value)):
        return False
    if "label" in (english.form, indic.form):
        return english.form == indic.form or _is_slip(english, indic)
    if indic.form == "words":
        return knows_number_words(tokens.language.code) and not _is_piece_of(indic.value, english.value)
    return True


def _may_lack_scale(smaller: Number, larger: Number) -> bool:
    """5 and 5 million agree if the word after the 5 is an unknown one for million."""
    if smaller.scale > 1000 or not 0 < smaller.value < 10_000 or larger.value > 10**15:
        return False
    same_digits = smaller.value.normalize().as_tuple().digits == larger.value.normalize().as_tuple().digits
    return same_digits and (larger.scale > smaller.scale or larger.value >= 1000 * smaller.value)


def _is_piece_of(piece: Decimal, whole: Decimal) -> bool:
    """The "thirty" of 130 is all that is read where "hundred" has an unknown form."""
    return whole >= 100 and f"{piece.normalize():f}".rstrip("0") in f"{whole:f}"


def _wrong_month(
    strays: tuple[list[Number], list[Number]], left: _Side, right: _Side
) -> tuple[Number, Number] | None:
    """5 March 2020 against 05/04/2020."""
    for is_english, (numbers, side, other) in enumerate(((strays[1], right, left), (strays[0], left, right))):
        months = [month for month in other.months if other.tokens.sense(month.start).certain]
        for number, month in product(numbers[:_MOST_COMPARED], months[:_MOST_COMPARED]):
            around = side.tokens.text(number.start - 1, number.end + 1)
            if month.value not in side.values and max(map(around.count, "/-.")) >= 2 and number.value < 100:
                return (number, month) if is_english else (month, number)
    return None
