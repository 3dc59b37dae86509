"""Loops: the same words again and again, as machine translation sometimes writes."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from operator import eq
from typing import NamedTuple

from jodi.text.words import Word

_PUNCTUATION = ".,;:!?।۔،؟|\"'“”‘’"


class Loop(NamedTuple):
    """A phrase of ``length`` words from index ``start``, said ``times`` times in a row."""

    start: int
    length: int
    times: int

    @property
    def repeated_words(self) -> int:
        """How many words the repeats add."""
        return self.length * (self.times - 1)


def may_loop(text: str) -> bool:
    """A quick test that spares most sentences `find_loop`: a run of three words, or a doubled word, comes twice."""
    chunks = text.split()
    if len(chunks) < 10:
        chunks = [chunk.strip(_PUNCTUATION).lower() for chunk in chunks]
    elif len(chunks) - len(set(chunks)) < 2:
        return False
    if len(set(pairwise(chunks))) == len(chunks) - 1:
        return False
    triples = set(zip(chunks, chunks[1:], chunks[2:], strict=False))
    return len(triples) < len(chunks) - 2 or any(map(eq, chunks, chunks[1:]))


def find_loop(words: Sequence[Word]) -> Loop | None:
    """Return the back-to-back repetition that adds the most words, if there is any."""
    folded = [word.folded for word in words]
    if len(set(pairwise(folded))) == len(folded) - 1 and not any(map(eq, folded, folded[1:])):
        return None
    # A phrase's period is the distance at which some word comes back.
    last_seen: dict[str, int] = {}
    distances: Counter[int] = Counter()
    for index, word in enumerate(folded):
        if word in last_seen:
            distances[index - last_seen[word]] += 1
        last_seen[word] = index
    best: Loop | None = None
    for length, _ in distances.most_common(8):
        run = 0
        for index in range(length, len(folded)):
            run = run + 1 if folded[index] == folded[index - length] else 0
            if run >= length and (best is None or run // length * length > best.repeated_words):
                best = Loop(index - run - length + 1, length, run // length + 1)
    return best


def is_unnatural(loop: Loop, sentence_length: int) -> bool:
    """Tell a loop from reduplication (धीरे धीरे) and from a short phrase said twice for effect."""
    if loop.times == 2:
        return loop.length >= 6 or (loop.length >= 3 and 2 * loop.length >= sentence_length)
    return loop.times >= 4 or loop.length >= 2
