"""A linear tagger's view of a word. Saved blends depend on every detail of it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from sklearn.feature_extraction import FeatureHasher

_HASHER = FeatureHasher(2**18, input_type="string")


def word_features(sentences: Iterable[Sequence[str]]) -> Any:
    """A row for each word: its character n-grams, its capitals and its neighbours."""
    return _HASHER.transform(features for words in sentences for features in _named(words))


def _named(words: Sequence[str]) -> Iterator[set[str]]:
    padded = ["", "", *(word.lower() for word in words), "", ""]
    for place, word in enumerate(words, 2):
        marked = f"^{padded[place][:30]}$"
        yield {
            *(
                marked[start : start + size]
                for size in range(1, 6)
                for start in range(len(marked) - size + 1)
            ),
            *(f"{offset} {padded[place + offset]}" for offset in range(-2, 3)),
            f"capitals {word[:1].isupper()} {word.isupper()}",
        }
