"""Find the words to highlight in a sentence: those that the model doubts, and those that its reason quotes."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from jodi.scoring.verdicts import Doubt
from jodi.text.crawled.markup import find_tags
from jodi.text.crawled.visible import visible_text

_STRONG_DOUBT, _SLIGHT_DOUBT = 0.5, 0.25
_MOST_HIGHLIGHTS = 50
_QUOTED = re.compile(r'"(.+?)(?: …)?"(?= |$)')
_BETWEEN_NUMBERS = re.compile(" / |, ")


class Highlight(NamedTuple):
    """A span of the text as it stands in the corpus, in code points."""

    start: int
    end: int
    is_strong: bool


def highlights(text: str, doubts: Sequence[Doubt], reason: str) -> list[Highlight]:
    """In order and without overlaps. A word that the corpus spells with an entity is not found."""
    doubted = list(_doubted(text, doubts))
    quoted = []
    for words in _quoted_by(reason):
        spans = [Highlight(start, start + len(words), True) for start in _starts(words, text)]
        # Of a word that is repeated, the model knows which one is meant.
        meant = [span for span in spans if any(_overlap(span, each) for each in doubted)]
        quoted += meant or spans
    found: list[Highlight] = []
    for span in quoted[:_MOST_HIGHLIGHTS] + doubted:
        if not any(_overlap(span, other) for other in found):
            found.append(span)
    return sorted(found)


def _doubted(text: str, doubts: Sequence[Doubt]) -> Iterator[Highlight]:
    """The doubts index the visible text. A word's third occurrence there is its third in the original."""
    worst = sorted((each for each in doubts if each.doubt >= _SLIGHT_DOUBT), key=lambda each: -each.doubt)
    if not worst:
        return
    visible, untagged = visible_text(text), _without_tags(text)
    for word, start, end, doubt in worst[:_MOST_HIGHLIGHTS]:
        if visible != text:
            earlier = sum(other < start for other in _starts(word, visible))
            start = next(islice(_starts(word, untagged), earlier, None), -1)
            end = start + len(word)
        if start >= 0:
            yield Highlight(start, end, doubt >= _STRONG_DOUBT)


def _without_tags(text: str) -> str:
    """Of the same length, so that the words stay where they are."""
    letters = list(text)
    for tag in find_tags(text):
        letters[tag.start : tag.end] = " " * (tag.end - tag.start)
    return "".join(letters)


def _quoted_by(reason: str) -> list[str]:
    category, _, detail = reason.partition(": ")
    if category == "number" and '"' not in detail:
        return [number for number in _BETWEEN_NUMBERS.split(detail) if number not in ("", "none")]
    return _QUOTED.findall(detail)


def _starts(words: str, text: str) -> Iterator[int]:
    """Where `words` stand in the text, other than as part of a longer word or number."""
    for match in re.finditer(re.escape(words), text):
        if not _is_inside_word(text, match.start()) and not _is_inside_word(text, match.end()):
            yield match.start()


def _is_inside_word(text: str, place: int) -> bool:
    if place in (0, len(text)):
        return False
    # Vowel signs are marks, which `\b` would take for the end of a word.
    kinds = {unicodedata.category(character)[0] for character in text[place - 1 : place + 1]}
    return kinds <= {"L", "M"} or kinds == {"N"}


def _overlap(first: Highlight, second: Highlight) -> bool:
    return first.start < second.end and second.start < first.end
