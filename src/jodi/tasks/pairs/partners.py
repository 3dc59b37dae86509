"""For each true pair, another pair to take a wrong sentence from. Never one of its own family."""

from collections.abc import Callable, Sequence

import numpy as np

from jodi.corpus.splits import Keys, Rows
from jodi.errors import JodiError

NONE = -1
# Nearest sentences are sought within blocks of this many, so that time grows with the corpus and no faster.
_BLOCK = 8192
# Above this cosine, the nearest sentence is likely a paraphrase, and its translation not false at all.
_PARAPHRASE = 0.85


def shuffled_partners(family: Rows, seed: int) -> Rows:
    """Each row is used once, unless one family holds most rows."""
    random = np.random.default_rng(seed)
    _, family, sizes = np.unique(family, return_inverse=True, return_counts=True)
    if len(sizes) < 2:
        raise JodiError(
            "Cannot make false pairs: every pair in a part of the data translates the same sentence. "
            "Give more data, or a larger --max-rows."
        )
    order = np.argsort(random.permutation(len(sizes))[family], kind="stable")
    partners = np.empty(len(family), np.int64)
    # A shift as long as the largest family leads out of every family.
    partners[order] = np.roll(order, sizes.max())
    clashes = family[partners] == family
    partners[clashes] = random.choice(np.flatnonzero(family != sizes.argmax()), clashes.sum())
    return partners


def neighbouring_partners(family: Rows, documents: Keys) -> Rows:
    """The next row of the same document, or else the one before."""
    partners = np.full(len(family), NONE)
    first = np.flatnonzero((documents[:-1] == documents[1:]) & (family[:-1] != family[1:]))
    partners[first + 1] = first
    partners[first] = first + 1
    return partners


def nearest_partners(family: Rows, english: Callable[[Rows], Sequence[str]]) -> Rows:
    """The row whose English sentence is most alike by MiniLM's embedding."""
    from jodi.encoding.sentences import SentenceEncoder

    try:
        encoder = SentenceEncoder.load()
    except JodiError as error:
        raise JodiError(
            f"{error}\nThe `nearest` negatives need that model. To do without it, list the other kinds as --negatives."
        ) from error
    partners = np.full(len(family), NONE)
    for block in np.array_split(np.arange(len(family)), -(-len(family) // _BLOCK)):
        vectors = encoder.embed(english(block))
        cosines = vectors @ vectors.T
        cosines[(cosines > _PARAPHRASE) | (family[block][:, None] == family[block])] = -np.inf
        partners[block] = np.where(np.isfinite(cosines.max(1)), block[cosines.argmax(1)], NONE)
    return partners
