"""Cut a sentence into tokens, and mark the few that are numbers, units or members of a closed set."""

import re
import unicodedata
from decimal import Decimal
from functools import cache, cached_property
from itertools import compress
from typing import Literal, NamedTuple

from jodi.languages import ENGLISH, Language
from jodi.text.memo import for_each_word
from jodi.text.quantities.number_words import number_word
from jodi.text.quantities.word_forms import FormTable
from jodi.text.words import fold

# Several times quicker than `split_words`. A token keeps the space before it, so joining tokens gives the text.
_TOKEN = re.compile(r" ?(?:[^\x00-@\[-`{-\xbf×÷।॥۔،؟٪\u2010-\u2bff\d]++|\d++(?:[.,٫٬]\d++)*+|°[CF]\b|.)")
_SEPARATORS = str.maketrans("٫٬", ".,")
_ROMAN = {
    tens + units: 10 * ten + unit
    for ten, tens in enumerate(["", "X", "XX", "XXX"])
    for unit, units in enumerate(["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"])
}
_UNIT_SIGNS = {
    "$": "dollar",
    "₹": "rupee",
    "₨": "rupee",
    "€": "euro",
    "£": "pound",
    "%": "percent",
    "٪": "percent",
    "°C": "celsius",
    "°F": "fahrenheit",
}
_LONGEST_WORD = 40

TokenRole = Literal["digits", "fraction", "label", "count", "loose", "scale", "shift"]


class Term(NamedTuple):
    """A member of a closed set, such as ("weekday", "monday")."""

    group: str
    member: str


class Sense(NamedTuple):
    """What a token may mean. A term that is not ``certain`` also means other things, as "may" does."""

    role: TokenRole | None = None
    value: Decimal = Decimal(0)
    term: Term | None = None
    certain: bool = True

    @property
    def is_month(self) -> bool:
        return self.term is not None and self.term.group == "month"


_NO_SENSE = Sense()


class QuantityTokens:
    """The tokens of a single-spaced text, and the senses of those that have one, by index."""

    def __init__(self, text: str, language: Language) -> None:
        self.language = language
        self.typed: list[str] = _TOKEN.findall(text)
        senses = list(map(_sense(language).__getitem__, self.typed))
        self.senses: dict[int, Sense] = dict(compress(enumerate(senses), senses))  # type: ignore[arg-type]

    def at(self, index: int) -> str:
        """The token with its leading space, or "" past either end."""
        return self.typed[index] if 0 <= index < len(self.typed) else ""

    def sense(self, index: int) -> Sense:
        return self.senses.get(index, _NO_SENSE)

    def is_certain(self, index: int) -> bool:
        """Tell whether the token can only be its term. "May" is a month when it stands beside a numeral."""
        sense = self.senses[index]
        if sense.certain or not sense.is_month or self.typed[index].islower():
            return sense.certain
        return "digits" in (self.sense(index - 1).role, self.sense(index + 1).role)

    def text(self, start: int, end: int) -> str:
        return "".join(self.typed[max(start, 0) : end])

    @cached_property
    def terms(self) -> set[Term]:
        return {sense.term for sense in self.senses.values() if sense.term}


def plain_digits(numeral: str) -> str:
    """The numeral in ASCII, with its separators."""
    numeral = numeral.lstrip()
    return numeral if numeral.isascii() else fold(numeral).translate(_SEPARATORS)


@for_each_word
def _sense(token: str, language: Language) -> Sense | None:
    token = token.lstrip()
    if not token or token[0].isdecimal():
        return Sense("digits") if token else None
    if token in _UNIT_SIGNS:
        return Sense(term=Term("unit", _UNIT_SIGNS[token]))
    if token in _ROMAN:
        return Sense("label" if len(token) > 1 else "loose", Decimal(_ROMAN[token]))
    if len(token) == 1 and not token.isalpha():
        value = unicodedata.numeric(token, None)  # ½, ², Ⅻ
        return None if value is None else Sense("fraction" if value % 1 else "label", Decimal(f"{value:.3g}"))
    return _word_sense(fold(token), language) if len(token) <= _LONGEST_WORD else None


def _word_sense(folded: str, language: Language) -> Sense | None:
    language = ENGLISH if folded.isascii() else language  # English words turn up inside every language
    number, found = number_word(folded, language.code), _term_table(language).find(folded)
    term, certain = (found.key, found.certain) if found else (None, True)
    if number:
        return Sense(number.role, _decimal(number.value), term, certain)
    if term and term.group == "month":
        return Sense("loose", Decimal(term.member), term, certain)
    if folded in _collectives(language):
        return Sense("loose", _collectives(language)[folded])
    if folded.upper() in _ROMAN:
        return Sense("loose", Decimal(_ROMAN[folded.upper()]))
    return Sense(term=term, certain=certain) if term else None


def _decimal(value: float) -> Decimal:
    return Decimal(str(value).removesuffix(".0"))


@cache
def _collectives(language: Language) -> dict[str, Decimal]:
    return {fold(word): _decimal(value) for word, value in language.numbers.collective.items()}


@cache
def _term_table(language: Language) -> FormTable[Term]:
    groups = language.terms.items()
    return FormTable(
        {Term(group, member): forms for group, members in groups for member, forms in members.items()}
    )
