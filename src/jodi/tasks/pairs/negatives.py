"""Turn a part of a corpus into examples: each unlabelled pair, and one false pair made from it."""

import random
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from jodi.corpus.pairs import Pair
from jodi.corpus.splits import Hashes, Rows, families, pair_hashes
from jodi.corpus.store import PairStore
from jodi.languages import Language
from jodi.tasks.pairs.kinds import MEASURED_KINDS, SHUFFLED_ONLY, SWAP_KINDS
from jodi.tasks.pairs.partners import NONE, nearest_partners, neighbouring_partners, shuffled_partners
from jodi.text.keys import sentence_hash
from jodi.text.noise import corrupt

# Sentences that share more of their words than this are near twins, whose translations may well serve both.
_TWIN_OVERLAP = 0.6


class Example(NamedTuple):
    src: str
    tgt: str
    label: int
    kind: str


class ExampleMaker:
    """False pairs draw only on `rows`, so they bring in no sentence from another part of the split."""

    def __init__(
        self,
        store: PairStore,
        rows: Rows,
        seed: int,
        language: Language | None = None,
        mix: Mapping[str, float] = SHUFFLED_ONLY,
    ) -> None:
        self.store, self.rows, self.seed, self.language, self.mix = store, rows, seed, language, mix
        self._true_rows = rows[store.keys["label"][rows] != 0]
        self._partners: dict[str, Rows] = {}

    def examples(self, positions: Sequence[int]) -> Iterator[Example]:
        """The examples of the rows at these positions in `rows`."""
        for row in self.rows[positions].tolist():
            pair = self.store[row]
            if pair.label == 0:
                yield Example(pair.src, pair.tgt, 0, pair.kind or "labelled")
                continue
            yield Example(pair.src, pair.tgt, 1, "true")
            if pair.label is None:
                yield self._negative(row, pair)

    def all_examples(self) -> list[Example]:
        return list(self.examples(range(len(self.rows))))

    def probes(self, count: int = 100) -> list[Example]:
        """Up to `count` false pairs of each measured kind, for catch rates."""
        if len(np.unique(self._family)) < 2:
            return []
        rng = random.Random(self.seed)
        rows = rng.sample(self._true_rows.tolist(), min(len(self._true_rows), 20 * count))
        probes: list[Example] = []
        for kind in MEASURED_KINDS:
            probes += islice(
                filter(None, (self._spoilt(kind, row, self.store[row], rng) for row in rows)), count
            )
        return probes

    def _negative(self, row: int, pair: Pair) -> Example:
        if self.mix != SHUFFLED_ONLY:
            rng = random.Random(f"{self.seed} {pair.src} {pair.tgt}")
            # A weighted order: when a kind does not apply, as `number` to a sentence with none, the next is tried.
            for kind in sorted(sorted(self.mix), key=lambda kind: rng.expovariate(self.mix[kind])):
                if negative := self._spoilt(kind, row, pair, rng):
                    return negative
        return Example(pair.src, self.store[self._partner("shuffled", row)].tgt, 0, "shuffled")

    def _spoilt(self, kind: str, row: int, pair: Pair, rng: random.Random) -> Example | None:
        partner = self._partner(kind if kind in SWAP_KINDS else "shuffled", row)
        if partner == NONE:
            return None
        donor = self.store[partner]
        if kind in SWAP_KINDS:
            swaps = [(pair.src, donor.tgt), (donor.src, pair.tgt)]
            spoilt = None if _are_twins(pair.src, donor.src) else rng.choice(swaps)
        elif self.language:
            spoilt = corrupt(kind, pair[:2], donor=donor[:2], language=self.language, rng=rng)
        else:
            return None
        return Example(*spoilt, 0, kind) if spoilt and not self._is_true_pair(*spoilt) else None

    def _partner(self, kind: str, row: int) -> int:
        rows = self._true_rows
        if kind not in self._partners:
            if kind == "shuffled":
                places = shuffled_partners(self._family, self.seed)
            elif kind == "neighbour":
                places = neighbouring_partners(self._family, self.store.keys["document"][rows])
            else:
                places = nearest_partners(
                    self._family, lambda block: [self.store[row].src for row in rows[block]]
                )
            self._partners[kind] = np.where(places == NONE, NONE, rows[places])
        return int(self._partners[kind][rows.searchsorted(row)])

    @cached_property
    def _family(self) -> Rows:
        return families(self.store.keys)[self._true_rows]

    @cached_property
    def _true_pairs(self) -> Hashes:
        true = self.store.keys["label"] != 0
        return np.sort(pair_hashes(self.store.keys["src"][true], self.store.keys["tgt"][true]))

    def _is_true_pair(self, src: str, tgt: str) -> bool:
        """An edit can, by chance, give a pair that stands elsewhere in the corpus."""
        (key,) = pair_hashes(*np.array([[sentence_hash(src)], [sentence_hash(tgt)]], np.uint64))
        return bool(self._true_pairs[self._true_pairs.searchsorted(key) % len(self._true_pairs)] == key)


def _are_twins(first: str, second: str) -> bool:
    words, others = set(first.lower().split()), set(second.lower().split())
    return len(words & others) > _TWIN_OVERLAP * len(words | others)
