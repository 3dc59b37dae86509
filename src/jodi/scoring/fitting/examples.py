"""A block's true pairs, and the false pairs made from them."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jodi.catch_rates import TRUE
from jodi.languages import ENGLISH
from jodi.scoring.fitting.blocks import Block
from jodi.scoring.opinions import Sides
from jodi.text.contrasts import Contrasts
from jodi.text.names import match_names
from jodi.text.noise import corrupt
from jodi.text.noise.sentence import Sentence
from jodi.text.words import split_words

LABELLED = "labelled"
MISALIGNED = {"neighbour": 0.4, "shuffled": 0.15}
# How often each edit is tried on a pair. Single words get most, as they are the hardest to notice.
_EDITS = (
    ("opposite", 1.0), ("opposite", 0.6), ("name", 1.0), ("name", 0.4), ("negation", 0.6), ("omission", 0.6),
    ("word", 0.3), ("related", 0.3), ("number", 0.3), ("addition", 0.15), ("splice", 0.08),
)  # fmt: skip
_MERGE_RATE = 0.12
_RESTYLE_RATE = 0.3
_DONORS_TRIED = 4


class FitExample(NamedTuple):
    """A pair to learn from, English first, and the true pair that it was made of, if there is one."""

    pair: Sides
    kind: str
    origin: Sides | None


class Material(NamedTuple):
    """What one language's edits draw on. `donors` are true pairs, which lend words."""

    donors: Sequence[Sides]
    opposites: Contrasts
    related: Contrasts


def make_examples(block: Block, material: Material, seed: int) -> list[FitExample]:
    true = [(pair.english, pair.indic) for pair in block.pairs if pair.is_true]
    examples = [FitExample(pair, TRUE, pair) for pair in true]
    for index, pair in enumerate(true):
        rng = random.Random(f"{seed} {pair}")
        examples += _edited(pair, block, material, rng)
        if others := true[index + 1 :] + true[:index][::-1]:
            examples += _misaligned(pair, others, rng)
            examples += _merged(pair, others, block, material, rng) if rng.random() < _MERGE_RATE else ()
        if rng.random() < _RESTYLE_RATE:
            restyled = _restyled(pair, rng)
            examples.append(FitExample(restyled, TRUE, restyled))
    for english, indic, *_ in (pair for pair in block.pairs if not pair.is_true):
        origin = next((pair for pair in true if pair[0] == english or pair[1] == indic), None)
        examples.append(FitExample((english, indic), LABELLED, origin))
    distinct: dict[Sides, FitExample] = {}
    for example in examples:
        distinct.setdefault(example.pair, example)
    return list(distinct.values())


def _edited(pair: Sides, block: Block, material: Material, rng: random.Random) -> Iterator[FitExample]:
    for kind, rate in _EDITS:
        if rng.random() >= rate:
            continue
        edit, contrasts = ("opposite", material.related) if kind == "related" else (kind, material.opposites)
        for donor in rng.choices(material.donors, k=_DONORS_TRIED if kind == "name" else 1):
            if false := corrupt(
                edit, pair, donor=donor, language=block.language, rng=rng, contrasts=contrasts
            ):
                yield FitExample(false, kind, pair)
                break


def _restyled(pair: Sides, rng: random.Random) -> Sides:
    """The same pair as a crawl may hold it: in lower case, with names left in Latin letters, or with letters lost."""
    english, indic = pair
    style = rng.random()
    if style < 0.1:
        return english.lower(), indic.rstrip(" .।|۔") or indic
    if style < 0.25:
        return _with_typos(english, rng), indic
    words = split_words(english), split_words(indic)
    for spelled, source in sorted(
        {index: source for source, index in match_names(*words)}.items(), reverse=True
    ):
        indic = (
            indic[: words[1][spelled].start]
            + _with_typos(words[0][source].text, rng, 0.4)
            + indic[words[1][spelled].end :]
        )
    return english, _with_typos(indic, rng)


def _with_typos(text: str, rng: random.Random, rate: float = 0.1) -> str:
    def mistyped(word: str) -> str:
        lost = rng.choice((0, len(word) - 1, rng.randrange(len(word))))
        return word[:lost] + word[lost + 1 :] if len(word) > 2 and word[lost] not in "0123456789" else word

    return " ".join(mistyped(word) if rng.random() < rate else word for word in text.split())


def _misaligned(pair: Sides, others: Sequence[Sides], rng: random.Random) -> Iterator[FitExample]:
    for (kind, rate), other in zip(MISALIGNED.items(), (others[0], rng.choice(others)), strict=True):
        if rng.random() < rate and _differ(pair, other):
            yield FitExample(rng.choice(((pair[0], other[1]), (other[0], pair[1]))), kind, pair)


def _merged(
    pair: Sides, others: Sequence[Sides], block: Block, material: Material, rng: random.Random
) -> Iterator[FitExample]:
    """A true paragraph, each of its sides against less of the other, and a fault that its length must not dilute."""
    following = others[: rng.choice((1, 1, 1, 1, 2, 4, 8, 14))]
    if not _differ(pair, following[-1]):
        return
    whole, shorter = _joined([pair, *following]), _joined([pair, *following[:-1]])
    yield FitExample(whole, TRUE, whole)
    yield FitExample(shorter, TRUE, shorter)
    yield FitExample((whole[0], shorter[1]), "addition", shorter)
    yield FitExample((shorter[0], whole[1]), "addition", shorter)
    if len(following) > 1 and (edits := list(_edited(pair, block, material, rng))):
        false = rng.choice(edits)
        yield FitExample(_joined([false.pair, *following]), false.kind, whole)


def _joined(pairs: Sequence[Sides]) -> Sides:
    return " ".join(pair[0] for pair in pairs), " ".join(pair[1] for pair in pairs)


def _differ(first: Sides, second: Sides) -> bool:
    """Each has an English word that the other lacks, so one is unlikely to be a paraphrase of the other."""
    words, others = (Sentence(pair[0], ENGLISH).content() for pair in (first, second))
    return bool(words - others and others - words)
