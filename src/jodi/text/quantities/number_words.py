"""The words that each language writes numbers with."""

from functools import cache
from typing import Literal, NamedTuple

from jodi.languages import ENGLISH, find_language
from jodi.text.quantities.word_forms import FormTable
from jodi.text.words import fold

WordRole = Literal["count", "loose", "scale", "shift"]


class NumberWord(NamedTuple):
    """What a word adds to a number.

    A ``loose`` word (first, एक, dozen) can answer a number on the other side, but is often not
    meant as one, so it is never missed. A ``shift`` (साढ़े) is added to the count that follows.
    """

    value: float
    role: WordRole


def knows_number_words(language: str) -> bool:
    """Tell whether every number below 100 can be read in the language with this code."""
    return find_language(language).numbers.complete


def small_number_words(language: str) -> list[str]:
    """Return one spelling of each number from two to ten that can only be a number."""
    counts = find_language(language).numbers.counts
    words = [(counts[value][0], value) for value in range(2, 11) if value in counts]
    return [word for word, value in words if number_word(fold(word), language) == (value, "count")]


def number_word(folded: str, language: str) -> NumberWord | None:
    """Return what a folded word means in a number, if anything."""
    # English words turn up inside every language.
    table, endings = _tables(ENGLISH.code if folded.isascii() else language)
    if found := table.find(folded):
        return found.key
    # The endings of ordinals, collectives and cases: पांचवीं, चारों, दुईवटा.
    for ending in endings if folded.endswith(endings) else ():
        if folded.endswith(ending) and (found := table.find(folded.removesuffix(ending))):
            return NumberWord(found.key.value, "loose")
    return None


@cache
def _tables(language: str) -> tuple[FormTable[NumberWord], tuple[str, ...]]:
    numbers = find_language(language).numbers
    roles: dict[WordRole, dict[float, tuple[str, ...]]] = {
        "scale": numbers.scales,
        "shift": numbers.shifts,
        "count": numbers.counts,
        "loose": numbers.loose,  # last, so that it takes the counts that it lists again
    }
    forms = {
        NumberWord(value, role): words for role, table in roles.items() for value, words in table.items()
    }
    return FormTable(forms), tuple(map(fold, numbers.endings))
