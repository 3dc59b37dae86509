"""Which script a text is written in."""

from functools import cache

import regex

from jodi.languages import LANGUAGES

SCRIPTS = tuple(dict.fromkeys(script for language in LANGUAGES for script in language.scripts))
ANOTHER_SCRIPT = "another script"
_RUNS = regex.compile(
    "|".join(rf"(?P<{script}>[\p{{Script={script}}}--\p{{N}}]+)" for script in SCRIPTS), regex.VERSION1
)
_LATIN = regex.compile(r"\p{Script=Latin}")


def script_counts(text: str) -> dict[str, int]:
    """How many letters and vowel signs each script has in the text."""
    counts: dict[str, int] = {}
    for run in _RUNS.finditer(text):
        script = str(run.lastgroup)
        counts[script] = counts.get(script, 0) + run.end() - run.start()
    return counts


def dominant_script(text: str) -> str | None:
    counts = script_counts(text)
    return max(counts, key=counts.__getitem__, default=None)


def native_script(text: str) -> str | None:
    """The script of a text that should be Indic, where Latin terms and titles of any length are ordinary.

    It is Latin only if every letter is, `ANOTHER_SCRIPT` for one that no language has, and None with no letters.
    """
    letter = None if text.isascii() else _letter_outside("Latin").search(text)
    if letter is None:
        return "Latin" if _LATIN.search(text) else None
    run = _RUNS.match(letter[0])
    if run and not _letter_outside(run.lastgroup).search(text):
        return run.lastgroup  # most texts, and much quicker than counting
    counts = script_counts(text)
    counts.pop("Latin", None)
    return max(counts, key=counts.__getitem__, default=ANOTHER_SCRIPT)


def is_mostly_latin(text: str) -> bool:
    """Tell whether a text has at least as many Latin letters as others."""
    others = 0 if text.isascii() else len(_letter_outside("Latin").findall(text))
    return not others or len(_LATIN.findall(text)) >= others


@cache
def _letter_outside(script: str) -> regex.Pattern[str]:
    """A letter that is neither Latin nor of this script."""
    return regex.compile(rf"[^\p{{Script={script}}}\P{{L}}\p{{Script=Latin}}\p{{Script=Common}}]")
