"""Which words of an edited pair have lost their counterpart: what the word networks learn from."""

from difflib import SequenceMatcher

import numpy as np

from jodi.scoring.analysis import TextAnalysis
from jodi.scoring.examples import TRUE
from jodi.scoring.lexicon import Floats

# The encoder sees a wholly different sentence in these, which would make single words look too easy.
_UNLABELLED_KINDS = ("shuffled", "neighbour")
_FIRM_LINK = 0.5


def word_labels(
    kind: str, pair: TextAnalysis, origin: TextAnalysis, origin_alignment: Floats
) -> tuple[Floats, Floats]:
    """Label each side's words 1 (no counterpart), 0 (a word of a true pair) or NaN (not known)."""
    english, indic = (
        np.full(len(side.words), 0 if kind == TRUE else np.nan, np.float32) for side in pair.sides
    )
    if kind == TRUE or kind in _UNLABELLED_KINDS:
        return english, indic
    edited = int(pair.english.text == origin.english.text)
    labels, alignment = (
        ((english, indic), origin_alignment) if edited == 0 else ((indic, english), origin_alignment.T)
    )
    before, after = ([word.folded for word in text.sides[edited].words] for text in (origin, pair))
    for operation, start, stop, new_start, new_stop in SequenceMatcher(
        None, before, after, autojunk=False
    ).get_opcodes():
        if operation != "equal":
            labels[0][new_start:new_stop] = 1
            labels[1][alignment[start:stop].sum(0) >= _FIRM_LINK] = 1
    return english, indic
