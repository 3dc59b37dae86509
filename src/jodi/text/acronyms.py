"""Acronyms, in Latin capitals or spelled letter by letter in an Indic script."""

import re

from jodi.text.memo import remembered
from jodi.text.transliteration import rough_latin
from jodi.text.words import fold

_ACRONYM = re.compile(r"[A-Z](?<![A-Za-z][A-Z])[A-Z]{2,3}(?![A-Za-z])")
# The letters' names as `rough_latin` gives them, longest first.
_LETTERS = {
    "dablyu": "W", "eksa": "X", "kyu": "Q", "ech": "H", "eks": "X", "vai": "Y", "jed": "Z", "ai": "I", "ar": "R",
    "bi": "B", "di": "D", "ef": "F", "el": "L", "em": "M", "en": "N", "es": "S", "je": "J", "ji": "G", "ke": "K",
    "pi": "P", "si": "C", "ti": "T", "vi": "V", "yu": "U", "e": "A", "i": "E", "o": "O",
}  # fmt: skip
_NAME = re.compile(f"({'|'.join(_LETTERS)})(?:(?<![aeiou])a(?![ir]|$))?")
# Some scripts write these alike.
_ALIKE = str.maketrans("PVDJZAI", "BBTGGEE")


def find_acronyms(text: str) -> set[str]:
    """Return the words of three or four capitals."""
    return set(_ACRONYM.findall(text))


@remembered
def spelled_acronym(word: str) -> str | None:
    """Return the acronym that a word is or spells out: "SBI" for एसबीआई."""
    word = word.lstrip()
    if word.isascii() or len(word) > 20:
        return word if _ACRONYM.fullmatch(word) else None
    latin = rough_latin(fold(word)).replace("aai", "ai").replace("aar", "ar")
    names = _NAME.findall(latin)
    return "".join(map(_LETTERS.__getitem__, names)) if len(names) > 2 and not _NAME.sub("", latin) else None


def differences(first: str, second: str) -> int:
    """Count the letters in which two acronyms differ, or all of them if their lengths do."""
    if len(first) != len(second):
        return max(len(first), len(second))
    return sum(map(str.__ne__, first.translate(_ALIKE), second.translate(_ALIKE)))
