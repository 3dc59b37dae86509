"""Keys under which two ways of typing one sentence compare equal."""

import unicodedata
from functools import lru_cache

import regex
import xxhash

_INVISIBLE = regex.compile(r"[\p{Cf}\ufe00-\ufe0f]")
_NATIVE_DIGIT = regex.compile(r"[^\P{Nd}0-9]")
# Vowel signs are marks, so they stay. So does what joins or signs digits: 2.5 is not 25, nor -5 5.
_IGNORED = regex.compile(r"(?!(?<=\d)[.:/-]\d|(?<!\w)-\d)[^\p{L}\p{M}\p{N}\p{Sc}%]")
_QUOTES = regex.compile(r"[\p{Quotation_Mark}`]")
_DASHES = str.maketrans("‐–—", "---")


def normalize(text: str) -> str:
    """One spelling for each nukta letter and digit, no joiners, and single spaces."""
    text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text))
    return " ".join(_NATIVE_DIGIT.sub(lambda digit: str(unicodedata.decimal(digit[0], 0)), text).split())


@lru_cache(maxsize=1 << 17)
def word_key(word: str) -> str:
    """The word in lower case, with one way of typing each letter. Vowel signs and the nukta stay."""
    return normalize(word).lower().replace("’", "'")


def sentence_key(text: str) -> str:
    """The sentence without its letter case, punctuation and spacing."""
    normal = normalize(text).casefold()
    return _IGNORED.sub("", normal) or normal


def wording_hash(text: str) -> int:
    """Blind only to letter case, quotation marks, spacing and a final full stop. A question is not a statement."""
    words = _QUOTES.sub("", normalize(text).casefold()).replace(" ", "").removesuffix(".")
    return xxhash.xxh3_64_intdigest(words.translate(_DASHES).encode("utf-8", "surrogatepass"))


def sentence_hash(text: str) -> int:
    """The key as 64 bits. Run folders store these, so a change needs a new run format."""
    return xxhash.xxh3_64_intdigest(sentence_key(text).encode("utf-8", "surrogatepass"))
