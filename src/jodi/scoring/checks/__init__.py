"""Checks that need no model. A check returns a reason to reject a pair, "category: detail", or None."""

from collections.abc import Callable, Collection

from jodi.scoring.analysis import TextAnalysis
from jodi.scoring.checks.facts import (
    Suspicion,
    check_numbers,
    check_terms,
    check_units,
    doubt_numbers,
    numbers_agree,
)
from jodi.scoring.checks.form import (
    check_copy,
    check_empty,
    check_garbled,
    check_repetition,
    check_transliterated,
    check_untranslated,
    needs_no_model,
)
from jodi.scoring.checks.markup import check_boilerplate, check_links, check_placeholders, check_tags
from jodi.scoring.checks.meaning import check_names, check_negation

__all__ = [
    "CATEGORIES",
    "MEANING_CATEGORIES",
    "Suspicion",
    "find_doubt",
    "find_fault",
    "find_meaning_fault",
    "needs_no_model",
    "numbers_agree",
]  # fmt: skip

Check = Callable[[TextAnalysis], str | None]

# The first fault found is the reason given, so causes come before their symptoms.
_BEFORE_LANGUAGE: dict[str, Check] = {"empty": check_empty, "garbled": check_garbled, "copy": check_copy}
_AFTER_LANGUAGE: dict[str, Check] = {
    "untranslated": check_untranslated,
    "transliterated": check_transliterated,
    "repetition": check_repetition,
    "placeholder": check_placeholders,
    "tag": check_tags,
    "link": check_links,
    "boilerplate": check_boilerplate,
    "number": check_numbers,
    "unit": check_units,
    "term": check_terms,
}
_OF_MEANING: dict[str, Check] = {"negation": check_negation, "name": check_names}

CATEGORIES = (*_BEFORE_LANGUAGE, "language", *_AFTER_LANGUAGE)
MEANING_CATEGORIES = tuple(_OF_MEANING)


def find_fault(
    pair: TextAnalysis, allowed: Collection[str] = (), wrong_language: str | None = None
) -> str | None:
    """Return a reason to reject the pair outright, of a category that is not ``allowed``.

    ``wrong_language`` is the reason that language detection gave, if any. It takes its turn among the checks.
    """
    if reason := _first_fault(_BEFORE_LANGUAGE, pair, allowed):
        return reason
    # Two sides that are the same, such as "2020" or an allowed copy, have no language to be wrong in.
    if wrong_language and "language" not in allowed and not (needs_no_model(pair) or check_copy(pair)):
        return wrong_language
    return _first_fault(_AFTER_LANGUAGE, pair, allowed)


def find_doubt(pair: TextAnalysis, allowed: Collection[str] = ()) -> Suspicion | None:
    """Return what is suspicious in a pair that has no fault, for a model's verdict to weigh."""
    return None if "number" in allowed else doubt_numbers(pair)


def find_meaning_fault(pair: TextAnalysis, allowed: Collection[str] = ()) -> str | None:
    """Return a lost negation or name. These rules are rough, and only a pair classifier needs their help."""
    return _first_fault(_OF_MEANING, pair, allowed)


def _first_fault(checks: dict[str, Check], pair: TextAnalysis, allowed: Collection[str]) -> str | None:
    for category, check in checks.items():
        if category not in allowed and (reason := check(pair)):
            return reason
    return None
