"""A Devanagari word as the letters that are spoken, with each consonant's unwritten vowel among them."""

import unicodedata

import regex

# The vowel that a bare consonant carries. Every other vowel is its full letter, also where a sign was written.
SCHWA = "ə"
NASAL = "ं"
VISARGA = "ः"
NUKTA = "\u093c"
VOWELS = frozenset("अआइईउऊऋएऐऑओऔ" + SCHWA)

_VIRAMA = "्"
_SIGNS = dict(zip("ािीुूृेैॉोौ", "आइईउऊऋएऐऑओऔ", strict=True))
# Letters that Hindi seldom uses, or that stand for another one.
_PLAINER = str.maketrans(
    dict(zip("ँऀऄऍऎऒॅॆॊॄॕॎॏऺऻॖॗॠॲॳॴॵॶॷळॸॹॺॻॼॾॿ", "ंंअएएओेेोृेेौेोुूऋएएओऔउऊलडजयगजडब", strict=True))
    | {"ॐ": "ओम", "ऌ": "लि", "ॡ": "ली", "ॢ": "्लि", "ॣ": "्ली"}
)
# Old keyboards build these vowels from two keys.
_TYPED_IN_PARTS = (("ाे", "ो"), ("ाै", "ौ"), ("अा", "आ"), ("अो", "ओ"), ("अौ", "औ"), ("आे", "ओ"), ("एे", "ऐ"))
_UNSPOKEN = regex.compile(r"[^\u0902-\u0939\u093c\u093e-\u094d]")
_LATE_NUKTA = regex.compile(r"([\u093e-\u094d])\u093c")
_STRAY_NUKTA = regex.compile(r"(?<![कखगजडढफ])\u093c")
_EARLY_NASAL = regex.compile(r"ं([ा-ौ])")
_REPEATED_MARK = regex.compile(r"(\p{M})\1+")
_LETTER = regex.compile(r"([क-ह]़?)([ा-्]?)|(.)")


def standard_form(word: str) -> str:
    """One way of typing each letter: a separate nukta, one nasal sign, and no joiners or accents."""
    word = unicodedata.normalize("NFD", word).translate(_PLAINER)
    word = _STRAY_NUKTA.sub("", _LATE_NUKTA.sub(rf"{NUKTA}\1", _UNSPOKEN.sub("", word)))
    word = _EARLY_NASAL.sub(rf"\1{NASAL}", word)
    for parts, whole in _TYPED_IN_PARTS:
        word = word.replace(parts, whole)
    return _REPEATED_MARK.sub(r"\1", word)


def letters_of(word: str) -> list[str]:
    """`word` is in its standard form."""
    letters = []
    for consonant, sign, other in _LETTER.findall(word):
        if consonant:
            letters += [consonant] if sign == _VIRAMA else [consonant, _SIGNS.get(sign, SCHWA)]
        elif other not in (_VIRAMA, NUKTA):
            letters.append(_SIGNS.get(other, other))
    return letters


def is_consonant(letter: str) -> bool:
    return "क" <= letter[:1] <= "ह"
