"""One Hinglish sentence: the Hindi one, romanised, with English nouns and adjectives in their partners' places."""

from collections.abc import Sequence
from typing import NamedTuple

from jodi.codemix.links import one_to_one
from jodi.codemix.romanise import romanise
from jodi.codemix.tagger import SWITCHED_TAGS, without_clitic
from jodi.scoring.analysis import Side, TextAnalysis
from jodi.scoring.lexicon import Floats
from jodi.text.names import find_capitalised
from jodi.text.words import is_latin


class Mixed(NamedTuple):
    text: str
    english_words: int
    hindi_words: int

    @property
    def mixing_index(self) -> float:
        """Das and Gambäck's code-mixing index: 0 for one language, and 50 for an even mix of two."""
        words = self.english_words + self.hindi_words
        return 100 * (1 - max(self.english_words, self.hindi_words) / words) if words else 0.0


def mix_sentence(
    pair: TextAnalysis, strengths: Floats, english_tags: Sequence[str], hindi_tags: Sequence[str]
) -> Mixed:
    switched = {
        hindi: _as_inserted(pair.english, english)
        for english, hindi in one_to_one(strengths, english_tags, hindi_tags)
        if english_tags[english] == hindi_tags[hindi] in SWITCHED_TAGS
        and is_latin(pair.english.words[english].text)
    }
    words = sum(word.text[0].isalpha() for word in pair.indic.words)
    return Mixed(_rewritten(pair.indic, switched), len(switched), words - len(switched))


def _as_inserted(side: Side, place: int) -> str:
    word = without_clitic(side.words[place].text)
    return word.lower() if word.istitle() and place not in find_capitalised(side.text, side.words) else word


def _rewritten(side: Side, replacements: dict[int, str]) -> str:
    text = side.text
    for place in sorted(replacements, reverse=True):
        word = side.words[place]
        text = text[: word.start] + replacements[place] + text[word.end :]
    return romanise(text)
