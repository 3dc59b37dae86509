"""Words with their places in a sentence, and spelling-insensitive forms of them."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple

import regex

from jodi.text.memo import remembered

# Vowel signs and joiners stay inside a word, as do the separators of 1,00,000 and 2.5.
_WORD = regex.compile(
    r"([\p{L}\p{N}](?:[\p{L}\p{M}\p{N}\u200c\u200d]+|(?<=\d)[.,](?=\d))*(?:['’][A-Za-z]+)*)"
)
_TYPED_DANDA = regex.compile(r"(?<=[\u0900-\u0b7f] ?)I(?=\s*$| ?(?!(?:में|क[ेीाो]|से|तक) )[\u0900-\u0b7f])")
_LATIN = regex.compile(r"\p{Latin}")
_DIGIT = re.compile(r"\d")
# Joiners, the nukta of each script, Latin accents and Arabic short vowels: all optional in typing.
_OPTIONAL_MARKS = re.compile(r"[\u200c\u200d\u093c\u09bc\u0a3c\u0abc\u0b3c\u0300-\u036f\u064b-\u0652]")
_LONGEST_QUOTE = 60
_VARIANTS = str.maketrans({"ँ": "ं", "’": "'", "ي": "ی", "ك": "ک"})
# Older Malayalam types these letters as a consonant, a virama and a joiner.
_VARIANTS |= str.maketrans({"ൺ": "ണ്", "ൻ": "ന്", "ർ": "ര്", "ൽ": "ല്", "ൾ": "ള്", "ൿ": "ക്"})


class Word(NamedTuple):
    """A word as typed, its span in the sentence, and its folded form."""

    text: str
    start: int
    end: int
    folded: str


_make_word: Callable[[Iterable[Any]], Word] = partial(tuple.__new__, Word)


def split_words(text: str) -> list[Word]:
    """Return the words and numbers of ``text``, without punctuation."""
    # Gaps and words alternate. This runs for every word of a corpus, so no step is a Python loop.
    parts = _WORD.split(text)
    edges, words = list(accumulate(map(len, parts))), parts[1::2]
    return list(map(_make_word, zip(words, edges[::2], edges[1::2], map(fold, words), strict=False)))


def longest_word(text: str) -> str:
    """Return the longest word or number of ``text``, or "" if it has none."""
    return text if text.isalpha() else max(_WORD.findall(text), key=len, default="")


def with_dandas(text: str) -> str:
    """Put a danda for the letter I that is often typed in its place. Every character keeps its position."""
    return _TYPED_DANDA.sub("।", text) if "I" in text else text


def has_words(text: str) -> bool:
    """Tell whether ``text`` has a word or a number."""
    return _WORD.search(text) is not None


@remembered
def fold(word: str) -> str:
    """Lower-case ``word``, write its digits in ASCII and drop the marks that typists vary on."""
    if word.isascii():
        return word.lower()
    bare = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFKD", word.lower()))
    bare = _DIGIT.sub(lambda digit: str(unicodedata.decimal(digit[0], 0)), bare)
    return unicodedata.normalize("NFC", bare.lower()).translate(_VARIANTS)


def folded_set(words: str) -> frozenset[str]:
    """Return the folded forms of a space-separated word list."""
    return frozenset(fold(word) for word in words.split())


@remembered
def is_latin(word: str) -> bool:
    """Tell whether ``word`` starts with a Latin letter."""
    return _LATIN.match(word) is not None


def quote(text: str, first: Word, last: Word) -> str:
    """Return the text from ``first`` to ``last`` in quotes."""
    return in_quotes(text[first.start : last.end])


def in_quotes(text: str) -> str:
    return f'"{shortened(text)}"'


def shortened(text: str) -> str:
    """Return the text on one line, cut to a length that suits a message."""
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST_QUOTE else line[:_LONGEST_QUOTE].rsplit(" ", 1)[0] + " …"
