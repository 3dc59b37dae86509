"""Ask a system for many answers, on the text as it is and respelled."""

from collections.abc import Sequence
from random import Random

from jodi.corpus.items import Item
from jodi.progress import progress
from jodi.runtime.processes import gathered, rank, world_size
from jodi.tasks.task import Answerer
from jodi.text.spelling import respell

_CHUNK = 1024
# Below this share of changed words, the text has too little romanised Hindi for the figure to mean anything.
_LEAST_RESPELLED = 0.02


def answers_of(answerer: Answerer, items: Sequence[Item], description: str) -> list[str]:
    """In order, with the work shared among the processes."""
    answers = [""] * len(items)
    by_length = sorted(range(len(items)), key=lambda place: len(items[place].text))
    with progress(description, len(items), "rows", disable=rank() > 0) as bar:
        for start in range(0, len(items), _CHUNK):
            chunk = by_length[start : start + _CHUNK]
            shares = [chunk[process :: world_size()] for process in range(world_size())]
            own = answerer([items[place] for place in shares[rank()]])
            for places, found in zip(shares, gathered(own), strict=True):
                for place, answer in zip(places, found, strict=True):
                    answers[place] = answer
            bar.update(len(chunk))
    return answers


def respelled(item: Item, seed: str) -> Item:
    """The same for the same text and seed, wherever it stands."""
    random = Random(f"{seed} {item.text}")
    return item._replace(text=respell(item.text, random), text_pair=respell(item.text_pair, random))


def respelled_test(items: Sequence[Item]) -> tuple[list[Item], float]:
    """The items in other spellings, or none if they have little romanised Hindi, and the share of words changed."""
    others = [respelled(item, "test") for item in items]
    before, after = (
        [word for item in side for word in f"{item.text} {item.text_pair}".split()]
        for side in (items, others)
    )
    share = sum(one != other for one, other in zip(before, after, strict=True)) / max(1, len(before))
    return others if share >= _LEAST_RESPELLED else [], share
