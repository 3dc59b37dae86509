"""What is known of each word without looking at the other side, for a batch of sentences at once.

Arrays have the pair as their last axis, so that numpy sums and compares whole batches in its inner loop.
"""

from array import array
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from jodi.languages import Language
from jodi.scoring.analysis import Side
from jodi.scoring.lexicon import Floats, Ids, Lexicon, stem
from jodi.text.contrasts import CONTRASTS, without_negative_prefix
from jodi.text.function_words import is_function_word
from jodi.text.memo import Memo
from jodi.text.sounds import sound_of
from jodi.text.words import fold, is_latin

_FACTS = 9


class Glossary:
    """Looks up one language's words in a lexicon, once for each spelling."""

    def __init__(self, lexicon: Lexicon, side: int, language: Language) -> None:
        self.vocabulary, self.predictability = lexicon.vocabularies[side], lexicon.predictability[side]
        self._language, self._lexicon = language.code, lexicon
        self.facts = Memo(self._facts)
        self.opposites = Memo(self._opposites)

    def _facts(self, text: str) -> bytes:
        """As bytes, since joining those is the quickest way to build an array."""
        folded = fold(text)
        facts = [
            self.vocabulary.id(stem(folded)),
            bool(self.opposites[folded]),
            min(len(sound_of(text).skeleton), 8),
            text[0].isupper()
            and not is_function_word(folded, "eng")
            and not self._lexicon.is_translated(text),
            min(len(folded), 12),
            is_function_word(folded, self._language),
            is_latin(text),
            text[0].isupper(),
            text.isupper(),
        ]
        return array("f", facts).tobytes()

    def _opposites(self, folded: str) -> list[int]:
        bare = without_negative_prefix(folded)
        stems = [stem(word) for word in CONTRASTS.get(folded, (bare,) if bare else ())]
        return [known for known in map(self.vocabulary.id, stems) if known]


class WordFacts:
    """One side of a batch of pairs, as word by pair. Shorter sentences are padded with zeros."""

    def __init__(self, sides: Sequence[Side], glossary: Glossary) -> None:
        self.sides, self.glossary = sides, glossary
        self.lengths = np.array([len(side.words) for side in sides], np.float32)
        self.present: NDArray[np.bool_] = np.arange(self.lengths.max())[:, None] < self.lengths
        facts = b"".join([glossary.facts[word.text] for side in sides for word in side.words])
        columns = self.padded(np.frombuffer(facts, np.float32).reshape(-1, _FACTS))
        self.ids: Ids = columns[0].astype(np.int64)
        self.has_opposite, self.shape = columns[1], columns[2:]
        self.consonants, self.may_be_name = self.shape[:2]
        self.counts = glossary.vocabulary.counts[self.ids]
        self.predictability = glossary.predictability[self.ids]

    def padded(self, rows: Floats) -> Floats:
        """Turn one row for each word, sentence after sentence, into column, word, pair."""
        columns = np.zeros((rows.shape[1], *self.present.shape), np.float32)
        columns.T[self.present.T] = rows
        return columns

    def marked(self, indices: Sequence[Sequence[int]]) -> Floats:
        """Ones at these word indices of each sentence."""
        marks = np.zeros(self.present.shape, np.float32)
        pairs = len(self.sides)
        marks.put([index * pairs + pair for pair, own in enumerate(indices) for index in own], 1)
        return marks

    def mean(self, values: Floats) -> Floats:
        return (values * self.present).sum(0) / self.lengths
