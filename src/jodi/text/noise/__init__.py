"""Edits that turn a true pair into a false one, for training and for measuring filters.

An edit keeps the sentence's punctuation and spacing, so that only the words give it away.
"""

import random
from collections.abc import Callable

from jodi.errors import JodiError, suggestion
from jodi.languages import ENGLISH, Language
from jodi.text.contrasts import CONTRASTS, Contrasts
from jodi.text.keys import sentence_key
from jodi.text.noise import facts, spans, untranslated, wording
from jodi.text.noise.sentence import Edit, Sentence
from jodi.text.scripts import script_counts

_EDITS: dict[str, Callable[[Edit], str | None]] = {
    "omission": spans.omit,
    "addition": spans.add,
    "number": facts.change_number,
    "negation": facts.flip_negation,
    "name": wording.swap_name,
    "copy": untranslated.copy,
    "language": untranslated.change_language,
    "word": wording.swap_word,
    "opposite": wording.swap_opposite,
    "splice": spans.splice,
}
EDIT_KINDS = tuple(_EDITS)


def corrupt(
    kind: str,
    pair: tuple[str, str],
    *,
    donor: tuple[str, str],
    language: Language,
    rng: random.Random,
    contrasts: Contrasts = CONTRASTS,
) -> tuple[str, str] | None:
    """Return ``pair`` with one side spoilt, or None where this kind of edit does not apply to it.

    ``donor`` is another true pair, which lends words. Both pairs hold English and ``language`` in
    the same order, which the result keeps. ``contrasts`` has the words that `opposite` swaps, of either language.
    """
    if kind not in _EDITS:
        raise JodiError(
            f"Unknown kind of noise {kind!r}.{suggestion(kind, EDIT_KINDS)} "
            f"Choose from {', '.join(EDIT_KINDS)}."
        )
    english_first = _latin_share(pair[0] + donor[0]) >= _latin_share(pair[1] + donor[1])
    languages = (ENGLISH, language) if english_first else (language, ENGLISH)
    sides, lent = (list(map(Sentence, texts, languages)) for texts in (pair, donor))
    if not all(sentence.words for sentence in sides):
        return None
    for side in rng.sample((0, 1), 2):
        text = _EDITS[kind](Edit(sides[side], sides[1 - side], lent[side], lent[1 - side], rng, contrasts))
        if text is not None and sentence_key(text) != sentence_key(pair[side]):
            return (text, pair[1]) if side == 0 else (pair[0], text)
    return None


def _latin_share(text: str) -> float:
    counts = script_counts(text)
    return counts.get("Latin", 0) / max(sum(counts.values()), 1)
