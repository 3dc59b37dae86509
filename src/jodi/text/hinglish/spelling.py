"""Respell romanised Hindi as different typists would: it has no fixed spelling (nahi, nahin, nhi, nahiii)."""

import re
from collections.abc import Iterator
from random import Random

from jodi.text.hinglish.spelling_model import LONGEST_WORD, find_hindi, fitted
from jodi.text.hinglish.spelling_words import DISTINCT, VARIANTS
from jodi.text.memo import remembered

# Some Hindi words go unrecognised or have no safe variant, so this changes about half of them.
_CHANGE_RATE = 0.65
_STRETCH_RATE = 0.04
_CHUNK = re.compile(r"\S+")
# A single word between punctuation or emoji. A digit, @, #, slash or inner dot means it is something else.
_PLAIN_WORD = re.compile(r"[^\w@#/\\&=<$]*+([A-Za-z]++)(?![\u0300-\u036f])[^\w@/\\=>]*+")
_CONSONANT = "[b-df-hj-np-tv-z]"
# What to find, what to write instead, and how often typists do so in comparison with the other rules.
_RULES = [
    (re.compile(pattern), replacement, weight)
    for pattern, replacement, weight in (
        ("aa", "a", 10),
        (f"(?<={_CONSONANT})a(?={_CONSONANT}h?(?:[aeio]?|[nt][aei])$)", "aa", 2),
        (f"(?<={_CONSONANT})a$", "aa", 1),
        ("ee", "i", 10),
        (f"(?<={_CONSONANT})i(?={_CONSONANT}?$)", "ee", 1),
        ("oo", "u", 10),
        (f"(?<={_CONSONANT})u(?={_CONSONANT}h?[aei]?$)", "oo", 1),
        (f"(?<!a)ai(?={_CONSONANT})", "e", 4),
        (f"(?<!a)au(?={_CONSONANT})", "o", 4),
        (f"(?<={_CONSONANT})e$", "ey", 1),
        ("(?<=[ai])y(?=e)|(?<=i)y(?=[ao])|(?<=a)y(?=i)", "", 4),
        ("(?<=[ai])(?=e(?:g[aei]|nge)?$)", "y", 4),
        ("v", "w", 6),
        ("w(?=[aeiou])", "v", 6),
        ("z", "j", 6),
        ("(?<=[aeiou])j(?=[aeiou])", "z", 0.5),
        ("ph", "f", 8),
        ("(?<!f)f(?!f)", "ph", 2),
        ("q", "k", 8),
        # The short vowel goes only where another vowel is left to carry the word.
        (f"(?<={_CONSONANT})a(?={_CONSONANT}{{1,2}}[aeiou])", "", 2),
        (f"(?<=[aeiou]{_CONSONANT})a(?={_CONSONANT}$)", "", 2),
        ("(?<=..[^aeiou][eo])n$|(?<=.iya)n$|(?<=.ei)n$|(?<=.[ao][eo])n$", "", 6),
        ("(?<=..[^aeiou])ein$", "e", 4),
        ("(?<=[aeiou][bdgjkt])h|(?<=ch)h", "", 2),
        ("(?<=^[bdgjk])h(?=[aeiou]..)", "", 0.7),
        ("(?<=[aeiou])c(?=ch)", "", 4),
        ("(?<=s)h", "", 1),
        (r"([klmnpst])(?=\1)", "", 2),
        (r"(.)\1\1+$", r"\1", 10),
    )
]


def rule_variants(word: str) -> Iterator[tuple[str, float]]:
    """Yield what each rule makes of a lower-case word, at one place at a time, with the rule's weight."""
    for pattern, replacement, weight in _RULES:
        for match in pattern.finditer(word):
            yield word[: match.start()] + match.expand(replacement) + word[match.end() :], weight


def _is_another_word(variant: str, word: str) -> bool:
    if variant in VARIANTS:
        # A listed word's variants are listed with it, so a rule may reach it only by undoing a stretch.
        return re.fullmatch(f"{variant}{variant[-1]}{{2,}}", word) is None
    return variant in DISTINCT or word not in fitted().taken.get(variant, [word])


@remembered
def _weighted_variants(word: str) -> dict[str, float]:
    if word in VARIANTS:
        return {variant: 1 / rank**2 for rank, variant in enumerate(VARIANTS[word], 2)}
    return {
        variant: weight
        for variant, weight in rule_variants(word)
        if len(variant) > 1 and not _is_another_word(variant, word)
    }


def _respell_word(word: str, random: Random) -> str:
    lower = word.lower()
    variants = _weighted_variants(lower)
    if random.random() < _STRETCH_RATE:
        # Three of a letter, since two can spell another word.
        variant = lower + lower[-1] * 2
    elif variants:
        variant = random.choices(list(variants), list(variants.values()))[0]
    else:
        return word
    if word.islower():
        return variant
    styled = variant.capitalize() if word.istitle() else variant.upper()
    # A lone capital would not show which of the two styles the word had.
    return styled if len(styled) > 1 else word


def _is_editable(word: str) -> bool:
    """Mixed capitals mark a brand or an account, and a lone capital an initial."""
    return word.islower() or (len(word) > 1 and (word.istitle() or word.isupper()))


def respell(text: str, random: Random) -> str:
    """Respell about half of the romanised Hindi words, and keep everything else as it is."""
    spans = [
        match.span(1)
        for chunk in _CHUNK.finditer(text)
        if (match := _PLAIN_WORD.fullmatch(text, *chunk.span())) and len(match[1]) <= LONGEST_WORD
    ]
    words = [text[start:end] for start, end in spans]
    pieces, copied = [], 0
    for (start, end), word, is_hindi in zip(spans, words, find_hindi(words), strict=True):
        if is_hindi and _is_editable(word) and random.random() < _CHANGE_RATE:
            pieces += [text[copied:start], _respell_word(word, random)]
            copied = end
    return "".join(pieces) + text[copied:]
