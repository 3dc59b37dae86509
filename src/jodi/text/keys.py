"""Keys under which two ways of typing one sentence compare equal."""

import unicodedata

import regex
import xxhash

from jodi.text.memo import remembered

_INVISIBLE = regex.compile(r"[\p{Cf}\ufe00-\ufe0f]")
_NATIVE_DIGIT = regex.compile(r"[^\P{Nd}0-9]")
# Vowel signs are marks, so they stay. So does what joins or signs digits: 2.5 is not 25, nor -5 5.
_IGNORED = regex.compile(r"[^\p{L}\p{M}\p{N}\p{Sc}%](?!(?<=\d[.:/-]|(?<!\w)-)\d)")
_QUOTES = regex.compile(r"(?!(?<=\p{L})['’]\p{L})[\p{Quotation_Mark}`]")
_LOOSE_SPACE = regex.compile(r"(?<!\w) | (?= *(?:[^\w ]|$))")
_TYPED_ALIKE = str.maketrans("‐–—’", "---'")


def normalize(text: str) -> str:
    """One spelling for each nukta letter and digit, no joiners, and single spaces."""
    if text.isascii():
        return " ".join(text.split())
    text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text))
    return " ".join(_NATIVE_DIGIT.sub(lambda digit: str(unicodedata.decimal(digit[0], 0)), text).split())


@remembered
def word_key(word: str) -> str:
    """The word in lower case, with one way of typing each letter. Vowel signs and the nukta stay."""
    return normalize(word).lower().replace("’", "'")


def sentence_key(text: str) -> str:
    """The sentence without its letter case, punctuation and spacing."""
    normal = normalize(text).casefold()
    return _IGNORED.sub("", normal) or normal


def wording_hash(text: str) -> int:
    """Blind only to letter case, quotation marks, spaces by punctuation and a final full stop."""
    words = _LOOSE_SPACE.sub("", _QUOTES.sub("", normalize(text).casefold())).removesuffix(".")
    return xxhash.xxh3_64_intdigest(words.translate(_TYPED_ALIKE).encode("utf-8", "surrogatepass"))


def sentence_hash(text: str) -> int:
    """The key as 64 bits. Run folders store these, so a change needs a new run format."""
    return xxhash.xxh3_64_intdigest(sentence_key(text).encode("utf-8", "surrogatepass"))
