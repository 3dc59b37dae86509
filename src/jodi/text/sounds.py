"""How alike words sound, whatever their scripts: the way names and loanwords are matched."""

import re
from collections.abc import Sequence
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from jodi.text.memo import remembered
from jodi.text.transliteration import rough_latin
from jodi.text.words import Word, fold, is_latin

_ALPHABET = "e bi si di i ef ji ech ai je ke el em en o pi kyu ar es ti yu vi dablyu eks vai jed"
_LETTER_NAMES = dict(zip(ascii_lowercase, _ALPHABET.split(), strict=True))
_IRREGULAR_ENGLISH = {
    "the": "d", "is": "ij", "was": "vaj", "are": "ar", "i": "ai", "my": "mai", "by": "bai", "you": "yu",
    "to": "tu", "do": "du", "he": "hi", "she": "shi", "we": "vi", "me": "mi", "be": "bi", "am": "em",
    "and": "end", "this": "dis", "that": "det", "they": "de", "there": "der", "has": "hej", "have": "hev",
    "what": "vat", "who": "hu", "one": "van", "new": "nyu",
}  # fmt: skip
_LONGEST_ACRONYM = 6


def _rules(*rules: tuple[str, str]) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pattern), replacement) for pattern, replacement in rules]


_ENGLISH_SPELLING = _rules(
    (r"'s$", ""),
    (r"[ts]ion", "shan"),
    (r"[tc]i(?=a[ln])", "shi"),
    (r"ture", "char"),
    (r"(?<=[iu])gh(?![aeiou])", ""),
    (r"^kn", "n"),
    (r"^wr", "r"),
    (r"ph", "f"),
    (r"ch(?=[rln])", "k"),
    (r"tch", "ch"),
    (r"c(?=[eiy])", "s"),
    (r"c(?!h)|q(?!u)", "k"),
    (r"qu", "kv"),
    (r"x", "ks"),
    (r"dg", "j"),
    (r"ee|ea", "i"),
    (r"oo", "u"),
    (r"(?<=..[^aeiou])e(?=s?$)", ""),
)
_SHARED_SPELLING = _rules(
    (r"[^a-z0-9]", ""),
    (r"(?<=[^aeiouy])h|(?<=[aeiou])h(?![aeiou])", ""),
    (r"(?<=.)w(?![aeiouy])", "u"),
    (r"w", "v"),
    (r"y", "i"),
    (r"z", "j"),
    (r"m(?=[pb])", "n"),
    (r"([a-z])\1+", r"\1"),
)
_SKELETON = _rules((r"^[aeiou]+", "A"), (r"[aeiou]", ""), (r"([a-z])\1+", r"\1"))
_CONFUSED_CONSONANTS = str.maketrans("cgf", "kjp")
# Tamil writes a voiced consonant with the letter of the unvoiced one.
_TAMIL = re.compile("[\u0b80-\u0bff]")
_UNVOICED = str.maketrans("bdg", "ptk")


class Sound(NamedTuple):
    """A word's rough pronunciation, and its consonants alone, which survive borrowing best."""

    spelling: str
    skeleton: str


@remembered
def sound_of(word: str) -> Sound:
    """Return the sound of a word in any supported script."""
    folded = fold(word)
    if folded.isdecimal():
        return Sound(folded, folded)
    if folded in _IRREGULAR_ENGLISH:
        return _sound(_IRREGULAR_ENGLISH[folded])
    return _sound(_apply(_ENGLISH_SPELLING, folded) if is_latin(word) else rough_latin(folded))


def likeness(first: tuple[str, str], second: tuple[str, str]) -> float:
    """Return how alike two sounds are, from 0 to 1."""
    alike = Indel.normalized_similarity
    return (alike(first[0], second[0]) + alike(first[1], second[1])) / 2


def sound_similarity(english: Sequence[Word], other: Sequence[Word]) -> NDArray[np.float32]:
    """Return how alike each English word sounds to each other word, from 0 to 1.

    An acronym also matches its spelled-out letters (BBC, बीबीसी), and a word matches two that
    spell it together (Westminster, वेस्ट मिंस्टर), in either direction.
    """
    if not english or not other:
        return np.zeros((len(english), len(other)), dtype=np.float32)
    rows = [sound_of(word.text) for word in english]
    columns = [sound_of(word.text) for word in other]
    acronyms = [index for index, word in enumerate(english) if word.text[0] < "a" and _is_acronym(word.text)]
    spelled = [_letter_sounds(english[index].folded) for index in acronyms]
    if any(_TAMIL.match(word.text) for word in other):
        rows, spelled = ([_unvoiced(sound.spelling) for sound in sounds] for sounds in (rows, spelled))
    similarity = _similarity(rows + spelled, columns)
    for spelled_out, index in enumerate(acronyms, len(rows)):
        np.maximum(similarity[index], similarity[spelled_out], out=similarity[index])
    similarity = similarity[: len(rows)]
    _credit_compounds(similarity, rows, columns)
    _credit_compounds(similarity.T, columns, rows)
    return similarity


def _credit_compounds(similarity: NDArray[np.float32], wholes: list[Sound], halves: list[Sound]) -> None:
    """Where a word's best match is only half of it, and a neighbour completes it, give both that score."""
    best = zip(wholes, similarity.argmax(1).tolist(), similarity.max(1).tolist(), strict=True)
    for row, (whole, column, score) in enumerate(best):
        if not 0.5 <= score < 0.9 or (length := len(whole[0])) < 6 or length < len(halves[column][0]) + 2:
            continue
        for start in range(max(column - 1, 0), min(column + 1, len(halves) - 1)):
            first, second = halves[start : start + 2]
            joined = likeness(whole, (first[0] + second[0], first[1] + second[1].lstrip("A")))
            if joined >= max(0.8, score + 0.1):
                similarity[row, start : start + 2] = joined


def _similarity(rows: list[Sound], columns: list[Sound]) -> NDArray[np.float32]:
    spelling, skeleton = (
        cdist(row_keys, column_keys, scorer=Indel.normalized_similarity, dtype=np.float32)
        for row_keys, column_keys in zip(zip(*rows, strict=True), zip(*columns, strict=True), strict=True)
    )
    return np.asarray((spelling + skeleton) / 2, dtype=np.float32)


def _is_acronym(word: str) -> bool:
    return len(word) <= _LONGEST_ACRONYM and word.removesuffix("s").isupper()


@remembered
def _letter_sounds(acronym: str) -> Sound:
    return _sound("".join(_LETTER_NAMES.get(letter, letter) for letter in acronym))


@remembered
def _unvoiced(spelling: str) -> Sound:
    return _sound(spelling.translate(_UNVOICED))


def _sound(latin: str) -> Sound:
    # A word of an unknown script stands for itself: empty keys would match one another.
    spelling = _apply(_SHARED_SPELLING, latin) or latin
    return Sound(spelling, _apply(_SKELETON, spelling.translate(_CONFUSED_CONSONANTS)))


def _apply(rules: list[tuple[re.Pattern[str], str]], word: str) -> str:
    for pattern, replacement in rules:
        word = pattern.sub(replacement, word)
    return word
