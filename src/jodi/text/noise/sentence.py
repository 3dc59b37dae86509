"""What an edit works on."""

import random
from typing import NamedTuple

from jodi.languages import ENGLISH, Language
from jodi.text.contrasts import Contrasts
from jodi.text.function_words import is_function_word
from jodi.text.words import split_words


class Sentence:
    """A text with its words, and edits that leave everything around the words in place."""

    def __init__(self, text: str, language: Language) -> None:
        self.text = text
        self.language = language
        self.is_english = language == ENGLISH
        self.words = split_words(text)

    def span(self, start: int, stop: int) -> str:
        """Return the text from word ``start`` up to, and without, word ``stop``."""
        return self.text[self.words[start].start : self.words[stop - 1].end]

    def content(self, start: int = 0, stop: int | None = None) -> set[str]:
        """Return the folded words of a stretch that carry meaning."""
        code = self.language.code
        return {word.folded for word in self.words[start:stop] if not is_function_word(word.folded, code)}

    def replace(self, start: int, stop: int, new: str) -> str:
        """Return the text with ``new`` in the place of those words."""
        if start == 0:
            new = self._opening(new)
        return self.text[: self.words[start].start] + new + self.text[self.words[stop - 1].end :]

    def remove(self, start: int, stop: int) -> str:
        """Return the text without those words; at least one word must remain."""
        if stop == len(self.words):
            return self.text[: self.words[start - 1].end] + self.text[self.words[-1].end :]
        rest = self.text[self.words[stop].start :]
        return self.text[: self.words[start].start] + (self._opening(rest) if start == 0 else rest)

    def insert(self, index: int, new: str) -> str:
        """Return the text with ``new`` after the word before ``index``, or first if that is 0."""
        if index == 0:
            return self.replace(0, 1, f"{new} {self.inner_span(0, 1)}")
        end = self.words[index - 1].end
        return f"{self.text[:end]} {new}{self.text[end:]}"

    def inner_span(self, start: int, stop: int) -> str:
        """Return a span as it would be written in the middle of a sentence."""
        span, first = self.span(start, stop), self.words[start].folded
        opens = start == 0 and is_function_word(first, "eng") and first.partition("'")[0] != "i"
        return span[0].lower() + span[1:] if opens else span

    def _opening(self, text: str) -> str:
        return text[:1].upper() + text[1:] if self.words[0].text[0].isupper() else text


class Edit(NamedTuple):
    """The side to change, the side that stays, and the donor pair's sides in the same order."""

    target: Sentence
    partner: Sentence
    donor: Sentence
    donor_partner: Sentence
    rng: random.Random
    contrasts: Contrasts
