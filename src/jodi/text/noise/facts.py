"""Edits that change a number or flip a negation."""

import random
import unicodedata
from itertools import pairwise

import regex

from jodi.text.negation import find_negations, knows_negation
from jodi.text.noise.sentence import Edit, Sentence
from jodi.text.number_words import small_number_words
from jodi.text.numbers import Number, compare_numbers, find_numbers
from jodi.text.words import fold, folded_set

_ENGLISH_AUXILIARIES = folded_set("am is are was were will would can could should must may might shall")
_ENGLISH_PERFECTS = folded_set("has have had")
_ENGLISH_CONTRACTIONS = {"can": "can't", "will": "won't"}
_ENGLISH_AFFIRMATIVES = {"can't": "can", "cannot": "can", "won't": "will", "shan't": "shall"}
_ENGLISH_AFFIRMATIVES |= {"nothing": "something", "nobody": "somebody", "no": "some"}
# Languages whose negator is a word of its own before the verb, with the auxiliaries that follow that verb.
_VERB_NEGATORS = {
    "hin": ("नहीं", folded_set("है हैं था थी थे थीं हूँ हो गया गई गए रहा रही रहे सकता सकती सकते जाता जाती चाहिए")),
    "urd": ("نہیں", folded_set("ہے ہیں تھا تھی تھے ہوں گیا گئی گئے رہا رہی رہے سکتا سکتی سکتے جاتا چاہیے")),
    "pan": ("ਨਹੀਂ", folded_set("ਹੈ ਹਨ ਸੀ ਸਨ ਗਿਆ ਰਿਹਾ ਰਹੀ ਰਹੇ ਸਕਦਾ ਸਕਦੀ ਸਕਦੇ")),
}
# Languages that negate by changing the copula.
_NEGATIVE_COPULAS = {
    "mar": {"आहे": "नाही", "आहेत": "नाहीत", "होता": "नव्हता", "होती": "नव्हती", "होते": "नव्हते"},
    "nep": {"छ": "छैन", "छन्": "छैनन्", "हो": "होइन", "थियो": "थिएन", "हुन्छ": "हुँदैन", "गर्छ": "गर्दैन"},
    "guj": {"છે": "નથી", "હતો": "નહોતો", "હતી": "નહોતી", "હતા": "નહોતા", "હતું": "નહોતું"},
}
_REMOVABLE = folded_set("not never नहीं नही मत نہیں ਨਹੀਂ না")


def change_number(edit: Edit) -> str | None:
    """Change a digit, or a number word, of a number that both sides have."""
    target, rng = edit.target, edit.rng
    theirs = _numbers(edit.partner)
    values = {number.value for number in theirs}
    shared = [number for number in _numbers(target) if number.value in values and not number.loose]
    for number in rng.sample(shared, len(shared)):
        old = number.first.text
        words = small_number_words(target.language.code)
        if number.in_digits:
            new = _change_digit(old, rng)
        elif fold(old) in map(fold, words):
            new = rng.choice([word for word in words if fold(word) != fold(old)])
        else:
            continue
        index = target.words.index(number.first)
        changed = Sentence(target.replace(index, index + 1, new), target.language)
        if compare_numbers(_numbers(changed), theirs).first:
            return changed.text
    return None


def flip_negation(edit: Edit) -> str | None:
    """Remove a negation that both sides have, or add one where neither has any."""
    own, theirs = (
        find_negations(side.text, side.words, side.language.code).outright
        for side in (edit.target, edit.partner)
    )
    if own:
        # Where the partner's negators are not known, a true pair is taken to have them.
        is_answered = len(own) == len(theirs) or not knows_negation(edit.partner.language.code)
        return _affirm(edit.target, edit.rng.choice(own)) if is_answered else None
    if theirs:
        return None
    return _negate_english(edit.target, edit.rng) if edit.target.is_english else _negate_indic(edit.target)


def _numbers(sentence: Sentence) -> list[Number]:
    return find_numbers(sentence.text, sentence.words, sentence.language.code)


def _change_digit(word: str, rng: random.Random) -> str:
    """Change one digit for another of the same script, never making a leading zero."""
    places = [place for place, character in enumerate(word) if character.isdecimal()]
    if not places:
        return word
    place = rng.choice(places)
    old = unicodedata.decimal(word[place])
    new = rng.choice([digit for digit in range(place == places[0], 10) if digit != old])
    return word[:place] + chr(ord(word[place]) - old + new) + word[place + 1 :]


def _affirm(sentence: Sentence, index: int) -> str | None:
    word = sentence.words[index]
    copulas = _NEGATIVE_COPULAS.get(sentence.language.code, {})
    affirmatives = _ENGLISH_AFFIRMATIVES | {fold(negative): plain for plain, negative in copulas.items()}
    if word.folded in affirmatives:
        return sentence.replace(index, index + 1, affirmatives[word.folded])
    if word.folded.endswith("n't") and word.folded != "ain't":
        return sentence.replace(index, index + 1, word.text[:-3])
    if word.folded in _REMOVABLE and len(sentence.words) > 2:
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


def _negate_indic(sentence: Sentence) -> str | None:
    code, words = sentence.language.code, sentence.words
    if sentence.text.rstrip().endswith(("?", "؟")):
        return None
    for index in reversed(range(1, len(words))):
        if negative := _NEGATIVE_COPULAS.get(code, {}).get(words[index].text):
            return sentence.replace(index, index + 1, negative)
    if code not in _VERB_NEGATORS or len(words) < 3:
        return None
    negator, auxiliaries = _VERB_NEGATORS[code]
    index = len(words) - 1
    while index > 1 and words[index].folded in auxiliaries:
        index -= 1
    # After a lone copula's complement (अच्छा नहीं है), but before a participle (नहीं करता है).
    is_verb = regex.search(r"([तय][ाीे]|[एई]|[تی][ایے])$", words[index].folded)
    return sentence.insert(index + (index == len(words) - 2 and not is_verb), negator)
