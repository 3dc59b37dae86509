"""A linear classifier's view of a text or a pair. Saved blends depend on every detail of it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import hstack
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer
from sklearn.preprocessing import normalize

from jodi.encoding.sentences import Vectors
from jodi.tasks.example import Example

_KINDS = (
    {"ngram_range": (1, 2), "token_pattern": r"[^\s.,!?।]+"},
    {"analyzer": "char_wb", "ngram_range": (2, 5)},
)
# A vectorizer holds all of a text's n-grams at once.
_MOST_CHARACTERS = 10_000


def inverse_frequencies(training: Sequence[Example]) -> Vectors:
    """A row for each kind of n-gram on each side."""
    # Each label has a weight for every bucket, so many labels get fewer buckets.
    buckets = 2**18 if len({example.answer for example in training}) <= 20 else 2**16
    blocks = _counted(training, 1 + bool(training[0].text_pair), buckets)
    # An n-gram that training never met would only shrink the others, and leave the answer to the bias.
    return np.array(
        [TfidfTransformer().fit(block).idf_ * (block.getnnz(0) > 0) for block in blocks], np.float32
    )


def text_features(examples: Sequence[Example], idf: Vectors) -> Any:
    """A row for each example: the TF-IDF of its words, word pairs and character n-grams."""
    blocks = _counted(examples, len(idf) // len(_KINDS), idf.shape[1])
    for block, weights in zip(blocks, idf, strict=True):
        block.data = (1 + np.log(block.data)) * weights[block.indices]
    return hstack([normalize(block) for block in blocks], "csr")


def _counted(examples: Sequence[Example], sides: int, buckets: int) -> list[Any]:
    texts = [example.text for example in examples], [example.text_pair for example in examples]
    counters = [
        HashingVectorizer(n_features=buckets, alternate_sign=False, norm=None, **kind) for kind in _KINDS
    ]
    return [
        counter.transform(text[:_MOST_CHARACTERS] for text in side)
        for side in texts[:sides]
        for counter in counters
    ]
