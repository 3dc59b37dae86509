"""Turn a part of a corpus into examples: each unlabelled pair, and false pairs made from it."""

import random
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice

import numpy as np

from jodi.catch_rates import TRUE
from jodi.corpus.keyed_rows import KeyedRows
from jodi.corpus.pairs import Pair
from jodi.corpus.row_languages import CorpusLanguages
from jodi.corpus.splits import Hashes, Rows, families, pair_hashes
from jodi.tasks.pairs.kinds import MEASURED_KINDS, SHUFFLED_ONLY, SWAP_KINDS
from jodi.tasks.pairs.partners import NONE, nearest_partners, neighbouring_partners, shuffled_partners
from jodi.text.keys import sentence_hash
from jodi.text.noise import corrupt

# Sentences that share more of their words than this are near twins, whose translations may well serve both.
_TWIN_OVERLAP = 0.6


class ExampleMaker:
    """False pairs draw only on `rows`, so they bring in no sentence from another part of the split.

    `count` is the most that are made from one pair.
    """

    def __init__(
        self,
        store: KeyedRows[Pair],
        rows: Rows,
        seed: int,
        languages: CorpusLanguages,
        mix: Mapping[str, float] = SHUFFLED_ONLY,
        count: int = 1,
    ) -> None:
        self.store, self.rows, self.seed, self.languages = store, rows, seed, languages
        self.mix, self.count = mix, count
        self._true_rows = rows[store.keys["label"][rows] != 0]
        self._partners: dict[str, Rows] = {}

    def groups(self, positions: Sequence[int]) -> Iterator[list[Pair]]:
        """For the row at each of these positions in `rows`, its example and then the false ones made from it."""
        for row in self.rows[positions].tolist():
            pair = self.store[row]
            if pair.label == 0:
                yield [_example(pair, pair[:2], pair.kind or "labelled", 0)]
            else:
                yield [
                    _example(pair, pair[:2], TRUE, 1),
                    *(self._negatives(row, pair) if pair.label is None else ()),
                ]

    def examples(self) -> Iterator[Pair]:
        return (example for group in self.groups(range(len(self.rows))) for example in group)

    def probes(self, count: int = 100) -> list[Pair]:
        """Up to `count` false pairs of each measured kind, for catch rates."""
        if len(np.unique(self._family)) < 2:
            return []
        rng = random.Random(self.seed)
        rows = rng.sample(self._true_rows.tolist(), min(len(self._true_rows), 20 * count))
        probes: list[Pair] = []
        for kind in MEASURED_KINDS:
            probes += islice(
                filter(None, (self._spoilt(kind, row, self.store[row], rng) for row in rows)), count
            )
        return probes

    def _negatives(self, row: int, pair: Pair) -> list[Pair]:
        if self.mix != SHUFFLED_ONLY:
            rng = random.Random(f"{self.seed} {pair.src} {pair.tgt}")
            # A weighted order: when a kind does not apply, as `number` to a sentence with none, the next is tried.
            kinds = sorted(sorted(self.mix), key=lambda kind: rng.expovariate(self.mix[kind]))
            spoilt = filter(None, (self._spoilt(kind, row, pair, rng) for kind in kinds))
            if negatives := list(islice(spoilt, self.count)):
                return negatives
        return [_example(pair, (pair.src, self.store[self._partner("shuffled", row)].tgt), "shuffled", 0)]

    def _spoilt(self, kind: str, row: int, pair: Pair, rng: random.Random) -> Pair | None:
        partner = self._partner(kind if kind in SWAP_KINDS else "shuffled", row)
        if partner == NONE:
            return None
        donor, language = self.store[partner], self.languages.of(pair)
        if kind in SWAP_KINDS:
            swaps = [(pair.src, donor.tgt), (donor.src, pair.tgt)]
            spoilt = None if _are_twins(pair.src, donor.src) else rng.choice(swaps)
        elif language and language == self.languages.of(donor):
            spoilt = corrupt(kind, pair[:2], donor=donor[:2], language=language, rng=rng)
        else:
            return None
        return _example(pair, spoilt, kind, 0) if spoilt and not self._is_true_pair(*spoilt) else None

    def _partner(self, kind: str, row: int) -> int:
        """A row of the same language, so that a change of language gives no false pair away."""
        if kind not in self._partners:
            partners = np.full(len(self._true_rows), NONE)
            for places in self._by_language:
                partners[places] = self._partners_among(kind, places)
            if kind == "shuffled" and (lonely := partners == NONE).any():
                partners[lonely] = self._partners_among(kind, np.arange(len(partners)))[lonely]
            self._partners[kind] = partners
        return int(self._partners[kind][self._true_rows.searchsorted(row)])

    def _partners_among(self, kind: str, places: Rows) -> Rows:
        rows, family = self._true_rows[places], self._family[places]
        if kind == "shuffled":
            found = shuffled_partners(family, self.seed)
        elif kind == "neighbour":
            found = neighbouring_partners(family, self.store.keys["document"][rows])
        else:
            found = nearest_partners(family, lambda block: [self.store[row].src for row in rows[block]])
        return np.where(found == NONE, NONE, rows[found])

    @cached_property
    def _by_language(self) -> list[Rows]:
        """Places among the true rows, for each language that has two different sentences."""
        if len(self.languages.found) < 2:
            return [np.arange(len(self._true_rows))]
        found = (self.languages.of(self.store[row]) for row in self._true_rows)
        codes = np.array([language.code if language else "" for language in found])
        groups = (np.flatnonzero(codes == code) for code in np.unique(codes))
        return [places for places in groups if np.ptp(self._family[places]) > 0]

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


def _example(origin: Pair, sentences: tuple[str, str], kind: str, label: int) -> Pair:
    return Pair(*sentences, label, kind=kind, language=origin.language)


def _are_twins(first: str, second: str) -> bool:
    words, others = set(first.lower().split()), set(second.lower().split())
    return len(words & others) > _TWIN_OVERLAP * len(words | others)
