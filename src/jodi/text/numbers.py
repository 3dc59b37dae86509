"""Numbers in digits or words, and which of them two sentences disagree on."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from jodi.text.memo import for_each_word
from jodi.text.number_words import NumberWord, number_word
from jodi.text.words import Word, folded_set

_NUMERAL = re.compile(r"[0-9]+(?:[.,][0-9]+)*")
_ONE_VALUE = re.compile(r"([0-9]+|[0-9]{1,3}(,[0-9]{2,3})*,[0-9]{3})(\.[0-9]+)?")
_CLOCK = re.compile(r"([0-9]{1,2})\.([0-5][0-9])(?:[ap]m)?")
_DOTTED_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{3}")
# "m" may be metres and "k" kelvin, so these only add a reading.
_ABBREVIATED_SCALES = {"k": 1e3, "m": 1e6, "mn": 1e6, "cr": 1e7, "b": 1e9, "bn": 1e9, "tn": 1e12}
_RANGE_WORDS = folded_set("to and or से या और ते देखि થી থেকে سے")
_COLLECTIVE_UNITS = {"decades": 10, "दशक": 10, "दशकों": 10, "dozen": 12, "दर्जन": 12}
_ALSO_GIVE = folded_set("दो دو ਦੋ")  # at the end of a clause: मुझे जाने दो।
_LONGEST_VALUE = 15  # digits that a float holds exactly
_number_words = for_each_word(number_word)


@dataclass
class Number:
    """A number, with the other values that a faithful translation may show in its place."""

    value: float
    first: Word
    last: Word
    in_digits: bool
    loose: bool = False
    readings: set[float] = field(default_factory=set)
    scale: float = 1.0


class NumberDifference(NamedTuple):
    """The numbers of each side that the other lacks."""

    first: list[Number]
    second: list[Number]


def find_numbers(text: str, words: Sequence[Word], language: str) -> list[Number]:
    """Return the numbers among the ``words`` of ``text``; ``language`` is a code such as "hin"."""
    numbers: list[Number] = []
    unread, is_numeric = 0, _is_numeric(language)
    for index in [index for index, word in enumerate(words) if is_numeric[word.folded]]:
        if index < unread:
            continue
        if _term(words[index].folded, language) is None:
            numbers.extend(_embedded_numbers(words[index]))
        else:
            number, unread = _read_phrase(text, words, index, language)
            numbers.append(number)
    for number in numbers:
        _add_conventional_readings(number, text)
    for low, high in pairwise(numbers):
        between = text[low.last.end : high.first.start].strip(" -–—$£€₹")
        if high.scale > 1 and (not between or between in _RANGE_WORDS):
            low.readings.add(_exact(low.value * high.scale))  # 5 to 10 million
    return numbers


def compare_numbers(first: Sequence[Number], second: Sequence[Number]) -> NumberDifference:
    """Pair off equal numbers, and return the definite ones that are left on each side."""
    left, right = list(first), list(second)
    for number in sorted(first, key=lambda number: number.loose):
        equal = [other for other in right if other.value == number.value]
        if equal:
            left.remove(number)
            right.remove(min(equal, key=lambda other: other.loose))
    if not left and not right:
        return NumberDifference([], [])
    left, right = _unexplained(left, second), _unexplained(right, first)
    # A number said twice on one side is harmless, unless the other side has a stray one instead.
    new_left, new_right = _absent(left, second), _absent(right, first)
    return NumberDifference(new_left or (left if new_right else []), new_right or (right if new_left else []))


def _unexplained(numbers: list[Number], others: Sequence[Number]) -> list[Number]:
    return [
        number
        for number in numbers
        if not number.loose
        and not any(number.value in other.readings or other.value in number.readings for other in others)
    ]


def _absent(numbers: list[Number], others: Sequence[Number]) -> list[Number]:
    values = {other.value for other in others}
    return [number for number in numbers if number.value not in values]


@for_each_word
def _is_numeric(folded: str, language: str) -> bool:
    return bool(_NUMERAL.search(folded) or _term(folded, language))


def _term(folded: str, language: str) -> NumberWord | None:
    if folded[:1].isdigit():
        is_value = _ONE_VALUE.fullmatch(folded) and len(folded) <= _LONGEST_VALUE
        return NumberWord(float(folded.replace(",", "")), "count") if is_value else None
    return _number_words(language)[folded]


def _read_phrase(text: str, words: Sequence[Word], start: int, language: str) -> tuple[Number, int]:
    """Read one number such as "two hundred and five" or "2 लाख 50 हज़ार"; return the next index."""
    groups: list[float] = []  # finished parts, largest first
    count: float | None = None
    shift, scale, end, end_of_groups = 0.0, 1.0, start, start
    for index in range(start, len(words)):
        word = words[index]
        if index > start and text[words[index - 1].end : word.start].strip() not in ("", "-"):
            break
        if index == end and word.folded == "and" and groups and count is None:
            continue  # two hundred and five
        if index == end and word.folded == "a" and count == 0.5:
            continue  # half a million
        if count is not None and index >= end and _is_in_and_a_half(words, end, index):
            count, end = (count + 0.5, index + 1) if word.folded == "half" else (count, end)
            continue
        term = _term(word.folded, language)
        if term is None:
            break
        if term.role == "shift":
            if index > start:
                break
            shift = term.value
        elif term.role == "scale":
            if term.value == scale:  # three million and five million are two numbers
                count, end = None, end_of_groups
                break
            amount = count if count is not None else 0.0
            while groups and groups[-1] < term.value:
                amount += groups.pop()
            if groups and not amount:
                break
            groups.append(((amount or 1) + shift) * term.value)
            count, shift, scale, end_of_groups = None, 0.0, term.value, index + 1
        elif count is None and (not groups or term.value < scale):
            count, shift = term.value + shift, 0.0
        elif count in range(20, 100, 10) and _is_unit_word(word, term, words[index - 1]):
            count = (count or 0) + term.value  # twenty-five
        else:
            break
        end = index + 1

    phrase = words[start:end]
    value = sum(groups) + (count or 0) + (1 + shift if shift else 0)
    in_digits = any(word.folded[0].isdigit() for word in phrase)
    opening = _term(phrase[0].folded, language)
    # Several scales and no count are a manner of speaking: lakhs and crores.
    loose = opening is not None and opening.role != "count" and len(phrase) == 1
    loose = loose or (not in_digits and all(_is_scale_or_and(word, language) for word in phrase))
    number = Number(_exact(value), phrase[0], phrase[-1], in_digits, loose, scale=scale)
    if groups and count is not None:
        number.readings |= {_exact(sum(groups)), count}  # two numbers that merely stand together
    _read_on(number, [word.folded for word in words[end : end + 1]], text)
    return number, end


def _read_on(number: Number, following: list[str], text: str) -> None:
    """Add the readings that the next words allow."""
    unit = following[0] if following else ""
    if unit in _COLLECTIVE_UNITS:
        number.readings.add(number.value * _COLLECTIVE_UNITS[unit])
    if unit == "बजे" and number.value % 1:  # साढ़े तीन बजे is 3:30
        number.readings |= {number.value // 1, number.value % 1 * 60}
    if number.value == 0.5:
        number.readings |= {50, 30}  # per cent, minutes
    if number.last.folded in _ALSO_GIVE and not text[number.last.end :].lstrip()[:1].isalnum():
        number.loose = True


def _is_in_and_a_half(words: Sequence[Word], start: int, index: int) -> bool:
    return index < start + 3 and [word.folded for word in words[start : start + 3]] == ["and", "a", "half"]


def _is_scale_or_and(word: Word, language: str) -> bool:
    term = _term(word.folded, language)
    return term is None or (term.role == "scale" and word.folded.endswith(("s", "ों")))


def _is_unit_word(word: Word, term: NumberWord, previous: Word) -> bool:
    return 1 <= term.value <= 9 and word.folded.isalpha() and previous.folded.endswith("ty")


def _embedded_numbers(word: Word) -> Iterator[Number]:
    """Yield the numbers inside words such as 5th, 2.5bn, H1N1 and 1.2.2020."""
    for match in _NUMERAL.finditer(word.folded):
        whole = _ONE_VALUE.fullmatch(match[0])
        for numeral in [match[0].replace(",", "")] if whole else re.split("[.,]", match[0]):
            # Identifiers too long for a float are compared in slices.
            for start in range(0, len(numeral), _LONGEST_VALUE):
                value = float("0" + numeral[start : start + _LONGEST_VALUE])
                number = Number(value, word, word, in_digits=True)
                suffix = word.folded[match.end() :]
                attached = number_word(suffix, "eng") if suffix else None
                if suffix in _ABBREVIATED_SCALES:
                    number.scale = _ABBREVIATED_SCALES[suffix]
                elif attached is not None and attached.role == "scale":
                    number.scale = attached.value
                if number.scale > 1:
                    number.value = _exact(value * number.scale)
                    number.readings.add(value)
                yield number


def _add_conventional_readings(number: Number, text: str) -> None:
    """Allow for years cut to two digits, the 24-hour clock, and 9.30 written for 9:30."""
    if not number.in_digits:
        return
    numeral, value = number.first.folded, number.value
    before = text[max(number.first.start - 1, 0) : number.first.start]
    after = text[number.last.end : number.last.end + 1]
    if 1100 <= value <= 2100 and numeral[:4].isdigit():
        number.readings.add(value % 100)
        if numeral.endswith("00s"):
            number.readings.add(value // 100 + 1)  # the 1800s are the 19th century
    if clock := _CLOCK.fullmatch(numeral):
        number.readings |= {float(clock[1]), float(clock[2])}
    if _DOTTED_THOUSANDS.fullmatch(numeral):
        number.readings.add(_exact(value * 1000))  # a European thousands separator
    if after == ":" and 12 < value <= 24:
        number.readings.add(value - 12)
    if before == ":" and value == 0:
        number.loose = True


def _exact(value: float) -> float:
    """Round away the float error of products such as 1.1 * 1e6."""
    return round(value, 4) if value > 1e3 else value
