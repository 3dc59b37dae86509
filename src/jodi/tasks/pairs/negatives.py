"""Turn a part of a corpus into examples: each unlabelled pair, and one false pair made from it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from jodi.corpus.splits import Rows, families
from jodi.corpus.store import UNLABELLED, PairStore
from jodi.errors import JodiError


class Example(NamedTuple):
    src: str
    tgt: str
    label: int
    kind: str


class ExampleMaker:
    """False pairs draw only on `rows`, so they bring in no sentence from another part of the split."""

    def __init__(self, store: PairStore, rows: Rows, seed: int) -> None:
        self.store, self.rows = store, rows
        self._partners = np.full(len(rows), -1)
        unlabelled = np.flatnonzero(store.keys["label"][rows] == UNLABELLED)
        if len(unlabelled):
            family = families(store.keys)[rows[unlabelled]]
            self._partners[unlabelled] = rows[unlabelled[shuffled_partners(family, seed)]]

    def examples(self, positions: Sequence[int]) -> Iterator[Example]:
        """The examples of the rows at these positions in `rows`."""
        partners = self._partners[positions]
        donors = self.store.pairs(partners[partners >= 0])
        for pair in self.store.pairs(self.rows[positions]):
            if pair.label is not None:
                yield Example(
                    pair.src, pair.tgt, pair.label, "true" if pair.label else pair.kind or "labelled"
                )
            else:
                yield Example(pair.src, pair.tgt, 1, "true")
                yield Example(pair.src, next(donors).tgt, 0, "shuffled")

    def all_examples(self) -> list[Example]:
        return list(self.examples(range(len(self.rows))))


def shuffled_partners(family: Rows, seed: int) -> Rows:
    """For each row, a row of another family. Each is used once, unless one family holds most rows."""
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
