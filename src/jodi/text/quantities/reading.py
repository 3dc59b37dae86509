"""Read the numbers of a sentence, in digits, words or both."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from jodi.text.quantities.tokens import Sense, Tokens, plain_digits

_ONE_VALUE = re.compile(r"(?:[0-9]++|[0-9]{1,3}(?:,[0-9]{2,3}+(?=,))*+,[0-9]{3})(?:\.[0-9]++)?")
_SEPARATOR = re.compile("[.,]")
_CLOCK = re.compile(r"(\d\d?) ?: ?(\d\d)")
_ZERO, _HALF, _ONE = Decimal(0), Decimal("0.5"), Decimal(1)
_LONGEST_AMOUNT = 20  # digits: a longer number is an identifier, on which no sums are done

Form = Literal["digits", "words", "label", "loose"]


@dataclass(slots=True, eq=False)
class Number:
    """A number and the tokens that it spans.

    A ``label`` (a Roman numeral, a list marker, the 19 of COVID-19) can contradict another number, but may be
    left out. A ``loose`` one (first, dozen, March) is often not meant as a number, and can only answer one.
    A time of day has the value that it would have with a point: 9:30 is 9.30.
    """

    value: Decimal
    start: int
    end: int
    form: Form
    scale: Decimal = _ONE
    parts: tuple[Decimal, ...] = ()  # what it is if it is really several numbers that stand together


def read_numbers(tokens: Tokens) -> list[Number]:
    numbers: list[Number] = []
    unread = 0
    for index, sense in tokens.senses.items():
        if sense.role is None or index < unread:
            continue
        if sense.role == "digits":
            numbers.extend(_from_digits(tokens, index))
        elif sense.role == "label" or (sense.role == "loose" and sense.term):
            numbers.append(Number(sense.value, index, index + 1, "label" if sense.role == "label" else "loose"))
        else:
            numbers.append(_phrase(tokens, index, sense.value))
        unread = numbers[-1].end
    return numbers


def _from_digits(tokens: Tokens, index: int) -> Iterator[Number]:
    numeral = plain_digits(tokens.typed[index])
    form: Form = "label" if _is_label(tokens, index, numeral) else "digits"
    if not _ONE_VALUE.fullmatch(numeral):  # 04.07.2016
        yield from (Number(Decimal(part), index, index + 1, form) for part in _SEPARATOR.split(numeral))
    elif ":" in tokens.at(index + 1) and (clock := _CLOCK.fullmatch(tokens.text(index, index + 3).lstrip())):
        hours, minutes = Decimal(clock[1]), Decimal(clock[2])
        yield Number(hours + minutes / 100, index, index + 3, form, parts=(hours, minutes))
    elif form == "label" or len(numeral) > _LONGEST_AMOUNT:
        yield Number(Decimal(numeral.replace(",", "")), index, index + 1, form)
    elif numeral.isdigit() and _has_leading_point(tokens, index):
        number = _phrase(tokens, index, Decimal(f".{numeral}"))
        number.start -= 1
        yield number
    else:
        yield _phrase(tokens, index, Decimal(numeral.replace(",", "")))


def _is_label(tokens: Tokens, index: int, numeral: str) -> bool:
    before, after = tokens.at(index - 1), tokens.at(index + 1)
    if index == 0:  # a list marker
        return (after in (".", ")") and len(numeral) <= 3) or (numeral.count(".") > 1 and len(numeral) < 8)
    if after in (")", "]") and before[-1] in "([":
        return len(numeral) <= 2 or after == "]"  # a clause or a footnote
    if tokens.typed[index][0] == " " or len(numeral) > 2:
        return False
    name = index - 2 if before == "-" else index - 1  # H1N1, COVID-19
    return tokens.at(name)[-1:].isalpha() and name not in tokens.senses


def _has_leading_point(tokens: Tokens, index: int) -> bool:
    if tokens.typed[index][0] == " " or not tokens.at(index - 1).endswith("."):
        return False
    if tokens.typed[index - 1] == ".":
        return index == 1 or tokens.at(index - 2)[-1] in "(=<>-−$"
    return index - 2 not in tokens.senses  # but not Rs .500, or 2 .5


def _phrase(tokens: Tokens, start: int, first: Decimal) -> Number:
    """Read one number, such as "25", "two hundred and five" or "2 लाख 50 हज़ार"."""
    role = tokens.senses[start].role
    form: Form = "digits" if role in ("digits", "fraction") else "words" if role == "count" else "loose"
    groups: list[Decimal] = [first] if role == "scale" else []  # finished parts, largest first
    count = None if role in ("scale", "shift") else first
    shift, scale = first if role == "shift" else _ZERO, first if role == "scale" else _ONE
    end = end_of_groups = start + 1
    while following := _next_in_phrase(tokens, end, count, after_scale=bool(groups)):
        index, sense = following
        if sense.role == "scale":
            if sense.value == scale:  # "three million five million" is two numbers
                count, end = None, end_of_groups
                break
            amount = count or _ZERO
            while groups and groups[-1] < sense.value:
                amount += groups.pop()
            if groups and not amount:
                break
            groups.append(((amount or 1) + shift) * sense.value)
            count, shift, scale, end_of_groups = None, _ZERO, sense.value, index + 1
        elif sense.role == "fraction" and count is not None:
            count += sense.value
        elif count is None and sense.role != "shift" and (not groups or sense.value < scale):
            count, shift = sense.value + shift, _ZERO
        elif _is_units_after_tens(tokens, end - 1, count, sense):
            count = (count or _ZERO) + sense.value
        else:
            break
        end = index + 1
        if end - start > _LONGEST_AMOUNT:
            break
    value = sum(groups, count or _ZERO) + (1 + shift if shift else 0)
    if form == "loose" and end > start + 1 and count is not None or (form == "loose" and role != "scale" and groups):
        form = "words"
    parts = (*groups, count) if groups and count is not None else tuple(groups) if len(groups) > 1 else ()
    return Number(value, start, end, form, scale, parts)


def _next_in_phrase(
    tokens: Tokens, index: int, count: Decimal | None, *, after_scale: bool
) -> tuple[int, Sense] | None:
    """The token that may carry a number on, past a hyphen or the small words of English numbers."""
    if index not in tokens.senses:
        word = tokens.at(index)
        if word == " and" and count is not None and tokens.text(index + 1, index + 3) == " a half":
            return index + 2, Sense("fraction", _HALF)
        if word == "-" and count is not None and tokens.sense(index + 1).role != "digits":
            index += 1
        elif (word == " and" and after_scale and count is None) or (word == " a" and count == _HALF):
            index += 1
        else:
            return None
    sense = tokens.sense(index)
    if sense.role == "digits":
        numeral = plain_digits(tokens.typed[index])
        return (index, Sense("digits", Decimal(numeral))) if len(numeral) <= 3 and numeral.isdigit() else None
    return (index, sense) if sense.role not in (None, "label") and not sense.term else None


def _is_units_after_tens(tokens: Tokens, last: int, count: Decimal | None, sense: Sense) -> bool:
    """twenty-five, twenty-first"""
    in_words = tokens.sense(last).role != "digits" and sense.role in ("count", "loose")
    return in_words and count is not None and 20 <= count < 100 and count % 10 == 0 and 1 <= sense.value <= 9
