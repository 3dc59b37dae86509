"""Words from small closed sets, such as units and weekdays, whose Hindi is certain.

An encoder holds the members of a set to be nearly the same, and a translation that swaps them is wrong.
"""

import re
from collections.abc import Sequence

from jodi.text.memo import remembered
from jodi.text.numbers import Number
from jodi.text.words import Word

# Each member is a pattern for whole folded words, English and then Hindi, so it has no nukta.
_UNITS = [
    "kms?|kilomet(er|re)s?|किलोमीटर|किमी", "met(er|re)s?|मीटर", "cm|centimet(er|re)s?|सेंटीमीटर|सेमी",
    "mm|millimet(er|re)s?|मिलीमीटर|मिमी", "miles?|मील", "feet|foot|ft|फुट|फीट", "inch(es)?|इंच",
    "kgs?|kilos?|kilograms?|किलोग्राम|किग्रा", "grams?|ग्राम", "mg|milligrams?|मिलीग्राम", "tons?|tonnes?|टन",
    "lit(er|re)s?|लीटर", "ml|millilit(er|re)s?|मिलीलीटर", "acres?|एकड", "hectares?|हेक्टेयर",
    r"\$|dollars?|डॉलर|डालर", "₹|rs|rupees?|रुप(या|ये|ए|यों)|रूप(ये|ए)", "€|euros?|यूरो", "£|pounds?|पाउंड|पौंड",
    "seconds|सेकंड|सेकेंड", "minutes?|मिनट(ों)?", "hours?|घंट(ा|े|ों)", "days?|दिन(ों)?",
    "weeks?|सप्ताह(ों)?|हफ्त(ा|े|ों)", "months?|महीन(ा|े|ों)|माह", "years?|साल(ों)?|वर्ष(ों|ीय)?",
]  # fmt: skip
_SETS = [
    ["mondays?|सोमवार", "tuesdays?|मंगलवार", "wednesdays?|बुधवार", "thursdays?|गुरुवार|गुरूवार|बृहस्पतिवार|वीरवार",
     "fridays?|शुक्रवार", "saturdays?|शनिवार", "sundays?|रविवार|इतवार"],
    ["january|jan|जनवरी", "february|feb|फरवरी", "march|मार्च", "april|अप्रैल", "मई", "june|जून", "july|जुलाई",
     "august|aug|अगस्त", "september|sept?|सित(ं|म्)बर", "october|oct|अक्[टत]ूबर", "november|nov|नव(ं|म्)बर",
     "december|dec|दिस(ं|म्)बर"],
    ["north(ern)?|उत्तरी", "south(ern)?|दक्षिणी?", "east(ern)?|पूर्वी|पूरब", "west(ern)?|पश्चिमी?"],
    ["left|बा(एं|ईं|यां|यें|यीं)", "right|दा(एं|ईं|यां|यें|यीं|हिन[ाीे])"],
    ["red|लाल", "blue|नील[ाीे]", "green|हर[ाीे]", "yellow|पील[ाीे]", "black|काल[ाीे]", "white|सफेद|श्वेत|गोर[ाीे]"],
    ["mornings?|सुबह|सवेरे|प्रातः", "evenings?|शाम"],
    ["increas(e[sd]?|ing)|ris(es|ing)|rose|वृद्धि|बढोतरी|इजाफा", "decreas(e[sd]?|ing)|declin(es|ing)|गिरावट"],
    ["guilty|convicted|दोषी", "acquitted|innocent|बरी|निर्दोष|बेगुनाह"],
]  # fmt: skip
# These also mean other things, so they can answer a member but never contradict one.
_ALSO = {
    "may": "मई", "उत्तर": "north", "पूर्व": "east", "fell": "decrease", "fall": "decrease", "drop": "decrease",
    "dropped": "decrease", "decline": "decrease", "declined": "decrease", "rise": "increase", "कमी": "decrease",
}  # fmt: skip
_UNIT_PATTERNS = [re.compile(unit) for unit in _UNITS]
_MEMBER_PATTERNS = [
    (re.compile(member), (group, place))
    for group, members in enumerate(_SETS)
    for place, member in enumerate(members)
]
_ANY_MEMBER = re.compile("|".join(pattern.pattern for pattern, _ in _MEMBER_PATTERNS))
_CLOCK = re.compile(r"(?i)(?::\d\d)? ?([ap])\.?m\b")
_TIMES_OF_DAY = {"सुबह": "a", "सवेरे": "a", "प्रातः": "a", "शाम": "p", "दोपहर": "p"}

Member = tuple[int, int]  # the set, and the place in it


def unit_of(number: Number, text: str, words: Sequence[Word]) -> tuple[object, str] | None:
    """What the number counts, as a key that both languages share, and as typed."""
    first, last = words.index(number.first), words.index(number.last)
    sign = text[: number.first.start].rstrip()[-1:]
    following = words[last + 1] if last + 1 < len(words) else None
    if following and text[number.last.end : following.start].strip(" -"):
        following = None
    before = words[first - 1] if first else None
    if clock := _CLOCK.match(text, number.last.end):
        return clock[1].lower(), clock[0].strip()
    if following and following.folded == "बजे" and before and before.folded in _TIMES_OF_DAY:
        return _TIMES_OF_DAY[before.folded], before.text
    if _unit(sign):
        return _unit(sign), sign
    word = before if before and before.folded == "rs" else following
    return (_unit(word.folded), word.text) if word and _unit(word.folded) else None


def swapped_terms(english: Sequence[Word], hindi: Sequence[Word]) -> tuple[int, int] | None:
    """The places of two members of one set, where neither side has the other's."""
    own = [(index, member) for index, word in enumerate(english) if (member := _member(word.folded))]
    if not own:
        return None
    theirs = [(index, member) for index, word in enumerate(hindi) if (member := _member(word.folded))]
    said = [{_member(_ALSO.get(word.folded, word.folded)) for word in side} for side in (english, hindi)]
    for index, member in own:
        for other_index, other in theirs:
            if member[0] == other[0] and member not in said[1] and other not in said[0]:
                return index, other_index
    return None


@remembered
def _unit(folded: str) -> int:
    """From 1, or 0 for a word that is no unit."""
    return next((place for place, pattern in enumerate(_UNIT_PATTERNS, 1) if pattern.fullmatch(folded)), 0)


@remembered
def _member(folded: str) -> Member | None:
    if not _ANY_MEMBER.fullmatch(folded):
        return None
    return next((member for pattern, member in _MEMBER_PATTERNS if pattern.fullmatch(folded)), None)
