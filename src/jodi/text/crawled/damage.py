"""Damage that cannot be mended: what PDFs, OCR, legacy fonts and wrong decoding leave of a text."""

import re
import unicodedata
from typing import NamedTuple

_BRAHMIC = "".join(map(chr, [*range(0x900, 0xE00), *range(0xABC0, 0xABEE)]))


def _named(pattern: str) -> str:
    """The characters of the Indic scripts whose Unicode names match."""
    matches = re.compile(pattern).search
    return "".join(character for character in _BRAHMIC if matches(unicodedata.name(character, "")))


_LETTERS = _named(" LETTER ")
_VOWELS = _named(" LETTER (A|AA|I|II|U|UU|E|EE|AI|O|OO|AU)$")
_CONSONANTS = "".join(letter for letter in _LETTERS if letter not in _VOWELS)
_NUKTAS = _named("NUKTA")
_SIGNS = _named("VOWEL SIGN")
_VIRAMAS = _named("VIRAMA|AL-LAKUNA")
_NASALS = _named("ANUSVARA|CANDRABINDU|BINDI|TIPPI")
# These are drawn to the left of their consonant, and text taken from a PDF often has them there.
_LEFT_SIGNS = _named(
    "(DEVANAGARI|GURMUKHI|GUJARATI|BENGALI) VOWEL SIGN I$|(BENGALI|ORIYA|TAMIL|MALAYALAM) VOWEL SIGN (E|EE|AI)$"
)
# A typist may put the others after the nasal, and see no difference.
_RIGHT_SIGNS = _named("VOWEL SIGN (AA|II)$")
_SHORT_I = _named("(DEVANAGARI|GURMUKHI|GUJARATI|BENGALI) VOWEL SIGN I$")
_FONT_GLYPHS = "\xa1-\xaa\xc0-\xd6\xd8-\xf6\xf8-\u02b8\u0363-\u036f"

_LOST = re.compile(
    r"[\ufffd\ue000-\uf8ff(?àâ](?:(?<=\ufffd)|(?<=\()cid:\d+\)|(?<=\?)\?\? \?\?|(?<=à)[¤-·]|(?<=â)€"
    r"|(?<=[\w\u0900-\u0dff][\ue000-\uf8ff]))"  # apart from a word, a private-use character is a font's bullet
)
_WRONGLY_DECODED = re.compile("à[¤-·][^ ]?à[¤-·]|(?:[Ø-Û][^\x00-\x7f]){3}|á±[^ ]á±|ê¯[^ ]ê¯")
_MISPLACED = re.compile(
    f"(?P<orphan>(?<![^ ])[{_SIGNS}{_VIRAMAS}]|(?<=[{_NASALS}])[{_RIGHT_SIGNS}])"
    f"|(?P<moved>(?<=[{_SIGNS}{_VOWELS}{_NASALS}])[{_LEFT_SIGNS}](?=[{_CONSONANTS}]))"
    # These count only if they come often: a sign after a symbol, a doubled sign, a short i that has slid on to the
    # next syllable's sign, and a font's own glyph.
    f"|(?<![\u0900-\u0dff\uabc0-\uabff\u200c\u200d])[{_SIGNS}{_VIRAMAS}]|(?P<sign>[{_SIGNS}])(?P=sign)"
    f"|[{_SHORT_I}][{_SIGNS}]|[{_LETTERS}{_SIGNS}][{_FONT_GLYPHS}]|[{_FONT_GLYPHS}][{_LETTERS}]"
)
# One quick search that clean text fails: a sign that follows no consonant, or a font's own glyph.
_MAY_BE_MISPLACED = re.compile(
    f"[{_SIGNS}{_VIRAMAS}{_FONT_GLYPHS}](?<![{_CONSONANTS}{_NUKTAS}][{_SIGNS}{_VIRAMAS}])"
)
_ANY_SIGN = re.compile(f"[{_SIGNS}{_VIRAMAS}]")
_BARE_WORD = re.compile(f"(?<![^ ])[{_CONSONANTS}][{_LETTERS}]*+")
_LATIN_CHUNK = re.compile(r"(?<!\S)[!-~\xa1-\u017f\u2018-\u2122]++(?!\S)")
_UNPRONOUNCEABLE = re.compile(
    r"^[b-df-hj-np-tv-xz]{4}|[a-z][A-Z](?![a-z]{4})|^kk"
    r"|[a-zA-Z][;\[\]{}|~^`+][a-zA-Z]|^[,;\[{][a-z]|[\xa1-\xaa\xac\xae\xaf\xb6\xbc-\xbf][A-Za-z\xc0-\xff]|[\xc0-\xde]{2}"
)
# SARS-CoV-2, MyGov
_CODE_NAME = re.compile(r"[A-Z]{3}|[0-9]|^(?:[A-Z](?=[a-z]{0,3}[aeiouy])[a-z]++){2,}\W*$")
_JUNK = re.compile(r"(.)\1\1\1\1\1(?<=[^\W\d_])")  # written out, as that is four times as quick
_STRETCHED = re.compile(r"([^\s\d.])\1\1")
_BARE_WORDS = 8  # a primer's line may have a few words without a vowel sign, but no sentence has this many
_DAMAGED_SHARE = 0.12  # of the words
_MOVED_SHARE = 0.2  # of the left-hand signs: most that move land on another consonant, and look right


class Damage(NamedTuple):
    """What is wrong, and a damaged word."""

    kind: str
    word: str


def is_wrongly_decoded(text: str) -> bool:
    """Tell whether Indic text was saved as UTF-8 and read as a Western encoding."""
    return not text.isascii() and _WRONGLY_DECODED.search(text) is not None


def find_lost_characters(text: str) -> Damage | None:
    lost = _LOST.search(text)
    return lost and Damage("lost characters", _word_at(text, lost.start()))


def find_misplaced_signs(text: str) -> Damage | None:
    """Vowel signs and viramas away from their consonants. One doubled sign in a sentence is a typist's slip."""
    if not _MAY_BE_MISPLACED.search(text):
        return None
    found = list(_MISPLACED.finditer(text))
    moved = sum(1 for match in found if match["moved"])
    is_reordered = moved and moved >= _MOVED_SHARE * sum(map(text.count, _LEFT_SIGNS))
    is_orphaned = any(match["orphan"] for match in found)
    if not (is_reordered or is_orphaned or len(found) >= max(2, _DAMAGED_SHARE * (text.count(" ") + 1))):
        return None
    return Damage("broken letters", _word_at(text, found[0].end() - 1))


def find_lost_signs(text: str) -> Damage | None:
    """A cleaner that keeps only letters, as `\\w` does in many programs, strips every vowel sign."""
    words = [] if _ANY_SIGN.search(text) else _BARE_WORD.findall(text)
    is_alphabet = all(len(word) == 1 for word in words) and words == sorted(words)
    return (
        Damage("lost vowel signs", " ".join(words[:4]))
        if len(words) >= _BARE_WORDS and not is_alphabet
        else None
    )


def find_legacy_font(text: str, english: str) -> Damage | None:
    """Text typed in a font that draws Indic letters for Latin ones, such as Kruti Dev: `ljdkj us [kksyk gSA`."""
    english = english.lower()
    chunks = [
        chunk for chunk in _LATIN_CHUNK.findall(text)[:50] if len(chunk) > 2 and not _is_from(chunk, english)
    ]
    odd = [
        chunk for chunk in chunks if _UNPRONOUNCEABLE.search(chunk[:40]) and not _CODE_NAME.search(chunk[:40])
    ]
    is_legacy = len(odd) >= max(2, 0.3 * len(chunks)) and max(map(len, odd)) > 3
    return Damage("legacy font", odd[0]) if is_legacy else None


def _is_from(chunk: str, english: str) -> bool:
    return (
        all(letters in english for letters in re.findall("[a-z]{2,}", chunk[:40].lower())) and chunk.isascii()
    )


def find_junk(text: str, other: str) -> Damage | None:
    """A key held down. "Noooooo" is a word, and so is "Zzzzzz" within a sentence."""
    junk = _JUNK.search(text)
    if junk is None:
        return None
    word = _word_at(text, junk.start())
    is_one_letter = len({letter for letter in word.lower() if letter.isalpha()}) == 1
    is_sound = " " in text and (junk[1] in "hmrsz" or _STRETCHED.search(other))
    return Damage("junk", word) if (is_one_letter and not is_sound) or junk[1] * 20 in text else None


def _word_at(text: str, index: int) -> str:
    return text[text.rfind(" ", 0, index) + 1 :].partition(" ")[0]
