"""Which language a sentence or a corpus is in, from its script, small words and word endings."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import regex

from jodi.languages import ENGLISH, LANGUAGES, Language
from jodi.text.function_words import FUNCTION_WORDS, LATIN_RIVALS
from jodi.text.memo import for_each_word
from jodi.text.scripts import dominant_script
from jodi.text.words import Word, folded_set, split_words

_WEAK_CLUE = 0.4  # for endings that names have too
_ENDINGS = (
    ("Marathi", r".*ळ.*|.+(च्या|ण्या.*|ांना|ांनी|ांच[ाीे]|साठी|मध्ये|मधील|कडून|कडे|ातील|लेल.*|ल्या.*)", 1.0),
    ("Marathi", r".+(तात|पासून|बद्दल|पेक्षा|सोबत|णार.*|ायच.*|ायला|ामुळे|पर्यंत)", 1.0),
    ("Nepali", r".+(हर[ूु].*|लाई|बाट|एको|एका|न्छ|र्छ|क्छ|दछ|छन्|छिन्|छौं|ेछ|छु|दैन.*|होस्|भन्दा|नुपर्.*|्नु)", 1.0),
    ("Hindi", r".+(ों|ेंगे|ेगा|ेगी|ंगा|ंगी|ियां|ाएं|ायें|िए|ें)", 0.75),
    ("Marathi", r".{2,}(च[ीेा]|ावर|ाने|ात|ून|णे)", _WEAK_CLUE),
    ("Nepali", r".{3,}(को|ेका|मा|ले|संग)", _WEAK_CLUE),
    ("Sanskrit", r".{2,}(स्य|ानाम्|ेषु|म्|न्ति|ाः)", _WEAK_CLUE),
    ("Assamese", r".*[ৰৱ].*", 1.0),
    ("Bengali", r".*র.*", 1.0),
)
_ENDING_PATTERNS = [(name, regex.compile(pattern), weight) for name, pattern, weight in _ENDINGS]
# Ordinary Hindi words that another language uses for grammar, or that end as its words do.
_ALSO_HINDI = folded_set(
    "व हे हा आ आता आला ले लाई सा तर मा मे छ केला गरी ते मी बा बानी छल मम मामले पहले वाले सिनेमा हमले "
    "जुलाई भलाई सिलाई मलाई सप्लाई आपको उनको इसको उसको हमको तुमको सबको किसको मुझको सीमा बीमा पिछले अगले "
    "निकले बदले अकेले फैसले रहस्य सदस्य जाने आने खाने लाने पाने गाने बनाने लगाने पुराने बचाने बताने पावर टावर "
    "कल्याण अर्थात् तात"
)
_NAMES = {language.code: language.name for language in LANGUAGES} | {"bho": "Bhojpuri"}
_MARKERS = {_NAMES[code]: words for code, words in FUNCTION_WORDS.items()} | LATIN_RIVALS
_NEIGHBOURS = {
    "Latin": ("English", *LATIN_RIVALS),
    "Devanagari": ("Hindi", "Marathi", "Nepali", "Sanskrit", "Maithili", "Bhojpuri"),
    "Bengali": ("Bengali", "Assamese"),
}
_DECISIVE_LEAD = 1.5
_DECISIVE_LEAD_OVER_ENGLISH = 3


def detect_language(texts: Sequence[str]) -> Language | None:
    """Return the language that most of ``texts`` are in, or None if it is not one Jodi knows."""
    scripts = [dominant_script(text) for text in texts]
    counts = Counter(script for script in scripts if script is not None)
    if not counts:
        return None
    script = counts.most_common(1)[0][0]
    usual = first_language_of(script)
    votes = Counter(
        rival_language(split_words(text), usual) or usual.name
        for text, text_script in zip(texts, scripts, strict=True)
        if text_script == script
    )
    winner = votes.most_common(1)[0][0]
    return next((language for language in LANGUAGES if language.name == winner), None)


def first_language_of(script: str) -> Language:
    """Return the most widely written language of a script."""
    return next(language for language in LANGUAGES if language.script == script)


def rival_language(words: Sequence[Word], expected: Language) -> str | None:
    """Name the language of the same script that ``words`` are in, if it is not the expected one."""
    neighbours = _NEIGHBOURS.get(expected.script, ())
    if expected.name not in neighbours:
        return None
    weights, clue_of = _rival_weight(expected.script, expected.name), _clue(expected.script)
    if sum([weights[word.folded] for word in words]) < (
        _DECISIVE_LEAD_OVER_ENGLISH if expected == ENGLISH else 1
    ):
        return None
    # Capitals mark names and titles (Los Angeles, Le Monde), which are the same in any language.
    clues = [
        clue
        for word in words
        if not word.text[0].isupper() or word.folded in FUNCTION_WORDS["eng"]
        if (clue := clue_of[word.folded]) is not None
    ]
    support: dict[str, float] = {}
    for clue in clues:
        for name in () if expected.name in clue.languages else clue.languages:
            support[name] = support.get(name, 0.0) + clue.weight
    if not support:
        return None
    rival = max(support, key=support.__getitem__)
    against = sum(
        clue.weight for clue in clues if expected.name in clue.languages and rival not in clue.languages
    )
    if expected == ENGLISH:
        return rival if support[rival] - against >= _DECISIVE_LEAD_OVER_ENGLISH else None
    return rival if support[rival] - against >= (_DECISIVE_LEAD if against else 1) else None


class _Clue(NamedTuple):
    languages: tuple[str, ...]
    weight: float


@for_each_word
def _rival_weight(folded: str, script: str, expected: str) -> float:
    clue = _clue(script)[folded]
    return clue.weight if clue is not None and expected not in clue.languages else 0


@for_each_word
def _clue(folded: str, script: str) -> _Clue | None:
    neighbours = _NEIGHBOURS[script]
    if listed := tuple(name for name in neighbours if folded in _MARKERS[name]):
        return _Clue(listed, _WEAK_CLUE if folded in _ALSO_HINDI else 1.0)
    if folded.isascii() or folded in _ALSO_HINDI:
        return None
    for name, pattern, weight in _ENDING_PATTERNS:
        if name in neighbours and pattern.fullmatch(folded):
            return _Clue((name,), weight)
    return None
