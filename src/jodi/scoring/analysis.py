"""What the text alone says about a pair. Each thing is worked out once, and only if something asks for it."""

import re
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from jodi.languages import ENGLISH, Language
from jodi.text.crawled.markup import between, find_codes
from jodi.text.crawled.visible import text_and_tags
from jodi.text.negation import Negations, find_negations
from jodi.text.quantities.matching import Matching, match_numbers
from jodi.text.quantities.tokens import QuantityTokens
from jodi.text.sounds import sound_similarity
from jodi.text.words import Word, split_words, with_dandas

_DIGIT = re.compile(r"\d")


class Side:
    """One sentence of a pair. ``column`` is what the user calls it.

    ``raw`` is the sentence as given, and ``text`` what a reader would see of it. ``prose`` is that text
    without its placeholders, links and addresses, which are in ``markup`` with the tags.
    """

    def __init__(self, raw: str, language: Language, column: str) -> None:
        self.raw = raw
        self.language = language
        self.column = column
        self.text, tags = text_and_tags(raw)
        codes = find_codes(self.text)
        self.markup = tags + codes
        self.prose = " ".join(" ".join(between(self.text, codes)).split()) if codes else self.text

    @cached_property
    def words(self) -> list[Word]:
        """The words of ``text``."""
        return split_words(self.text if self.language is ENGLISH else with_dandas(self.text))

    @cached_property
    def tokens(self) -> QuantityTokens:
        """The tokens of ``prose``."""
        return QuantityTokens(self.prose, self.language)

    @cached_property
    def negations(self) -> Negations:
        return find_negations(self.text, self.words, self.language.code)


class TextAnalysis:
    """A pair's English and Indic sides, whichever order the user has them in."""

    def __init__(
        self,
        pair: tuple[str, str],
        language: Language,
        *,
        english_first: bool = True,
        columns: tuple[str, str] = ("src", "tgt"),
    ) -> None:
        self.english_first = english_first
        english, indic = self.in_user_order(*pair)
        english_column, indic_column = self.in_user_order(*columns)
        self.english = Side(english, ENGLISH, english_column)
        self.indic = Side(indic, language, indic_column)
        self.sides = (self.english, self.indic)

    def in_user_order(self, english: str, indic: str) -> tuple[str, str]:
        return (english, indic) if self.english_first else (indic, english)

    @cached_property
    def has_numbers(self) -> bool:
        """Most pairs have none, and their Indic side need not be cut into tokens."""
        roles = {sense.role for sense in self.english.tokens.senses.values()}
        return not roles <= {None, "loose"} or _DIGIT.search(self.indic.prose) is not None

    @cached_property
    def matching(self) -> Matching:
        return match_numbers(self.english.tokens, self.indic.tokens)

    @cached_property
    def sounds(self) -> NDArray[np.float32]:
        return sound_similarity(self.english.words, self.indic.words)
