"""Which language a sentence or a corpus is in, from its script, small words and word endings."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import regex

from jodi.text.function_words import FUNCTION_WORDS, LATIN_RIVALS
from jodi.text.languages import ENGLISH, LANGUAGES, Language
from jodi.text.scripts import dominant_script
from jodi.text.words import WORD_CACHE_SIZE, Word, folded_set, split_words

_ENDINGS = {
    "Hindi": r".+(ों|ेंगे|ेगा|ेगी|ंगा|ंगी|ियां|ाएं|ायें|िए|ें)",
    "Marathi": r".*ळ.*|.+(च्या|ण्या.*|ांना|ांनी|ांच[ाीे]|ाच[ीे]|साठी|मध्ये|मधील|कडून|कडे|ातील|ावर|लेल.*|ल्या.*|तात"
    r"|पासून|बद्दल|पेक्षा|सोबत|णार.*|ण्यात|ायच.*|ायला|ाने|ामुळे)",
    "Nepali": r".+(हर[ूु].*|लाई|बाट|ेको|एको|एका|ेका|न्छ|्छ|दछ|छन्|छिन्|छौं|ेछ|छु|दैन.*|होस्|सँग|संग|भन्दा|नुपर्.*|्नु)"
    r"|.{3,}(को|ामा|ीमा|मा|ले)",
    "Sanskrit": r".{2,}(स्य|ानाम्|ेषु|म्|न्ति|ाः)",
    "Assamese": r".*[ৰৱ].*",
    "Bengali": r".*র.*",
}
_ENDING_PATTERNS = {name: regex.compile(pattern) for name, pattern in _ENDINGS.items()}
# Ordinary Hindi words that another language uses for grammar, or that end as its words do.
_ALSO_HINDI = folded_set(
    "व हे हा आ आता आला ले लाई सा तर मा मे छ केला गरी ते मी बा बानी छल मम मामले पहले वाले सिनेमा हमले "
    "जुलाई भलाई सिलाई मलाई सप्लाई आपको उनको इसको उसको हमको तुमको सबको किसको मुझको सीमा बीमा पिछले अगले "
    "निकले बदले अकेले फैसले रहस्य सदस्य जाने आने खाने लाने पाने गाने बनाने लगाने पुराने बचाने बताने पावर टावर"
)
_NAMES = {language.code: language.name for language in LANGUAGES} | {"bho": "Bhojpuri"}
_MARKERS = {_NAMES[code]: words for code, words in FUNCTION_WORDS.items()} | LATIN_RIVALS
_NEIGHBOURS = {
    "Latin": ("English", *LATIN_RIVALS),
    "Devanagari": ("Hindi", "Marathi", "Nepali", "Sanskrit", "Maithili", "Bhojpuri"),
    "Bengali": ("Bengali", "Assamese"),
}
_ENDING_WEIGHT = 0.75  # names end in anything, so an ending says less than a whole word
_DECISIVE_LEAD = 1.5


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
    evidence = dict.fromkeys(neighbours, 0.0)
    for word in words:
        # Capitals mark names and titles (Los Angeles, Le Monde), which are the same in any language.
        if not word.text[0].isupper() or word.folded in FUNCTION_WORDS["eng"]:
            for name, weight in _evidence(word.folded, expected.script):
                evidence[name] += weight
    rival = max(evidence, key=evidence.__getitem__)
    lead = evidence[rival] - evidence[expected.name]
    unopposed = expected != ENGLISH and not evidence[expected.name] and lead >= 1
    return rival if lead >= _DECISIVE_LEAD + (expected == ENGLISH) or unopposed else None


@lru_cache(maxsize=WORD_CACHE_SIZE)
def _evidence(folded: str, script: str) -> tuple[tuple[str, float], ...]:
    neighbours = _NEIGHBOURS[script]
    listed = [name for name in neighbours if folded in _MARKERS[name]]
    if listed:
        also_hindi = ["Hindi"] if folded in _ALSO_HINDI and "Hindi" not in listed else []
        return tuple((name, 1.0) for name in listed + also_hindi)
    if folded in _ALSO_HINDI:
        return ()
    return tuple(
        (name, _ENDING_WEIGHT)
        for name in neighbours
        if name in _ENDING_PATTERNS and _ENDING_PATTERNS[name].fullmatch(folded)
    )
