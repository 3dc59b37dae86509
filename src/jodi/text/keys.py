"""Keys under which two ways of typing one sentence compare equal."""

import re
import unicodedata

import regex
import xxhash

from jodi.text.crawled.damage import is_wrongly_decoded
from jodi.text.crawled.visible import repair
from jodi.text.memo import remembered

_INVISIBLE = regex.compile(r"[\p{Cf}\ufe00-\ufe0f]")
_NATIVE_DIGIT = regex.compile(r"[^\P{Nd}0-9]")
# Vowel signs are marks, so they stay. So does what joins or signs digits: 2.5 is not 25, nor -5 5.
_IGNORED = regex.compile(r"[^\p{L}\p{M}\p{N}\p{Sc}%](?!(?<=\d[.:/-]|(?<!\w)-)\d)")
_SUPERSCRIPTS = re.compile("[²³¹⁰⁴-⁹]+")
_LONE_DASH = "\0"
_DASH_BY_DIGIT = re.compile(r"\0(?=\d)")
_DASH = re.compile("[‐–—−]")
# A point, colon or hyphen counts before a digit (.5, 9:30, -5), a hyphen in O-, and a comma in 1,2.
_MEANINGLESS = re.compile(
    r"""[ "'`‘’“”„«»;…।॥|۔،]|!(?!=)|[.:](?!\d)|,(?!\d(?!\d))"""
    r"|-(?!\d)(?!(?<=[a-z]-)(?<![a-z]{3}-)(?![^\W_]))"
)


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


def duplicate_hash(text: str) -> int:
    """A stricter key than `sentence_hash`, as 64 bits, for telling whether two rows say exactly the same.

    It is blind to letter case, spacing, quotation marks, pauses, stops and whatever `repair` mends. Signs,
    symbols, brackets, placeholders, tags and question marks count.
    """
    mended = repair(text)
    if len(mended) != len(text) and is_wrongly_decoded(text):
        mended = text  # such a row is rejected, and must not take its clean twin with it
    key = "".join(map(_duplicate_key, mended.split()))
    if _LONE_DASH in key:
        key = _DASH_BY_DIGIT.sub("-", key).replace(_LONE_DASH, "")
    return xxhash.xxh3_64_intdigest((key or text).encode("utf-8", "surrogatepass"))


@remembered
def _duplicate_key(chunk: str) -> str:
    if chunk in ("-", "–", "—", "−"):
        return _LONE_DASH
    chunk = normalize(_SUPERSCRIPTS.sub(r"^\g<0>", chunk))  # NFKC alone would make 10² into 102
    key = _MEANINGLESS.sub("", _DASH.sub("-", chunk).casefold())
    return f"{key} " if key[-1:].isdigit() else key  # 6 2 is not 62


def sentence_hash(text: str) -> int:
    """The key as 64 bits. Run folders store these, so a change needs a new run format."""
    return xxhash.xxh3_64_intdigest(sentence_key(text).encode("utf-8", "surrogatepass"))
