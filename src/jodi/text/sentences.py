"""Cut English or Indic text into sentences, each exactly as it was typed but for its white space."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, islice, pairwise
from typing import NamedTuple

import regex

from jodi.languages import LANGUAGES
from jodi.text.words import fold, has_words

_STOP = regex.compile(
    r"""(?:(?:[.!?…।॥|۔؟᱾᱿꯫]|(?<=[\u0900-\u0b7f]\ ?)I(?=\ ?[\u0900-\u0b7f]))\ ?)++
    (?:(?:[”’)\]]|["'](?!\w))\ ?(?<!\ (?=["'])))*+
    (?:\[\d+\]\ ?)*+""",
    regex.VERBOSE,
)
_WORD_BEFORE = regex.compile(r"(?r)[\p{L}\p{M}\p{N}]+\Z")
_WORD_AFTER = regex.compile(r"""["'“‘(\[]*([\p{L}\p{N}][\p{L}\p{M}]*)""")
_LIST_ITEM = regex.compile(r"\s*(?:[-*•]|\d+[.)])\s")
_LAYOUT_LINES = 2000
_FEWEST_SPLIT_LINES = 100
_ALREADY_SPLIT = 0.75


class _Style(NamedTuple):
    has_capitals: bool
    has_dandas: bool


class _Lists(NamedTuple):
    """The folded words of all languages together, as a text may be in any. `languages.tables` explains each."""

    titles: frozenset[str]
    before_a_number: frozenset[str]
    others: frozenset[str]
    also_words: frozenset[str]
    never: frozenset[str]
    openers: frozenset[str]
    postpositions: frozenset[str]


@cache
def _lists() -> _Lists:
    tables = [vars(language.abbreviations) | vars(language.grammar) for language in LANGUAGES]
    return _Lists(
        *(frozenset(fold(word) for table in tables for word in table[name]) for name in _Lists._fields)
    )


def split_sentences(paragraph: str) -> Iterator[str]:
    text, start = " ".join(paragraph.split()), 0
    style = _Style(not text.islower() or not text.isascii(), "।" in text or "|" in text)
    for stop in _STOP.finditer(text):
        if _ends_sentence(text, start, *stop.span(), style):
            yield text[start : stop.end()].strip()
            start = stop.end()
    if start < len(text):
        yield text[start:]


def document_sentences(lines: Iterable[str]) -> Iterator[str]:
    """In a text that already has one sentence to nearly every line, a line of two or three is meant as one too."""
    texts = paragraphs(lines)
    head = list(islice(texts, _LAYOUT_LINES))
    single = sum(len(list(islice(split_sentences(text), 2))) == 1 for text in head)
    is_split = len(head) >= _FEWEST_SPLIT_LINES and single >= _ALREADY_SPLIT * len(head)
    for text in chain(head, texts):
        sentences = list(split_sentences(text))
        yield from [" ".join(text.split())] if is_split and len(sentences) <= 3 else sentences


def paragraphs(lines: Iterable[str]) -> Iterator[str]:
    """Each line is a paragraph, unless the text is wrapped to a width."""
    lines = iter(lines)
    head = list(islice(lines, _LAYOUT_LINES))
    full = _least_full_line(head)
    waiting: list[str] = []
    for line in map(str.strip, chain(head, lines)):
        if waiting and (not line or len(waiting[-1]) < full or _LIST_ITEM.match(line)):
            yield " ".join(waiting)
            waiting = []
        if line:
            waiting.append(line)
    if waiting:
        yield " ".join(waiting)


def _least_full_line(lines: list[str]) -> float:
    """In wrapped text, most lines that another follows are of one length and stop mid-sentence. Titles never stop."""
    texts = [line.strip() for line in lines]
    followed = [text for text, following in pairwise(texts) if text and following]
    unfinished = sorted(len(text) for text in followed if text[-1] not in ".!?…।॥|۔؟᱾᱿꯫\"'”’:)]")
    with_stop = sum(_STOP.search(text) is not None for text in texts)
    if len(unfinished) < max(2, len(followed) / 2) or with_stop < len(followed) / 10:
        return float("inf")
    width = unfinished[(len(unfinished) - 1) * 9 // 10]
    return 0.6 * width if unfinished[len(unfinished) // 3] >= max(0.85 * width, 30) else float("inf")


def _ends_sentence(text: str, sentence_start: int, start: int, end: int, style: _Style) -> bool:
    marks, after = text[start:end].strip(), _WORD_AFTER.match(text, end)
    following = after[1] if after else ""
    if text[end : end + 1] in (",", ";") or not has_words(
        text[sentence_start : min(start, sentence_start + 200)]
    ):
        return False
    if marks[0] in "।॥|۔᱾᱿꯫":
        return True
    if following in _lists().postpositions and not text.startswith(".", end + len(following)):
        return following in _lists().openers and marks[0] != "I"  # पर is both "on" and "but"
    if style.has_capitals and following[:1].islower() and text[max(start - 1, 0)].isascii():
        return False
    if marks[-1] in "\"'”’)" and not following.isascii() and marks[0] != ".":
        return False  # “क्यों?” उसने पूछा।
    if marks[0] in "!?؟I":
        return True
    if marks.startswith(("..", "…")):
        return following[:1].isupper()
    return _is_full_stop(text, sentence_start, start, end, following, style)


def _is_full_stop(
    text: str, sentence_start: int, start: int, end: int, following: str, style: _Style
) -> bool:
    before = _WORD_BEFORE.search(text, max(sentence_start, start - 30), start)
    word, is_spaced = before[0] if before else "", text[end - 1] == " "
    folded, word_start, lists = fold(word), start - len(word), _lists()
    if folded in lists.titles or (word_start == sentence_start and word.isdecimal()):
        return False
    if following[:1].isdigit() and (folded in lists.before_a_number or not is_spaced):
        return False
    is_dotted = word_start > sentence_start and text[word_start - 1] == "." and not word.isdecimal()
    if folded in lists.also_words and is_spaced and not is_dotted and not style.has_dandas:
        return fold(following) not in lists.others
    is_initial = len(word) == 1 and word.isalpha() and word not in lists.never
    if folded in lists.others or is_initial or (is_dotted and not word.isascii()):
        return is_spaced and following.lower() in lists.openers and following not in lists.postpositions
    # With no space after it, a stop is more often inside an address or a file name.
    return is_spaced or not following or (not is_dotted and (following.istitle() or not following.isascii()))
