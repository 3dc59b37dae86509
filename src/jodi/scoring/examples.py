"""True pairs in folds and blocks, and the false pairs that a scorer is fitted against."""

import random
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from jodi.corpus.pairs import Pair
from jodi.languages import ENGLISH, Language
from jodi.text.keys import sentence_key
from jodi.text.noise import corrupt
from jodi.text.noise.sentence import Sentence

TRUE = "true"
# How often each edit is tried on a pair. Names and numbers are tried most, as few pairs have any.
_EDIT_RATES = {
    "omission": 0.45, "addition": 0.25, "splice": 0.15, "name": 0.8, "number": 0.5, "negation": 0.3,
    "word": 0.3, "opposite": 0.25,
}  # fmt: skip
_MERGE_RATE = 0.15
_MISALIGNMENT_RATE = 0.2
_PARAGRAPH_RATE = 0.03
_FOLDS = 5
_BLOCK_PAIRS = 200
_HELD_OUT_EVERY = 5

TextPair = tuple[str, str]


class Block(NamedTuple):
    """Consecutive true pairs. Their features use a lexicon learned from the other folds."""

    pairs: list[TextPair]
    spare_pairs: list[TextPair]  # beyond the row limit: they only teach the lexicon
    fold: int
    held_out: bool


class Example(NamedTuple):
    """A pair to learn from, and the true pair that it was made of."""

    pair: TextPair
    kind: str
    origin: TextPair


def make_blocks(rows: Sequence[Pair], *, max_rows: int | None) -> list[Block]:
    """Cut the distinct rows into blocks, and keep an even spread of about ``max_rows`` of them.

    Three files or more are each a fold, so that the features are those of an unseen domain.
    """
    rows = list(_without_twins(rows))
    folds = [list(part) for _, part in groupby(rows, key=lambda row: row.document.partition(":")[0])]
    if not 3 <= len(folds) <= 3 * _FOLDS:
        folds = _cut(rows, _FOLDS)
    share = min(1.0, (max_rows or len(rows)) / max(len(rows), 1))
    blocks: list[Block] = []
    for number, fold in enumerate(folds):
        for part in _cut(fold, max(_HELD_OUT_EVERY, round(len(fold) * share / _BLOCK_PAIRS))):
            pairs, size = [(row.src, row.tgt) for row in part], round(len(part) * share)
            if size >= 2:
                blocks.append(Block(pairs[:size], pairs[size:], number, len(blocks) % _HELD_OUT_EVERY == 2))
    return blocks


def make_examples(pairs: Sequence[TextPair], language: Language, seed: int) -> Iterator[Example]:
    """Yield each true pair, followed by false pairs made from it and the rest of its block."""
    contents = [Sentence(english, ENGLISH).content() for english, _ in pairs]
    for index, pair in enumerate(pairs):
        rng = random.Random(f"{seed} {pair}")
        others = [other for other in range(len(pairs)) if other != index]
        neighbour = others[min(index, len(others) - 1)]
        yield Example(pair, TRUE, pair)
        yield from _edited(pair, pairs[rng.choice(others)], language, seed)
        if rng.random() < _MERGE_RATE:
            yield Example(_mixed(pair, _joined([pair, pairs[neighbour]]), rng), "merge", pair)
        nearest = max(others, key=lambda other: _near_miss(contents[index], contents[other]))
        for kind, other in (("shuffled", rng.choice(others)), ("neighbour", neighbour), ("nearest", nearest)):
            if rng.random() < _MISALIGNMENT_RATE and _differ(contents[index], contents[other]):
                yield Example(_mixed(pair, pairs[other], rng), kind, pair)
        if rng.random() < _PARAGRAPH_RATE:
            members = pairs[index : index + rng.choice((2, 3, 4, 8))]
            yield from _paragraphs(members, pairs[rng.choice(others)], language, rng)


def _paragraphs(
    members: Sequence[TextPair], donor: TextPair, language: Language, rng: random.Random
) -> Iterator[Example]:
    """A true paragraph, and false ones with a fault in one sentence: length must not dilute it."""
    whole, place = _joined(members), rng.randrange(len(members))
    before, after = members[:place], members[place + 1 :]
    yield Example(whole, TRUE, whole)
    for false in _edited(members[place], donor, language, rng.getrandbits(32)):
        yield Example(_joined([*before, false.pair, *after]), false.kind, whole)
    yield Example(_mixed(whole, _joined([*before, donor, members[place], *after]), rng), "merge", whole)


def _edited(pair: TextPair, donor: TextPair, language: Language, seed: int) -> Iterator[Example]:
    for kind, rate in _EDIT_RATES.items():
        rng = random.Random(f"{seed} {kind} {pair}")
        if rng.random() < rate and (false := corrupt(kind, pair, donor=donor, language=language, rng=rng)):
            yield Example(false, kind, pair)


def _mixed(pair: TextPair, other: TextPair, rng: random.Random) -> TextPair:
    return rng.choice(((pair[0], other[1]), (other[0], pair[1])))


def _joined(pairs: Sequence[TextPair]) -> TextPair:
    return " ".join(pair[0] for pair in pairs), " ".join(pair[1] for pair in pairs)


def _differ(first: set[str], second: set[str]) -> bool:
    """Each has a word of its own, so one is unlikely to be a paraphrase of the other."""
    return bool(first - second and second - first)


def _near_miss(first: set[str], second: set[str]) -> float:
    return len(first & second) / len(first | second) if _differ(first, second) else 0.0


def _without_twins(rows: Sequence[Pair]) -> Iterator[Pair]:
    """Keep the first of the rows that share a sentence or a group: mixed, they would still be true."""
    seen: set[str] = set()
    for row in rows:
        keys = {sentence_key(row.src), sentence_key(row.tgt)} | ({f"\t{row.group}"} if row.group else set())
        if seen.isdisjoint(keys):
            yield row
        seen |= keys


def _cut(rows: list[Pair], parts: int) -> list[list[Pair]]:
    return [rows[len(rows) * part // parts : len(rows) * (part + 1) // parts] for part in range(parts)]
