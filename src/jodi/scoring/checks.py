"""Checks that need no model. Each returns a reason to reject a pair, or None."""

import re
from collections.abc import Callable, Iterable
from itertools import groupby

import numpy as np

from jodi.languages import HINDI
from jodi.scoring.analysis import Side, TextAnalysis
from jodi.scoring.lexicon import Lexicon, stem
from jodi.scoring.reasons import name_reason, negation_reason, number_reason, quoted
from jodi.text.function_words import is_function_word
from jodi.text.identify import first_language_of, rival_language
from jodi.text.keys import sentence_key
from jodi.text.names import find_capitalised
from jodi.text.negation import knows_negation
from jodi.text.number_words import knows_number_words
from jodi.text.repetition import find_loop, is_unnatural
from jodi.text.scripts import is_plainly_in, script_counts
from jodi.text.sounds import has_sounds
from jodi.text.terms import swapped_terms, unit_of
from jodi.text.words import is_latin

Check = Callable[[TextAnalysis], str | None]

_LOWER_CASE = re.compile("[a-z]")
_UNTRANSLATED_WORDS = 4
_ORDINARY_ENDINGS = (
    "tion", "ment", "ing", "ism", "ist", "ic", "ian", "ese", "able", "ity", "ogy", "ive", "ed",
)  # fmt: skip
_ALIKE_IN_SOUND = 0.65
_UNLIKE_IN_SOUND = 0.5


def first_failure(checks: Iterable[Check], pair: TextAnalysis) -> str | None:
    return next(filter(None, (check(pair) for check in checks)), None)


def check_copy(pair: TextAnalysis) -> str | None:
    # The keys are slow to make, and sides that are the same have the same words.
    english, indic = pair.sides
    if english.letters == indic.letters and sentence_key(english.text) == sentence_key(indic.text):
        return "copy: both sides are the same"
    return None


def check_language(pair: TextAnalysis) -> str | None:
    if found := _wrong_language(pair.indic):
        return f"language: {found}"
    if found := _wrong_language(pair.english):
        return f"language: {found} in {pair.english.column}"
    return None


def _wrong_language(side: Side) -> str | None:
    if is_plainly_in(side.letters, side.language.script):
        return rival_language(side.words, side.language)
    letters = script_counts(side.text)
    own = letters.pop(side.language.script, 0)
    if own:
        letters.pop("Latin", None)  # terms and titles, of any length, are ordinary in Indic text
    if letters and max(letters.values()) > own:
        usual = first_language_of(max(letters, key=letters.__getitem__))
        return rival_language(side.words, usual) or usual.name
    if not own and any(word.text[0].isalpha() for word in side.words):
        return "another script"
    return rival_language(side.words, side.language)


def check_untranslated(pair: TextAnalysis) -> str | None:
    """A clause left in English, as opposed to a term, a title or a quotation."""
    indic, start = pair.indic, 0
    if not _LOWER_CASE.search(indic.text):
        return None
    for latin, group in groupby(indic.words, key=lambda word: is_latin(word.text)):
        run = list(group)
        ordinary = [word for word in run if word.text.islower()] if latin else []
        if (
            len(ordinary) >= _UNTRANSLATED_WORDS
            and len(run) >= 0.3 * len(indic.words)
            and any(is_function_word(word.folded, "eng") for word in ordinary)
            and not indic.text[: run[0].start].endswith(tuple("\"'“‘(/"))
            and "/" not in indic.text[run[0].start : run[-1].end]
        ):
            return f"untranslated: {quoted(indic, start, start + len(run) - 1)}"
        start += len(run)
    return None


def check_transliterated(pair: TextAnalysis) -> str | None:
    """English spelled in the Indic script: the same sounds in the same order, small words too."""
    english, indic = pair.english.words, pair.indic.words
    if not 0.7 <= len(indic) / len(english) <= 1.4:
        return None
    ordinary = [index for index, word in enumerate(english) if word.text.islower()]
    best = pair.sounds.max(1).tolist()
    if sum(best[index] for index in ordinary) < _ALIKE_IN_SOUND * len(ordinary):
        return None
    small = [index for index in (0, *ordinary) if is_function_word(english[index].folded, "eng")]
    if len(ordinary) < 2 or not small:
        return None  # a list of terms
    if set(ordinary) <= set(small) and any(word.text.istitle() for word in english[1:]):
        return None  # a title, such as Bank of the West
    places = np.arange(len(english))[:, None] * len(indic) / len(english)
    in_order = pair.sounds * (np.abs(places - np.arange(len(indic))) <= 1 + len(indic) / 12)
    in_order[:, [is_latin(word.text) for word in indic]] = 0
    echoes = in_order.max(1)
    if min(echoes[ordinary].mean(), echoes[small].mean()) < _ALIKE_IN_SOUND:
        return None
    grammar = [is_function_word(word.folded, pair.indic.language.code) for word in indic]
    if (in_order.max(0)[grammar] < _ALIKE_IN_SOUND).sum() > len(indic) / 8:
        return None
    return f"transliterated: {pair.indic.column} spells out the English"


def check_repetition(pair: TextAnalysis) -> str | None:
    for side, other in (pair.sides, pair.sides[::-1]):
        loop = find_loop(side.words)
        if loop is None or not is_unnatural(loop, len(side.words)):
            continue
        echo = find_loop(other.words)
        if echo is None or echo.times < loop.times - 1 or echo.repeated_words * 3 < loop.repeated_words:
            phrase = quoted(side, loop.start, loop.start + loop.length - 1)
            return f"repetition: {phrase} {loop.times} times in {side.column}"
    return None


def check_numbers(pair: TextAnalysis) -> str | None:
    """Numbers that contradict each other, or digits with nothing that could be them in words."""
    english, indic = pair.numbers.first, pair.numbers.second
    if not knows_number_words(pair.indic.language.code):
        english = [number for number in english if number.in_digits]
        return number_reason(pair) if english and indic else None
    lone_digits = any(number.in_digits and number.value > 20 for number in english + indic)
    return number_reason(pair) if (english and indic) or lone_digits else None


def check_scale(pair: TextAnalysis) -> str | None:
    """A million turned into a lakh or a crore."""
    english, indic = pair.numbers
    is_scaled = any(number.scale > 1 for number in english) and any(number.scale > 1 for number in indic)
    return number_reason(pair) if is_scaled else None


def check_units(pair: TextAnalysis) -> str | None:
    """The same number, counting kilometres on one side and metres on the other."""
    if pair.indic.language != HINDI or not pair.english.numbers or not pair.indic.numbers:
        return None
    english, indic = (_units_by_value(side) for side in pair.sides)
    for value in english.keys() & indic.keys():
        if None not in english[value] | indic[value] and english[value].keys().isdisjoint(indic[value]):
            typed = (f'"{next(iter(units[value].values()))}"' for units in (english, indic))
            return "unit: " + " / ".join(pair.in_user_order(*typed))
    return None


def _units_by_value(side: Side) -> dict[float, dict[object, str]]:
    units: dict[float, dict[object, str]] = {}
    for number in side.numbers:
        if not number.loose:
            unit, typed = unit_of(number, side.text, side.words) or (None, "")
            units.setdefault(number.value, {})[unit] = typed
    return units


def check_terms(pair: TextAnalysis) -> str | None:
    english, indic = pair.sides
    # "Not guilty" may be "innocent".
    if indic.language != HINDI or len(english.negations.outright) != len(indic.negations.outright):
        return None
    places = swapped_terms(english.words, indic.words)
    return places and "word: " + " / ".join(pair.in_user_order(*map(quoted, pair.sides, places)))


def check_negation(pair: TextAnalysis) -> str | None:
    for side, other in (pair.sides, pair.sides[::-1]) if knows_negation(pair.indic.language.code) else ():
        if side.negations.outright and not other.negations.outright and not other.negations.implied:
            return negation_reason(side, side.negations.outright[0])
    return None


def check_names(pair: TextAnalysis, lexicon: Lexicon) -> str | None:
    """A name that nothing on the other side sounds like.

    Many capitalised words are translated (India, Ministry). ``lexicon``, of any Indic language,
    tells those from the ones that are spelled out.
    """
    if not has_sounds(pair.indic.language.script):
        return None
    for index in find_capitalised(pair.english.text, pair.english.words):
        word = pair.english.words[index]
        if not word.text.istitle() or len(word.text) < 4 or pair.sounds[index].max() >= _UNLIKE_IN_SOUND:
            continue
        own = lexicon.vocabularies[0].ids([stem(word.folded)])
        theirs = lexicon.vocabularies[1].ids([stem(other.folded) for other in pair.indic.words])
        if lexicon.link_counts(own, theirs).any() or word.folded.endswith(_ORDINARY_ENDINGS):
            continue
        if not lexicon.is_translated(word.text):
            return name_reason(pair.english, index)
    return None


# The built-in scorer weighs numbers, negation and names itself, with the encoder's evidence.
FORM_CHECKS: tuple[Check, ...] = (
    check_copy, check_language, check_untranslated, check_transliterated, check_repetition,
)  # fmt: skip
# Errors of machine translation that leave two sentences nearly the same to an encoder.
FACT_CHECKS: tuple[Check, ...] = (check_scale, check_units, check_terms)
