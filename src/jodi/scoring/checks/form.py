"""Checks that a side is a translation at all: not damaged, copied, left in English, spelled out or looping."""

import re
from itertools import groupby

import numpy as np

from jodi.languages import ENGLISH
from jodi.scoring.analysis import Side, TextAnalysis
from jodi.scoring.reasons import quoted
from jodi.text.crawled.damage import (
    find_junk,
    find_legacy_font,
    find_lost_characters,
    find_lost_signs,
    find_misplaced_signs,
    is_wrongly_decoded,
)
from jodi.text.crawled.repetition import Loop, find_loop, is_unnatural, may_loop
from jodi.text.function_words import is_function_word
from jodi.text.keys import duplicate_hash, sentence_key
from jodi.text.sounds import likeness, sound_of, sound_similarity
from jodi.text.words import fold, has_words, in_quotes, is_latin, split_words

_LOWER_CASE = re.compile("[a-z]")
_INDIC_LETTER = re.compile("[\u0620-\u064a\u0671-\u06d3\u0904-\u0939\u0985-\u0dc6\u1c5a-\u1c77\uabc0-\uabe2]")
_LETTERS = re.compile(r"[^\W\d_]+")
_LONGEST_ACRONYM = 5
_UNTRANSLATED_WORDS = 4
_OPENERS = tuple("\"'“‘(/")
_LONGEST_LAUGH = 8  # words: ha ha ha ha
_LONGEST_TITLE = 8  # words
_IN_TITLES = frozenset({"of", "for", "and", "in", "on"})
_ALIKE_IN_SOUND = 0.65
_MOST_SOUNDED = 60  # words: the start of a longer text settles whether it is spelled out


def check_empty(pair: TextAnalysis) -> str | None:
    for side in pair.sides:
        if not (side.text[:1].isalnum() or has_words(side.text)):
            return f"empty: {side.column} has no words"
    return None


def check_garbled(pair: TextAnalysis) -> str | None:
    english, indic = pair.sides
    if len(indic.text) != len(indic.raw) and is_wrongly_decoded(indic.raw):
        advice = "" if find_lost_characters(indic.text) else ", which --repair mends"
        return f"garbled: {indic.column} is in the wrong encoding{advice}"
    for side, other in ((english, indic), (indic, english)):
        damage = find_lost_characters(side.text) or find_junk(side.prose, other.prose)
        if damage is None and side is indic:
            damage = find_misplaced_signs(side.text) or find_lost_signs(side.text)
            if damage is None and _LOWER_CASE.search(side.prose):
                damage = find_legacy_font(side.prose, other.text)
        if damage:
            return f"garbled: {damage.kind}, {in_quotes(damage.word)} in {side.column}"
    return None


def check_copy(pair: TextAnalysis) -> str | None:
    if _are_in_two_scripts(pair) or sentence_key(pair.english.text) != sentence_key(pair.indic.text):
        return None
    return None if _has_nothing_to_translate(pair.english) else "copy: both sides are the same"


def needs_no_model(pair: TextAnalysis) -> bool:
    """Tell whether both sides are the same number, link, placeholder or acronym, which is right as it stands."""
    english, indic = pair.sides
    if _are_in_two_scripts(pair) or not _has_nothing_to_translate(english):
        return False
    return duplicate_hash(english.text) == duplicate_hash(indic.text)


def _are_in_two_scripts(pair: TextAnalysis) -> bool:
    """A quick sign that the sides differ, as the keys that tell for certain are slow to make."""
    english, indic = pair.english.text, pair.indic.text
    letter = _INDIC_LETTER.search(indic)
    return letter is not None and letter[0].isalpha() and letter[0] not in english


def _has_nothing_to_translate(side: Side) -> bool:
    words = _LETTERS.findall(side.prose)
    if all(len(word) == 1 and word.isascii() for word in words) and len(words) <= _LONGEST_ACRONYM:
        return True
    return len(words) == 1 and words[0].isupper() and len(words[0]) <= _LONGEST_ACRONYM


def check_untranslated(pair: TextAnalysis) -> str | None:
    """A clause left in English, as opposed to a term, a title or a quotation."""
    text = pair.indic.prose
    if not _LOWER_CASE.search(text):
        return None
    if _repeats_the_english(text, pair.english):
        return f"untranslated: {in_quotes(pair.english.prose)}"
    if sum(map(str.islower, text.split())) < _UNTRANSLATED_WORDS:
        return None
    words = split_words(text)
    for latin, group in groupby(words, key=lambda word: is_latin(word.text)):
        run = list(group)
        ordinary = [word for word in run if word.text.islower() and word.text.isalpha()] if latin else []
        clause = text[run[0].start : run[-1].end]
        if (
            sum(len(word.text) > 1 for word in ordinary) >= _UNTRANSLATED_WORDS
            and 0.3 * len(words) <= len(run) < len(words)
            and any(is_function_word(word.folded, "eng") for word in ordinary)
            and not text.endswith(_OPENERS, 0, run[0].start)
            and {"/", "="}.isdisjoint(clause)
        ):
            return f"untranslated: {in_quotes(clause)}"
    return None


def _repeats_the_english(text: str, english: Side) -> bool:
    """The whole English sentence stands beside its translation, as on a bilingual page."""
    start = text.find(english.prose)
    if start < 0 or len(text) < 1.3 * len(english.prose) or text.endswith(_OPENERS, 0, start):
        return False
    ordinary = [
        word.folded for word in english.words if word.text.islower() and word.folded not in _IN_TITLES
    ]
    return len(ordinary) > 1 and any(is_function_word(word, "eng") for word in ordinary)


def check_transliterated(pair: TextAnalysis) -> str | None:
    """English spelled in the Indic script: the same sounds in the same order, small words too."""
    if not _end_alike(pair):
        return None
    english, indic = pair.english.words[:_MOST_SOUNDED], pair.indic.words[:_MOST_SOUNDED]
    ordinary = [index for index, word in enumerate(english) if word.text.islower()]
    if len(ordinary) < 2 or not indic:
        return None
    small = [index for index in (0, *ordinary) if is_function_word(english[index].folded, "eng")]
    if not small or (
        len(english) <= _LONGEST_TITLE and _IN_TITLES.issuperset(english[i].folded for i in small)
    ):
        return None  # a list of terms, or a title such as "commissioner of police"
    if set(ordinary) <= set(small) and any(word.text.istitle() for word in english[1:]):
        return None  # a title, such as Bank of the West
    places = np.arange(len(english))[:, None] * len(indic) / len(english)
    is_near = np.abs(places - np.arange(len(indic))) <= 1 + len(indic) / 12
    in_order = sound_similarity(english, indic) * is_near
    in_order[:, [is_latin(word.text) for word in indic]] = 0
    echoes = in_order.max(1)
    if min(echoes.mean(), echoes[ordinary].mean(), echoes[small].mean()) < _ALIKE_IN_SOUND:
        return None
    grammar = [is_function_word(word.folded, pair.indic.language.code) for word in indic]
    if (in_order.max(0)[grammar] < _ALIKE_IN_SOUND).sum() > len(indic) / 8:
        return None
    return f"transliterated: {pair.indic.column} spells out the English"


def _end_alike(pair: TextAnalysis) -> bool:
    """A translation ends in its verb, so two sides that end in the same sounds are rare."""
    english, indic = pair.english.prose, pair.indic.prose
    spaces = english.count(" "), indic.count(" ")
    if spaces[0] < 1 or not 0.7 <= (spaces[1] + 1) / (spaces[0] + 1) <= 1.4:
        return False
    endings = [text.rstrip(" .।|۔?؟!\"”'").rsplit(" ", 2)[:-3:-1] for text in (english, indic)]
    if is_function_word(fold(endings[1][0][:30]), pair.indic.language.code):
        return False
    return any(
        likeness(sound_of(one), sound_of(other)) >= _ALIKE_IN_SOUND
        for one, other in zip(*endings, strict=False)
        if len(one) < 30 and 0.5 * len(one) <= len(other) <= 1.4 * len(one) + 1
    )


def check_repetition(pair: TextAnalysis) -> str | None:
    for side, other in (pair.sides, pair.sides[::-1]):
        loop = find_loop(side.words) if may_loop(side.prose) else None
        if loop is None or not is_unnatural(loop, len(side.words)):
            continue
        if not _is_echoed(loop, other) and (loop.times > 3 or _is_surplus(loop, side, other)):
            phrase = quoted(side, loop.start, loop.start + loop.length - 1)
            return f"repetition: {phrase} {loop.times} times in {side.column}"
    return None


def _is_echoed(loop: Loop, other: Side) -> bool:
    echo = find_loop(other.words)
    if echo is None:
        return False
    if loop.length == 1 and loop.times <= _LONGEST_LAUGH and echo.length == 1:
        return echo.times > 2 or other.language is ENGLISH  # where a doubled word is no part of the grammar
    return echo.times >= loop.times - 1 and echo.repeated_words * 3 >= loop.repeated_words


def _is_surplus(loop: Loop, side: Side, other: Side) -> bool:
    """The sides are nearer in length without the repeats. A refrain that the translator reworded is not."""
    start, end = loop.start + loop.length, loop.start + loop.length * loop.times
    repeats = side.words[end - 1].end - side.words[start - 1].end
    return len(side.text) - repeats / 2 > len(other.text)
