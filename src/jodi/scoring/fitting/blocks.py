"""The pairs to fit on, cut into small blocks of one language."""

from collections.abc import Iterator, Sequence
from itertools import cycle, groupby
from typing import NamedTuple

from jodi.languages import Language
from jodi.text.keys import sentence_key

BLOCK_PAIRS = 16
FOLDS = 4


class FitPair(NamedTuple):
    """Pairs of one `corpus` stand together, in their order there. Those of one `group` are near twins."""

    english: str
    indic: str
    language: Language
    corpus: str = ""
    is_true: bool = True
    group: str = ""


class Block(NamedTuple):
    """Consecutive pairs. Their lexicon is learned from the other folds, as it will be from other text in use."""

    pairs: list[FitPair]
    fold: int

    @property
    def held_out(self) -> bool:
        return self.fold == FOLDS

    @property
    def language(self) -> Language:
        return self.pairs[0].language


def make_blocks(pairs: Sequence[FitPair], held_out_share: float) -> list[Block]:
    """The end of each corpus is held out, so that the held-out pairs come from other documents."""
    blocks = []
    for _, corpus in groupby(pairs, key=lambda pair: (pair.language, pair.corpus)):
        parts = _cut(list(corpus))
        fitted = len(parts) - round(len(parts) * held_out_share)
        blocks += [Block(part, min(number * FOLDS // fitted, FOLDS)) for number, part in enumerate(parts)]
    return blocks


def _cut(pairs: Sequence[FitPair]) -> list[list[FitPair]]:
    """A false pair goes with the true one that shares a sentence with it. The other false pairs are dealt round."""
    true = list(_without_twins([pair for pair in pairs if pair.is_true]))
    false = [pair for pair in pairs if not pair.is_true]
    count = min(len(true), -(-(len(true) + len(false)) // BLOCK_PAIRS))
    parts = [true[len(true) * number // count : len(true) * (number + 1) // count] for number in range(count)]
    homes = {text: part for part in parts for pair in part for text in pair[:2]}
    for pair, next_part in zip(false, cycle(parts)):
        (homes.get(pair.english) or homes.get(pair.indic) or next_part).append(pair)
    return parts


def _without_twins(pairs: Sequence[FitPair]) -> Iterator[FitPair]:
    """Keep the first of the pairs that share a sentence or a group: mixed, they would still be true."""
    seen: set[str] = set()
    for pair in pairs:
        keys = {sentence_key(pair.english), sentence_key(pair.indic), pair.group and f"\t{pair.group}"} - {""}
        if seen.isdisjoint(keys):
            yield pair
        seen |= keys
