"""Which script a text is written in."""

from functools import cache

import regex

SCRIPTS = (
    "Latin", "Devanagari", "Bengali", "Gurmukhi", "Gujarati", "Oriya", "Tamil", "Telugu", "Kannada",
    "Malayalam", "Arabic", "Sinhala", "Ol_Chiki", "Meetei_Mayek",
)  # fmt: skip
_RUNS = regex.compile(
    "|".join(rf"(?P<{script}>[\p{{Script={script}}}--\p{{N}}]+)" for script in SCRIPTS), regex.VERSION1
)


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


def is_plainly_in(text: str, script: str) -> bool:
    """Quicker than counting: the text has letters of this script, and no others but a to z."""
    own, foreign = _own_and_foreign_letters(script)
    return bool(own.search(text)) and (text.isascii() or not foreign.search(text))


@cache
def _own_and_foreign_letters(script: str) -> tuple[regex.Pattern[str], regex.Pattern[str]]:
    own = rf"\p{{Script={script}}}"
    return regex.compile(rf"[{own}--\p{{N}}]", regex.VERSION1), regex.compile(rf"[^{own}\x00-\x7f]")
