"""Pair off the numbers of two sentences, and find the ones that contradict each other."""

from collections import defaultdict
from decimal import Decimal
from itertools import product
from typing import NamedTuple

from jodi.text.quantities.number_words import knows_number_words
from jodi.text.quantities.reading import Number, read_numbers
from jodi.text.quantities.readings import other_values
from jodi.text.quantities.tokens import QuantityTokens, plain_digits
from jodi.text.quantities.units import MEASURES, is_conversion, unit_of

_ERAS = (56, 57, -78, -79, -593, -594)  # Vikram, Saka and Bengali years, less the Gregorian year
_MOST_READ = 200
_MOST_COMPARED = 12  # unpaired numbers of a side that are tried against each of the other's


class Matching(NamedTuple):
    """``strays`` holds each side's numbers that nothing explains, and ``conflict`` two that cannot both be right."""

    pairs: list[tuple[Number, Number]]
    strays: tuple[list[Number], list[Number]]
    conflict: tuple[Number, Number] | None


class _UnpairedSide:
    """The numbers of a sentence that found no equal, and everything that could answer the other side's."""

    def __init__(self, tokens: QuantityTokens, numbers: list[Number], paired: set[Number]) -> None:
        self.tokens = tokens
        self.readings = other_values(tokens, numbers)
        self.unpaired = [number for number in numbers if number not in paired and number.form != "loose"]
        self.months = [number for number in numbers if tokens.sense(number.start).is_month]
        self.values = {number.value for number in numbers}
        self.unpaired_values = {number.value for number in self.unpaired}


def match_numbers(english: QuantityTokens, indic: QuantityTokens) -> Matching:
    if max(len(english.senses), len(indic.senses)) > _MOST_READ:
        return _match_tables(english, indic)
    first, second = read_numbers(english), read_numbers(indic)
    pairs = _equal_pairs(first, second)
    paired = {number for pair in pairs for number in pair}
    if all(number in paired or number.form == "loose" for number in first + second):
        return Matching(pairs, ([], []), None)
    left, right = _UnpairedSide(english, first, paired), _UnpairedSide(indic, second, paired)
    # A short numeral may be a digit away from its own conversion (5 km, 3 miles), but not a long one.
    for one, other in _candidates(left.unpaired, right.unpaired):
        if len(one.digits) >= 4 and _is_slip(one, other):
            return Matching(pairs, ([one], [other]), (one, other))
    left_over, right_over = _unanswered(left, right), _unanswered(right, left)
    if _is_in_another_calendar(first, right_over):
        return Matching(pairs, ([], []), None)
    strays = _unexcused(left_over, left, right), _unexcused(right_over, right, left)
    candidates = _candidates(left_over, right_over)
    unsure = {number for candidate in candidates if _may_lack_scale(*candidate) for number in candidate}
    conflicts = (
        (one, other)
        for one, other in candidates
        if one not in unsure and other not in unsure
        if _is_slip(one, other)
        or (one in strays[0] and other in strays[1] and _contradict(one, other, english, indic))
    )
    conflict = next(conflicts, None) or _wrong_month(strays, left, right) or _wrong_word(strays, left, right)
    return Matching(pairs, strays, conflict)


def _candidates(first: list[Number], second: list[Number]) -> list[tuple[Number, Number]]:
    return list(product(first[:_MOST_COMPARED], second[:_MOST_COMPARED]))


def _match_tables(english: QuantityTokens, indic: QuantityTokens) -> Matching:
    """Compare only the numerals, as typed: a text with hundreds of them is a table, and reading it is slow."""
    first, second = (
        {
            plain_digits(tokens.typed[index]).replace(",", ""): index
            for index, sense in tokens.senses.items()
            if sense.role == "digits"
        }
        for tokens in (english, indic)
    )
    left, right = (
        [
            Number(Decimal(0), index, index + 1, "digits", digits=digits)
            for digits, index in one.items()
            if digits not in other
        ]
        for one, other in ((first, second), (second, first))
    )
    slips = (candidate for candidate in _candidates(left, right) if _is_slip(*candidate))
    return Matching([], (left, right), next(slips, None))


def _is_in_another_calendar(english: list[Number], indic: list[Number]) -> bool:
    """A year turned into an Indian era, which changes the day and the month as well."""
    years = {number.value for number in english if 1000 < number.value < 2100}
    return any(
        1000 < number.value < 2200 and number.value - offset in years for number in indic for offset in _ERAS
    )


def _equal_pairs(first: list[Number], second: list[Number]) -> list[tuple[Number, Number]]:
    """Numbers of one value pair off in order, those in digits before those in words."""
    first, second = (
        sorted((number for number in side if number.form != "loose"), key=lambda number: not number.digits)
        for side in (first, second)
    )
    waiting = defaultdict(list)
    for number in reversed(second):
        waiting[number.value].append(number)
    return [(number, waiting[number.value].pop()) for number in first if waiting.get(number.value)]


def _unanswered(side: _UnpairedSide, other: _UnpairedSide) -> list[Number]:
    """The unpaired numbers that are not an unpaired number of the other side written in another way."""
    answers = {value for number in other.unpaired for value in other.readings[number]}
    for number in other.unpaired:
        if side.values.issuperset(parts := _parts(number)):
            answers.update(parts)
    amounts = [
        (number.value, unit)
        for number in list(other.readings)[:_MOST_COMPARED]
        if (unit := unit_of(other.tokens, number))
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


def _unexcused(numbers: list[Number], side: _UnpairedSide, other: _UnpairedSide) -> list[Number]:
    """A number is excused if the other side has it at all: as a loose word, or once for its twice."""
    answers = other.values.union(*other.readings.values()) if numbers else set()
    return [
        number
        for number in numbers
        if number.value not in answers and side.readings[number].isdisjoint(other.values)
    ]


def _is_slip(one: Number, other: Number) -> bool:
    """Both are typed in digits, and alike but for one of them."""
    if len(one.digits) != len(other.digits) or one.scale != other.scale:
        return False
    changes = [both for both in zip(one.digits, other.digits, strict=True) if both[0] != both[1]]
    return len(changes) == 1 and "." not in changes[0]


def _contradict(one: Number, other: Number, english: QuantityTokens, indic: QuantityTokens) -> bool:
    """Tell whether two strays differ for certain, and not for want of a word in the language's tables."""
    if "label" in (one.form, other.form):
        return one.form == other.form
    units = [unit and unit.name for unit in (unit_of(english, one), unit_of(indic, other))]
    if one.form == other.form == "digits":
        return units[0] == units[1] or units[1] not in MEASURES  # 5 cubits may be 7.6 feet
    if units[0] != units[1] and not MEASURES.isdisjoint(units):
        return False
    if one.scale > 1000 and other.scale > 1000 and _have_same_digits(one, other):
        return True  # five million and five crore
    low, high = sorted((one.value, other.value))
    if high > 10 * low or (one.form == "words" and low % 1 != high % 1):
        return False  # unrelated, or a half that is said another way: six months, ten-thirty
    return other.form == "digits" or _is_whole(other, one, indic)


def _have_same_digits(one: Number, other: Number) -> bool:
    return one.value.normalize().as_tuple().digits == other.value.normalize().as_tuple().digits


def _may_lack_scale(one: Number, other: Number) -> bool:
    """5 and 5 million agree if the word after the 5 is an unknown one for million."""
    smaller, larger = (one, other) if one.value < other.value else (other, one)
    if smaller.scale > 1000 or not 0 < smaller.value < 10_000 or larger.value > 10**15:
        return False
    is_far = larger.scale > smaller.scale or larger.value >= 1000 * smaller.value
    return is_far and _have_same_digits(one, other)


def _is_whole(word: Number, english: Number, indic: QuantityTokens) -> bool:
    """Tell a whole number from the "thirty" of 130, which is all that is read if "hundred" has an unknown form."""
    if english.value < (100 if knows_number_words(indic.language.code) else 11):
        return True
    return not set(f"{word.value:f}".rstrip("0")) <= set(f"{english.value:f}1")


def _wrong_word(
    strays: tuple[list[Number], list[Number]], left: _UnpairedSide, right: _UnpairedSide
) -> tuple[Number, Number] | None:
    """The 7th century against नौवीं सदी. The words for first and second mean too many other things to count."""
    if strays[1] or len(strays[0]) != 1 or strays[0][0].form != "digits":
        return None
    number, said = strays[0][0], left.values.union(*left.readings.values())
    for word in right.readings:
        if word.form != "loose" or word.value in said or right.tokens.sense(word.start).term:
            continue
        is_alike = 2 < word.value < 100 and len(str(int(word.value))) == len(number.digits)
        if is_alike and _is_whole(word, number, right.tokens):
            return number, word
    return None


def _wrong_month(
    strays: tuple[list[Number], list[Number]], left: _UnpairedSide, right: _UnpairedSide
) -> tuple[Number, Number] | None:
    """5 March 2020 against 05/04/2020."""
    for is_english, (numbers, side, other) in enumerate(((strays[1], right, left), (strays[0], left, right))):
        months = [month for month in other.months if other.tokens.is_certain(month.start)]
        for number, month in product(numbers[:_MOST_COMPARED], months[:_MOST_COMPARED]):
            around = side.tokens.text(number.start - 1, number.end + 1)
            if month.value not in side.values and max(map(around.count, "/-.")) >= 2 and number.value < 100:
                return (number, month) if is_english else (month, number)
    return None
