"""Read the numbers of a sentence, in digits, words or both."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from jodi.languages import ENGLISH
from jodi.text.quantities.tokens import QuantityTokens, Sense, plain_digits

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
    digits: str = ""  # of the numeral that opens it, in ASCII and without commas
    scale: Decimal = _ONE
    parts: tuple[Decimal, ...] = ()  # what it is if it is really several numbers that stand together


def read_numbers(tokens: QuantityTokens) -> list[Number]:
    numbers: list[Number] = []
    unread = 0
    for index, sense in tokens.senses.items():
        if sense.role is None or index < unread:
            continue
        if sense.role == "digits":
            numbers.extend(_from_digits(tokens, index))
        elif sense.role == "label":
            numbers.append(Number(sense.value, index, index + 1, "label", str(sense.value)))
        elif _stands_alone(tokens, index, sense):
            numbers.append(Number(sense.value, index, index + 1, "loose"))
        else:
            numbers.append(_phrase(tokens, index, sense.value))
        unread = numbers[-1].end
    return numbers


def _stands_alone(tokens: QuantityTokens, index: int, sense: Sense) -> bool:
    """A month or a unit, or a scale before digits, as in Manipuri. None opens a longer number."""
    if sense.role == "scale":
        return tokens.sense(index + 1).role == "digits"
    return sense.role == "loose" and sense.term is not None


def _from_digits(tokens: QuantityTokens, index: int) -> list[Number]:
    numeral = plain_digits(tokens.typed[index])
    digits = numeral.replace(",", "")
    form: Form = "label" if _is_label(tokens, index, numeral) else "digits"
    if len(digits) > _LONGEST_AMOUNT:
        return [Number(Decimal(digits.replace(".", "")), index, index + 1, form, digits)]
    if not _ONE_VALUE.fullmatch(numeral):  # 04.07.2016
        return [Number(Decimal(part), index, index + 1, form, part) for part in _SEPARATOR.split(numeral)]
    if ":" in tokens.at(index + 1) and (clock := _CLOCK.fullmatch(tokens.text(index, index + 3).lstrip())):
        digits, parts = plain_digits(".".join(clock.groups())), (Decimal(clock[1]), Decimal(clock[2]))
        return [Number(Decimal(digits), index, index + 3, form, digits, parts=parts)]
    if form == "label" and tokens.sense(index + 1).role != "scale":
        return [Number(Decimal(digits), index, index + 1, form, digits)]
    has_point = digits.isdigit() and _has_leading_point(tokens, index)
    digits = f".{digits}" if has_point else digits
    number = _phrase(tokens, index, Decimal(digits))
    number.start, number.digits = index - 1 if has_point else index, digits
    return [number]


def _is_label(tokens: QuantityTokens, index: int, numeral: str) -> bool:
    before, after = tokens.at(index - 1), tokens.at(index + 1)
    if index == 0:  # a list marker
        return (after in (".", ")") and len(numeral) <= 3) or (numeral.count(".") > 1 and len(numeral) < 8)
    if after in (")", "]", "»") and before[-1] in "([«":
        return len(numeral) <= 2 or after == "]"  # a clause or a footnote
    if tokens.typed[index][0] == " " or len(numeral) > 2:
        return False
    name = index - 2 if before == "-" else index - 1  # H1N1, COVID-19
    return tokens.at(name)[-1:].isalpha() and name not in tokens.senses


def _has_leading_point(tokens: QuantityTokens, index: int) -> bool:
    if tokens.typed[index][0] == " " or not tokens.at(index - 1).endswith("."):
        return False
    if tokens.typed[index - 1] == ".":
        return index == 1 or tokens.at(index - 2)[-1] in "(=<>-−$"
    return index - 2 not in tokens.senses  # but not Rs .500, or 2 .5


def _phrase(tokens: QuantityTokens, start: int, first: Decimal) -> Number:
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
            groups.append(((amount if amount or count is not None else 1) + shift) * sense.value)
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
    if form == "loose" and role != "scale" and (groups or (role == "shift" and count is not None)):
        form = "words"  # "one" is loose, but not in "one million"
    if form == "words" and end == start + 1 and _may_be_a_verb(tokens, start):
        form = "loose"
    parts = (*groups, count) if groups and count is not None else tuple(groups) if len(groups) > 1 else ()
    return Number(value, start, end, form, scale=scale, parts=parts)


def _may_be_a_verb(tokens: QuantityTokens, index: int) -> bool:
    """At the end of a clause, Hindi's दो is "give"."""
    is_listed = tokens.typed[index].lstrip() in tokens.language.numbers.also_verbs
    return is_listed and not tokens.at(index + 1).lstrip()[:1].isalnum()


def _next_in_phrase(
    tokens: QuantityTokens, index: int, count: Decimal | None, *, after_scale: bool
) -> tuple[int, Sense] | None:
    """The token that may carry a number on, past a hyphen or the small words of English numbers."""
    if index not in tokens.senses:
        word = tokens.at(index)
        # Indian English often drops the article: four and half lakh.
        half = index + 1 + (tokens.at(index + 1) == " a")
        if word == " and" and count is not None and tokens.at(half) == " half":
            return half, Sense("fraction", _HALF)
        is_hyphen = word == "-" and count is not None and tokens.sense(index + 1).role != "digits"
        is_and = word == " and" and after_scale and count is None
        if not (is_hyphen or is_and or (word == " a" and count == _HALF)):
            return None
        index += 1
    sense = tokens.sense(index)
    if sense.role == "digits":
        numeral = plain_digits(tokens.typed[index])
        return (index, Sense("digits", Decimal(numeral))) if len(numeral) <= 3 and numeral.isdigit() else None
    is_term = sense.is_month or (sense.term is not None and sense.certain)
    return None if is_term or sense.role in (None, "label") else (index, sense)


def _is_units_after_tens(tokens: QuantityTokens, last: int, count: Decimal | None, sense: Sense) -> bool:
    """twenty-five, twenty-first"""
    if tokens.language is not ENGLISH and tokens.language.numbers.complete:
        return False  # it has one word for each, and तीस एक is "about thirty"
    in_words = tokens.sense(last).role != "digits" and sense.role in ("count", "loose")
    return in_words and count is not None and 20 <= count < 100 and count % 10 == 0 and 1 <= sense.value <= 9
