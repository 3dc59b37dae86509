"""False pairs with one word swapped for a word of the same sort: Delhi for Mumbai, dog for cat.

These are the errors of machine translation, and the ones that an encoder overlooks.
"""

import random
from collections.abc import Iterator, Sequence

import numpy as np

from jodi.encoding.tokens import EncodedSentence
from jodi.languages import ENGLISH, Language
from jodi.scoring.examples import Example, TextPair
from jodi.text.noise.sentence import Sentence
from jodi.text.noise.wording import content_words, name_words, unlike_words

_KINDS = (("near name", 0.5), ("near word", 0.35))
# The very nearest words are often synonyms, so the choice is among several.
_CANDIDATES = 8
_MIDDLE_LAYER = 1


def near_misses(
    pairs: Sequence[TextPair], encoded: Sequence[EncodedSentence], language: Language, seed: int
) -> Iterator[Example]:
    """Swap words among ``pairs``, whose sides are in ``encoded`` in turn."""
    sentences = [(Sentence(english, ENGLISH), Sentence(indic, language)) for english, indic in pairs]
    for kind, rate in _KINDS:
        for side in (0, 1):
            choices = [
                name_words(both[side], both[1 - side]) if kind == "near name" else content_words(both[side])
                for both in sentences
            ]
            vectors = [own.vectors[_MIDDLE_LAYER] for own in encoded[side::2]]
            pool = {
                sentences[row][side].words[index].folded: (
                    sentences[row][side].words[index],
                    vectors[row][index],
                )
                for row, indices in enumerate(choices)
                for index in indices
            }
            words = [word for word, _ in pool.values()]
            pool_vectors = np.array([vector for _, vector in pool.values()])
            for row, (pair, both) in enumerate(zip(pairs, sentences, strict=True)):
                rng = random.Random(f"{seed} {kind} {side} {pair}")
                if not choices[row] or rng.random() >= rate / 2:
                    continue
                index = rng.choice(choices[row])
                nearest = np.argsort(-pool_vectors @ vectors[row][index])[:_CANDIDATES]
                if new := unlike_words([words[place] for place in nearest], *both):
                    text = both[side].replace(index, index + 1, rng.choice(new).text)
                    yield Example((text, pair[1]) if side == 0 else (pair[0], text), kind, pair)
