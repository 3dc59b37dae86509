"""Which column of a corpus is English, and which language the other one is in."""

from collections.abc import Sequence
from typing import NamedTuple

from jodi.errors import JodiError
from jodi.languages import ENGLISH, Language
from jodi.text.identify import detect_language
from jodi.text.scripts import dominant_script

# A smaller sample may be all noise, so it proves nothing about the corpus.
_TELLING_ROWS = 20
_LEAST_SHARE = 0.1


class Layout(NamedTuple):
    """``language`` is None where the sample has no Indic text."""

    english_first: bool
    language: Language | None


def detect_layout(pairs: Sequence[tuple[str, str]]) -> Layout:
    """Read the layout from a sample, and refuse a corpus that is not English and one Indic language."""
    # Copies and bare numbers say nothing about the language that a column should be in.
    written = [
        pair for pair in pairs if pair[0] != pair[1] and all(any(map(str.isalpha, text)) for text in pair)
    ]
    columns = [[pair[column] for pair in written] for column in (0, 1)]
    latin, indic = zip(*map(_by_script, columns), strict=True)
    english = int(len(indic[0]) > len(indic[1]))
    if len(written) >= _TELLING_ROWS and (
        min(len(latin[english]), len(indic[1 - english])) < _LEAST_SHARE * len(written)
        or detect_language(latin[english]) != ENGLISH
    ):
        found = (detect_language(column) for column in columns)
        names = " and ".join(language.name if language else "another language" for language in found)
        raise JodiError(
            f"Jodi judges pairs of English and an Indic language in its own script, and these columns look like "
            f"{names}. If they are the wrong columns, name the right ones with --src-column and --tgt-column."
        )
    return Layout(english == 0, detect_language(indic[1 - english]))


def _by_script(texts: list[str]) -> tuple[list[str], list[str]]:
    """Return the texts in Latin letters, and those in an Indic script."""
    scripts = [(text, dominant_script(text)) for text in texts]
    return (
        [text for text, script in scripts if script == "Latin"],
        [text for text, script in scripts if script not in ("Latin", None)],
    )
