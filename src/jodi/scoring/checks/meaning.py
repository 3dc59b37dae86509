"""Rules for a lost negation or name. The built-in scorer has learned both, and a pair classifier often has not."""

import re

from jodi.scoring.analysis import TextAnalysis
from jodi.scoring.reasons import name_reason, negation_reason
from jodi.text.function_words import is_function_word
from jodi.text.negation import knows_negation
from jodi.text.sounds import sound_similarity
from jodi.text.words import Word

_TITLES = frozenset("mr mrs ms dr sir shri smt prof".split())  # noqa: SIM905
# Many capitalised words are translated (Ministry, Sunday), but those are spelled as English words are.
_FOREIGN_SPELLING = re.compile(
    r"[bdjkz]h|aa|ii|ee[lmv]$|[^eiu][aiu]$|[^t]o$|(?:ov|esh|ez|oj|aj|ul|ar)$(?<![elu][al]r)"
)
_UNLIKE_IN_SOUND = 0.6
_MOST_NAMES = 20


def check_negation(pair: TextAnalysis) -> str | None:
    for side, other in (pair.sides, pair.sides[::-1]) if knows_negation(pair.indic.language.code) else ():
        if side.negations.outright and not other.negations.outright and not other.negations.implied:
            return negation_reason(side, side.negations.outright[0])
    return None


def check_names(pair: TextAnalysis) -> str | None:
    """A name that nothing on the other side sounds like."""
    words = pair.english.words
    names = [index for index in range(len(words)) if _is_name(words, index)][:_MOST_NAMES]
    if not names or not pair.indic.words:
        return None
    best = sound_similarity([words[index] for index in names], pair.indic.words).max(1)
    return name_reason(pair.english, names[best.argmin()]) if best.min() < _UNLIKE_IN_SOUND else None


def _is_name(words: list[Word], index: int) -> bool:
    word = words[index]
    if not index or not word.text.istitle() or len(word.text) < 4 or is_function_word(word.folded, "eng"):
        return False
    return words[index - 1].folded in _TITLES or _FOREIGN_SPELLING.search(word.folded) is not None
