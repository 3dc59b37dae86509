"""The small grammatical words of each language."""

from functools import cache

from jodi.languages import find_language
from jodi.text.words import fold


def is_function_word(folded: str, language: str) -> bool:
    """Tell whether a folded word is grammatical rather than meaningful in the language with this code."""
    return folded in _function_words(language)


@cache
def _function_words(language: str) -> frozenset[str]:
    return frozenset(map(fold, find_language(language).function_words))
