"""The other values that a faithful translation may show in a number's place."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise

from jodi.text.quantities.reading import Number
from jodi.text.quantities.tokens import QuantityTokens
from jodi.text.quantities.units import half_of_day

# "m" may be metres and "k" kelvin, so these only add a reading.
_SHORT_SCALES = {"k": 10**3, "l": 10**5, "m": 10**6, "b": 10**9, "bn": 10**9, "t": 10**12, "tn": 10**12}
_COLLECTIVES = (10, 12, 100)  # two decades, two dozen, two centuries
_LONGEST_RUN = 5
_LARGEST_AMOUNT = 10**20


def other_values(tokens: QuantityTokens, numbers: list[Number]) -> dict[Number, set[Decimal]]:
    values = {number: set(_alone(tokens, number)) for number in numbers}
    amounts = [number for number in numbers if number.value < _LARGEST_AMOUNT]
    for low, high in pairwise(amounts):
        gap = high.start - low.end
        if high.scale > low.scale and gap <= 3:  # 5 to 10 million
            values[low].add(low.value * high.scale)
        if gap == 0 and tokens.sense(low.start).role == "scale":  # Manipuri's "million 5"
            values[high].add(low.value * high.value)
        if gap <= 1 and high.form == "loose" and high.value in _COLLECTIVES:
            values[low].add(low.value * high.value)
        if tokens.text(low.end, high.start).strip() in ("/", "⁄", "-", "") and low.value < high.value <= 10:
            share = low.value / high.value  # 3/4, three quarters
            values[low] |= {share, share * 100}
            values[high] |= {share, share * 100}
    for first in range(len(amounts) - 1):
        for last in range(first + 1, min(first + _LONGEST_RUN, len(amounts))):
            if amounts[last].start - amounts[last - 1].end > 1:
                break
            run = amounts[first : last + 1]
            for value in _together(tokens, run):
                for number in run:
                    values[number].add(value)
    return values


def _alone(tokens: QuantityTokens, number: Number) -> Iterator[Decimal]:
    value, after = number.value, tokens.at(number.end)
    if value >= _LARGEST_AMOUNT:
        return
    whole, fraction = divmod(value, 1)
    if after.lstrip().lower() in _SHORT_SCALES:
        yield value * _SHORT_SCALES[after.lstrip().lower()]
    if number.form in ("words", "loose") and fraction:
        yield whole + fraction * Decimal("0.6")  # साढ़े तीन बजे is 3:30
    if len(number.parts) == 2 and tokens.sense(number.start).role == "scale":
        yield number.parts[0] * number.parts[1]  # Manipuri's "million five"
    if value < 1 and not number.digits:
        yield from (value * 100, value * 60)  # half is 50 per cent, or 30 minutes
    if after == "." and tokens.language.script == "Arabic" and number.digits.isdigit():
        yield Decimal(f".{number.digits}")  # right-to-left text often stores .5 as "5."
    if 1100 <= value <= 2100 and "," not in tokens.at(number.start):
        yield value % 100  # a year cut short, or its decade
        if after == "s" and value % 100 == 0:
            yield value // 100 + 1  # the 1800s are the 19th century
    if value.as_tuple().exponent == -3 and whole:
        yield value * 1000  # a European thousands separator
    if value < 25 and (number.parts or value.as_tuple().exponent == -2 or half_of_day(tokens, number)):
        yield value - 12 if value >= 12 else value + 12  # the 24-hour clock
    if len(number.digits) == 4 and value < 2400 and after.lstrip().lower() in ("hrs", "hours"):
        yield from (value / 100, value / 100 - 12)  # 1830 hrs


def _together(tokens: QuantityTokens, run: list[Number]) -> Iterator[Decimal]:
    """What a run of numbers is if it is one number: `25, 500`, `2. 5`, `98765 43210`, nineteen ninety."""
    *leading, last = run
    if any(number.scale > 1 for number in leading):
        yield sum((number.value for number in run), Decimal(0))  # one thousand, two hundred
        return
    digits = [number.digits or f"{(number.value / number.scale).normalize():f}" for number in run]
    gaps = [tokens.text(left.end, right.start).strip() for left, right in pairwise(run)]
    if not all(map(str.isdigit, digits[:-1])) or sum(map(len, digits)) > 24:
        return
    if gaps[-1] == "/" and len(run) == 3 and not gaps[0] and last.value:
        yield run[0].value + run[1].value / last.value  # 2 1/2
    is_point = gaps[-1] in (".", "·", "۔", "،") or gaps[-1].isalpha() or run[-2].start == last.start
    if is_point and digits[-1].isdigit():
        yield Decimal("".join(digits[:-1]) + "." + digits[-1]) * last.scale
    in_words = all(number.form != "digits" for number in run)
    if set(gaps) <= {"", ",", "،", "-", ")"} and (in_words or len("".join(digits)) > 3):
        yield Decimal("".join(digits)) * last.scale
