"""What stands around a number: its unit, its sign, and whether it is morning or evening."""

import re
from decimal import Decimal
from typing import NamedTuple

from jodi.text.quantities.reading import Number
from jodi.text.quantities.tokens import QuantityTokens

CURRENCIES = frozenset({"dollar", "rupee", "euro", "pound"})
_DAY = 86_400
_SIZES = (
    {"millimetre": 0.001, "centimetre": 0.01, "inch": 0.0254, "foot": 0.3048, "metre": 1, "kilometre": 1000,
     "mile": 1609.3},
    {"milligram": 0.001, "gram": 1, "pound": 453.6, "kilogram": 1000, "tonne": 1e6},
    {"millilitre": 0.001, "litre": 1},
    {"acre": 0.4047, "hectare": 1},
    {"second": 1, "minute": 60, "hour": 3600, "day": _DAY, "week": 7 * _DAY, "month": 30.4 * _DAY,
     "year": 365 * _DAY},
    {"kilobyte": 1, "megabyte": 1e3, "gigabyte": 1e6, "terabyte": 1e9},
    {"kbps": 1, "mbps": 1e3, "gbps": 1e6},
    {"watt": 1, "kilowatt": 1e3, "megawatt": 1e6, "gigawatt": 1e9},
    {"kilohertz": 1, "megahertz": 1e3, "gigahertz": 1e6},
)  # fmt: skip
MEASURES = frozenset().union(*_SIZES[:4])
_ROUNDING = 0.08  # two weeks may be 15 days
_AM_OR_PM = re.compile(r" ?([ap])(?:m\b|\. ?m\b\.?)", re.IGNORECASE)
_OPERATORS = {"<": "<", "≤": "<", ">": ">", "≥": ">", "+": "+", "×": "×", "÷": "÷"}
_DASHES = ("-", "−", "–")


class Unit(NamedTuple):
    name: str
    typed: str


def unit_of(tokens: QuantityTokens, number: Number) -> Unit | None:
    before = number.start - 1 - (tokens.at(number.start - 1) == ".")
    unit = _unit_at(tokens, before)
    if unit and unit.name in CURRENCIES and tokens.sense(before - 1).role is None:
        return unit
    after = number.end + (tokens.at(number.end) == "-")
    if unit := _unit_at(tokens, after):
        return None if _unit_at(tokens, after + 1) else unit  # किलो मीटर is no kilo
    unit = _unit_at(tokens, after + 1)  # 5 US dollars
    is_adjective = after not in tokens.senses and len(tokens.at(after)) > 2
    return unit if unit and unit.name in CURRENCIES and len(unit.typed) > 3 and is_adjective else None


def _unit_at(tokens: QuantityTokens, index: int) -> Unit | None:
    sense = tokens.senses.get(index)
    if sense and sense.term and sense.term.group == "unit" and sense.certain:
        return Unit(sense.term.member, tokens.typed[index].lstrip())
    return None


def is_conversion(first: tuple[Decimal, Unit], second: tuple[Decimal, Unit]) -> bool:
    """Tell whether two amounts are the same in different units, as 100 miles and 160 kilometres are."""
    for sizes in _SIZES:
        if first[1].name in sizes and second[1].name in sizes and first[1].name != second[1].name:
            low, high = sorted(float(value) * sizes[unit.name] for value, unit in (first, second))
            return low >= high * (1 - _ROUNDING)
    return False


def half_of_day(tokens: QuantityTokens, number: Number) -> Unit | None:
    """ "am" or "pm", from those letters after the number or from a word such as "evening" just before it."""
    if tokens.at(number.end).lstrip().lower() in ("a", "p", "am", "pm"):
        letters = _AM_OR_PM.match(tokens.text(number.end, number.end + 4))
        return Unit(f"{letters[1].lower()}m", letters[0].strip(" ")) if letters else None
    for index in (number.start - 1, number.start - 2):
        sense = tokens.senses.get(index)
        if sense and sense.term and sense.term.group == "time_of_day" and sense.certain:
            return Unit(sense.term.member, tokens.typed[index].lstrip())
    return None


def operator_before(tokens: QuantityTokens, number: Number) -> str | None:
    before = tokens.at(number.start - 1)
    if before in (" -", " −") and tokens.sense(number.start - 2).role == "digits":
        return "-"
    return _OPERATORS.get(before[-1:])


def has_dash(tokens: QuantityTokens, number: Number) -> bool:
    return any(dash in tokens.text(number.start - 2, number.start) for dash in _DASHES)


def is_negative(tokens: QuantityTokens, number: Number) -> bool:
    """A minus sign, as opposed to the hyphen of a range or a name, or a dash that opens a line."""
    sign, before = tokens.at(number.start - 1), tokens.at(number.start - 2)
    if not sign.endswith(_DASHES) or tokens.at(number.start)[0] == " ":
        return False
    if not before:
        return sign != "–"
    stands_apart = sign[0] == " " or before[-1] in "(="
    return stands_apart and tokens.sense(number.start - 2).role not in ("digits", "label", "count", "scale")
