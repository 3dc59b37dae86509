"""Which Latin-script words are romanised Hindi, from word lists, letter sequences and their neighbours."""

import json
import re
from collections.abc import Sequence
from enum import Enum
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from jodi.text.hinglish.spelling_words import ALSO_ENGLISH, CHAT_ENGLISH, VARIANTS
from jodi.text.memo import remembered

LONGEST_WORD = 24
SURE_SCORE = 10  # scores are log-odds of Hindi, in tenths
_REACH = 3  # how many words on each side are neighbours
_LAUGH_OR_SIGH = re.compile(r"a?(?:h+[ae]+){2,}h*|[ao]+h+|hm+")


class Fitted(NamedTuple):
    weights: dict[str, int]
    english: frozenset[str]  # the English words that the weights get wrong
    taken: dict[
        str, list[str]
    ]  # spellings that a rule could reach from another word, with their own variants


class WordKind(Enum):
    """How much each kind of word says about its neighbours being Hindi."""

    HINDI = 3
    LIKELY_HINDI = 2
    EITHER = 0
    ENGLISH = -1


@cache
def fitted() -> Fitted:
    table = json.loads(files("jodi").joinpath("data", "spelling.json").read_text(encoding="utf-8"))
    return Fitted(
        {gram: int(weight) for weight, grams in table["weights"].items() for gram in grams.split()},
        frozenset(table["english"].split()),
        {group[0]: group[1:] for group in (entry.split("/") for entry in table["taken"].split())},
    )


def letter_grams(word: str) -> list[str]:
    marked = f"^{word}$"
    return [marked[start : start + size] for size in (1, 2, 3, 4) for start in range(len(marked) - size + 1)]


@remembered
def kind_of(word: str) -> WordKind:
    """Judge a lower-case word by itself."""
    if word in CHAT_ENGLISH or _LAUGH_OR_SIGH.fullmatch(word):
        return WordKind.ENGLISH
    if word in ALSO_ENGLISH:
        return WordKind.EITHER
    if word in VARIANTS:
        return WordKind.HINDI
    if word in fitted().english or len(word) < 2:
        return WordKind.ENGLISH
    weights = fitted().weights
    score = sum(weights.get(gram, 0) for gram in letter_grams(word))
    return (
        WordKind.LIKELY_HINDI if score >= SURE_SCORE else WordKind.EITHER if score > 0 else WordKind.ENGLISH
    )


def find_hindi(words: Sequence[str]) -> list[bool]:
    """Say of each word, made of ASCII letters, whether it is Hindi where it stands."""
    kinds = [kind_of(word.lower()) for word in words]
    # The letters of an Indian name look Hindi in any sentence, so a guess with a capital is no evidence.
    votes = [
        0 if word[0].isupper() and kind is WordKind.LIKELY_HINDI else kind.value
        for word, kind in zip(words, kinds, strict=True)
    ]

    def is_hindi(index: int) -> bool:
        kind = kinds[index]
        around = votes[max(index - _REACH, 0) : index] + votes[index + 1 : index + 1 + _REACH]
        if kind is WordKind.HINDI:
            return sum(around) >= 0 or max(around) > 0
        if kind is WordKind.LIKELY_HINDI:
            if words[index][0].isupper():
                return sum(around) > 0
            return max(around, default=votes[index]) > 0
        beside = votes[max(index - 1, 0) : index] + votes[index + 1 : index + 2]
        return kind is WordKind.EITHER and sum(around) > 0 and sum(beside) >= 0

    return [is_hindi(index) for index in range(len(words))]
