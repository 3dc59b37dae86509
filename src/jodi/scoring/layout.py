"""Which column of a corpus is English, and which language the other one is in."""

from collections.abc import Sequence
from typing import NamedTuple

from jodi.errors import JodiError
from jodi.text.identify import detect_language
from jodi.text.languages import ENGLISH, Language
from jodi.text.scripts import dominant_script

# A smaller sample may be all noise, so it proves nothing about the corpus.
_TELLING_ROWS = 20


class Layout(NamedTuple):
    """``language`` is None where the sample has no Indic text."""

    english_first: bool
    language: Language | None


def detect_layout(pairs: Sequence[tuple[str, str]]) -> Layout:
    """Read the layout from a sample, and refuse a corpus that is not English and one Indic language."""
    scripts = [[dominant_script(pair[column]) for pair in pairs] for column in (0, 1)]
    # Rows left in English say nothing about the language that the column should be in.
    indic = [
        [
            pair[column]
            for pair, script in zip(pairs, scripts[column], strict=True)
            if script not in ("Latin", None)
        ]
        for column in (0, 1)
    ]
    english_column = int(len(indic[0]) > len(indic[1]))
    layout = Layout(english_column == 0, detect_language(indic[1 - english_column]))
    written = [pair for pair in pairs if all(any(map(str.isalpha, text)) for text in pair)]
    if len(written) < _TELLING_ROWS:
        return layout
    found = [detect_language([pair[column] for pair in written]) for column in (0, 1)]
    mixed_order = len(indic[english_column]) < 0.8 * len(written) and detect_language(
        [pair[english_column] for pair in written if dominant_script(pair[english_column]) == "Latin"]
    ) == ENGLISH
    if (found[english_column] != ENGLISH and not mixed_order) or (layout.language is None and None in found):
        names = " and ".join(
            language.name if language else "a language that Jodi does not know" for language in found
        )
        raise JodiError(
            f"Jodi judges pairs of English and an Indic language, and these columns hold {names}. "
            "If they are the wrong columns, name the right ones with --src-column and --tgt-column."
        )
    return layout
