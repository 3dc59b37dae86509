"""Word alignment: which words of a sentence and its translation stand for each other."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jodi.encoding.tokens import EncodedSentence, WordEncoder
from jodi.text.words import Word, split_words


class Link(NamedTuple):
    """Two aligned words, each with its span in its sentence, and their cosine similarity."""

    src: Word
    tgt: Word
    similarity: float


def align_words(
    pairs: Sequence[tuple[str, str]], encoder: WordEncoder, *, min_similarity: float = 0.5
) -> list[list[Link]]:
    """Link the words of each pair that are each other's best match, in source order."""
    words = {text: split_words(text) for pair in pairs for text in pair}
    encoded = encoder.encode(words)
    alignments = []
    for src, tgt in pairs:
        # The lowest layer aligns poorly.
        similarity = word_similarity(encoded[src], encoded[tgt])[1:].mean(axis=0)
        alignments.append(
            [
                Link(words[src][row], words[tgt][column], float(similarity[row, column]))
                for row, column in mutual_best(similarity)
                if similarity[row, column] >= min_similarity
            ]
        )
    return alignments


def word_similarity(src: EncodedSentence, tgt: EncodedSentence) -> NDArray[np.float32]:
    """Return the cosine of every two words as layer, source word, target word."""
    return src.vectors @ tgt.vectors.swapaxes(1, 2)


def mutual_best(similarity: NDArray[np.float32]) -> list[tuple[int, int]]:
    """Return the cells that are the largest of both their row and their column."""
    if not similarity.size:
        return []
    best_rows = similarity.argmax(axis=0)
    return [
        (row, int(column)) for row, column in enumerate(similarity.argmax(axis=1)) if best_rows[column] == row
    ]
