"""What the text alone says about a pair, worked out once for every check and feature."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from jodi.languages import ENGLISH, Language
from jodi.text.negation import find_negations
from jodi.text.numbers import NumberDifference, compare_numbers, find_numbers
from jodi.text.sounds import sound_similarity
from jodi.text.words import split_words, with_dandas


class Side:
    """One sentence of a pair. ``column`` is what the user calls it: "src" or "tgt"."""

    def __init__(self, text: str, language: Language, column: str) -> None:
        self.text = text
        self.language = language
        self.column = column
        self.words = split_words(text if language is ENGLISH else with_dandas(text))
        self.letters = "".join([word.folded for word in self.words])
        self.numbers = find_numbers(text, self.words, language.code)
        self.negations = find_negations(text, self.words, language.code)


class TextAnalysis:
    """A pair's English and Indic sides, whichever order the user has them in."""

    def __init__(self, pair: tuple[str, str], language: Language, *, english_first: bool = True) -> None:
        self.english_first = english_first
        english, indic = self.in_user_order(*pair)
        english_column, indic_column = self.in_user_order("src", "tgt")
        self.english = Side(english, ENGLISH, english_column)
        self.indic = Side(indic, language, indic_column)
        self.sides = (self.english, self.indic)

    def in_user_order(self, english: str, indic: str) -> tuple[str, str]:
        return (english, indic) if self.english_first else (indic, english)

    @cached_property
    def numbers(self) -> NumberDifference:
        return compare_numbers(self.english.numbers, self.indic.numbers)

    @cached_property
    def sounds(self) -> NDArray[np.float32]:
        return sound_similarity(self.english.words, self.indic.words)
