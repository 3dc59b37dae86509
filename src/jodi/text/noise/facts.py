"""Edits that change a number or flip a negation."""

import random
import unicodedata
from itertools import pairwise

import regex

from jodi.text.negation import affirm, find_negations, knows_negation, negate
from jodi.text.noise.sentence import Edit, Sentence
from jodi.text.quantities.number_words import number_word, small_number_words
from jodi.text.words import fold, folded_set

_DIGITS = regex.compile(r"[0-9]+(\.[0-9]+)?")
_ENGLISH_AUXILIARIES = folded_set("am is are was were will would can could should must may might shall")
_ENGLISH_PERFECTS = folded_set("has have had")
_ENGLISH_CONTRACTIONS = {"can": "can't", "will": "won't"}
_ENGLISH_AFFIRMATIVES = {"can't": "can", "cannot": "can", "won't": "will", "shan't": "shall"}
_ENGLISH_AFFIRMATIVES |= {"nothing": "something", "nobody": "somebody", "no": "some"}


def change_number(edit: Edit) -> str | None:
    """Change a digit, or a number word, of a number that both sides have."""
    target, rng = edit.target, edit.rng
    theirs = {_value(word.folded, edit.partner) for word in edit.partner.words} - {None}
    shared = [index for index, word in enumerate(target.words) if _value(word.folded, target) in theirs]
    small = small_number_words(target.language.code)
    for index in rng.sample(shared, len(shared)):
        old = target.words[index]
        if old.text[0].isdecimal():
            new = _change_digit(old.text, rng)
        elif old.folded in map(fold, small):
            new = rng.choice(small)
        else:
            continue
        if _value(fold(new), target) not in theirs:
            return target.replace(index, index + 1, new)
    return None


def flip_negation(edit: Edit) -> str | None:
    """Remove a negation that both sides have, or add one where neither has any."""
    target, code = edit.target, edit.target.language.code
    negators, theirs = (
        find_negations(side.text, side.words, side.language.code).outright
        for side in (edit.target, edit.partner)
    )
    if negators:
        # Where the partner's negators are not known, a true pair is taken to have them.
        is_answered = len(negators) == len(theirs) or not knows_negation(edit.partner.language.code)
        if not is_answered:
            return None
        return (
            _affirm_english(target, edit.rng.choice(negators))
            if target.is_english
            else affirm(target.text, target.words, code)
        )
    if theirs:
        return None
    return _negate_english(target, edit.rng) if target.is_english else negate(target.text, target.words, code)


def _value(folded: str, sentence: Sentence) -> float | None:
    if digits := _DIGITS.match(folded.replace(",", "")):
        return float(digits[0])
    word = number_word(folded, sentence.language.code)
    return word.value if word else None


def _change_digit(word: str, rng: random.Random) -> str:
    """Change one digit for another of the same script, never making a leading zero."""
    places = [place for place, character in enumerate(word) if character.isdecimal()]
    if not places:
        return word
    place = rng.choice(places)
    old = unicodedata.decimal(word[place])
    new = rng.choice([digit for digit in range(place == places[0], 10) if digit != old])
    return word[:place] + chr(ord(word[place]) - old + new) + word[place + 1 :]


def _affirm_english(sentence: Sentence, index: int) -> str | None:
    word = sentence.words[index]
    if word.folded in _ENGLISH_AFFIRMATIVES:
        return sentence.replace(index, index + 1, _ENGLISH_AFFIRMATIVES[word.folded])
    if word.folded.endswith("n't") and word.folded != "ain't":
        return sentence.replace(index, index + 1, word.text[:-3])
    if word.folded in ("not", "never") and len(sentence.words) > 2:
        return sentence.remove(index, index + 1)
    return None


def _negate_english(sentence: Sentence, rng: random.Random) -> str | None:
    if sentence.text.rstrip().endswith("?"):  # "Is it not late?" asks much the same
        return None
    words = list(enumerate(sentence.words))[1:]
    auxiliaries = [
        index
        for (index, word), (_, following) in pairwise(words)
        if word.text in _ENGLISH_AUXILIARIES
        or (word.text in _ENGLISH_PERFECTS and following.text.endswith(("ed", "en")))
    ]
    if auxiliaries:
        index = rng.choice(auxiliaries)
        auxiliary = sentence.words[index].text
        if rng.random() < 0.2 and auxiliary not in ("am", "may", "might", "shall"):
            return sentence.replace(index, index + 1, _ENGLISH_CONTRACTIONS.get(auxiliary, f"{auxiliary}n't"))
        return sentence.insert(index + 1, "never" if rng.random() < 0.1 else "not")
    verbs = [index for index, word in words if regex.fullmatch("[a-z]{2,}[^e]ed", word.text)]
    return sentence.insert(verbs[0], "never") if verbs else None
