"""How each letter of a Hindi word is usually typed in Latin letters."""

from jodi.codemix.letters import NASAL, SCHWA, VISARGA, VOWELS, is_consonant

_USUAL = dict(
    entry.split("=")
    for entry in (
        "क=k ख=kh ग=g घ=gh ङ=n च=ch छ=chh ज=j झ=jh ञ=n ट=t ठ=th ड=d ढ=dh ण=n त=t थ=th द=d ध=dh न=n प=p फ=f ब=b "
        "भ=bh म=m य=y र=r ल=l व=v श=sh ष=sh स=s ह=h क़=q ख़=kh ग़=g ज़=z ड़=d ढ़=dh फ़=f अ=a आ=a इ=i ई=i उ=u ऊ=u "
        f"ऋ=ri ए=e ऐ=ai ऑ=o ओ=o औ=au {SCHWA}=a {NASAL}=n {VISARGA}=h"
    ).split()
)
_BEFORE = {("ज", "ञ"): "g", ("च", "छ"): "c", ("च", "च"): "c"} | {(NASAL, labial): "m" for labial in "पबभ"}
_AFTER = {("ज", "ञ"): "y", ("च", "छ"): "h", ("स", "व"): "w", ("श", "व"): "w", ("द", "व"): "w"}
# The ending of bhartiya and rashtriya.
IYA = ["ई", "य", SCHWA]
_LONG = {"आ": "aa", "ई": "ee", "ऊ": "oo"}


def spell_by_rule(letters: list[str]) -> list[str]:
    """A spelling for each letter, which is empty for a silent one."""
    silent = _silent_schwas(letters)
    syllables = sum(letter in VOWELS for letter in letters) - len(silent)
    padded = ["", *letters, ""]
    return [
        "" if place in silent else _spelling(padded[place], letter, padded[place + 2], syllables)
        for place, letter in enumerate(letters)
    ]


def _spelling(before: str, letter: str, after: str, syllables: int) -> str:
    # Typists double a long vowel where it opens a word, or in a closed syllable that is the whole word.
    if letter in _LONG and ((syllables == 1 and after) or (letter == "आ" and not before)):
        return _LONG[letter]
    if letter == "ऋ" and before == "र":
        return "i"
    if letter == "ए" and before in VOWELS:
        return "ye"
    return _BEFORE.get((letter, after)) or _AFTER.get((before, letter)) or _USUAL[letter]


def _silent_schwas(letters: list[str]) -> set[int]:
    """The last one, and, from right to left, each that stands in vowel-consonant-schwa-consonant-vowel."""
    silent: set[int] = set()
    last = len(letters) - 1
    if last > 1 and letters[last] == SCHWA and VOWELS.intersection(letters[:last]):
        ends_in_glide = is_consonant(letters[last - 2]) and letters[last - 1] in "यरव"
        is_spoken = ends_in_glide and letters[last - 2 : last] != ["र", "व"]
        if not is_spoken and letters[last - 2 :] != IYA:
            silent.add(last)
    for place in range(last - 2, 1, -1):
        if (
            letters[place] == SCHWA
            and (
                letters[place - 2] in VOWELS or (letters[place - 2] == NASAL and letters[place - 3] != SCHWA)
            )
            and is_consonant(letters[place + 1])
            and letters[place + 1] != "य"
            and letters[place + 2] in VOWELS
            and place + 2 not in silent
        ):
            silent.add(place)
    return silent
