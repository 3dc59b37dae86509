"""Words that negate a sentence, outright or by their meaning."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

import regex

from jodi.text.memo import for_each_word
from jodi.text.words import Word, folded_set

# The patterns match whole folded words, so they are written without the nukta.
_OUTRIGHT = {
    "eng": r"not|no|never|nor|neither|none|(nothing|nobody)('.+)?|noone|nowhere|cannot|.+n't"
    r"|(do|does|did|is|was|are|were|has|have|could|would|should|ca|wo)nt",
    "hin": r"नह[ीि]ं*|न|ना|मत",
    "mar": r"नाही.*|नव्ह.*|नस[ेतलूणा].*|नये.*|नको.*|नका|न|ना",
    "nep": r".*(छैन|दैन|होइन|थिएन|एन|ेन|दिन)(न्|न|ौं|ौ)?|न|नाइं|नत्र"
    r"|न(गर|हु|भए|भई|रह|सक|दि|लि|पर|लाग|जा|आउ|देख|राख|छु).*",
    "guj": r"નથી|નહીં|નહિ|નહી|નહિં|ન|ના|નહોત.*|નહત.*",
    "pan": r"ਨਹੀਂ|ਨਹੀ|ਨਾ|ਨਾਂਹ|ਨ",
    "ben": r"না|নয|নেই|নাই|নন|নই|নি|.+[যেি]নি",
    "urd": r"نہیں|نہ|نا|مت|نھیں",
}
_IMPLIED = {
    "eng": r"without|unless|until|till|hardly|barely|scarcely|rarely|seldom|few|little|less|only"
    r"|yet|lest|instead|rather|except|despite|regardless|otherwise|nope|non.*|anti.*|zero|free"
    r"|un|un(?!der|it|iv|ion|if|cle|iq).{3,}|i(m[pm]o|n[acdeosv]|ll[ei]|rr).{4,}|dis[alrchoq].{3,}"
    r"|.{3,}less(ly|ness)?|(fail|lack|refus|den[iy]|avoid|prevent|stop|reject|declin|miss|absen"
    r"|ignor|neglect|prohibit|forb[ia]d|refrain|ceas|doubt|exclu|asympto|negativ|wonder).*"
    r"|ban(s|ned)?|off|out|beyond|far|wrong|hate[sd]?|too|against|still|whether",
    "hin": r"बिना|बिन|बगैर|गैर.*|मना|इनकार|इंकार|इन्कार|नकार.*|अभाव|कमी|बजाय|बजाए|शायद|मुश्किल|बंद|नो|नॉट|नॉन"
    r"|.*(रहित|हीन|मुक्त)|ना(काम|बाद|पसंद|मुमकिन|खुश|काफी|कामयाब|मंजूर|बालिग).*|विफल.*|खारिज|वंचित|बच[ेन].*"
    r"|बे(?!ट|च|हतर|हद|स|ल|ब|ड).{3,}|नि[रष]्.+|निरा.+|निः.+|अन(?!ु[^पचम]|्|ेक).{2,}|गलत"
    r"|अ(स[मफंहुत्ा]|स्[वपथ]|वि|प्र|ज्ञ|योग|क्ष|वैध|मान्य|पर्या|नि|दृश|शु|शा|परि|धूर|छूत).*",
    "mar": r".*(शिवाय|विना|रहित|हीन|ऐवजी).*|नकार.*|गैर.*|अभाव.*|टाळ.*|अ(स|श|प|ज्ञ|यश|यो|क्ष|वि|नि|न).+|नि[रष]्.+",
    "nep": r".*(बिना|विना|रहित|हीन|बाहेक).*|गैर.*|अभाव.*|अ(स|ज्ञ|यो|क्ष|वि|नि|न).+|न.{3,}",
    "guj": r"વિના.*|વગર.*|બિન.*|ઇનકાર|નકાર.*|નિષ્ફળ.*|અ(સ|શ|જ્ઞ|જા|યો|ક્ષ|વિ|નિ).+",
    "pan": r"ਬਿਨਾਂ?|ਬਗੈਰ|ਗੈਰ.*|ਇਨਕਾਰ|ਅਸ.+|ਅਣ.+|ਬੇ.{3,}|ਨਾ.{3,}",
    "ben": r"ছাডা.*|বিনা|.*হীন.*|ব্যর্থ.*|অ(স|জ|ক্ষ|বি|নি|প).+",
    "urd": r"بغیر|بنا|بلا|غیر.*|انکار|عدم|بے.*|نا.{3,}|لا.{3,}|قاصر|بجائے|گریز|منع|تردید",
}
_PATTERNS = {
    code: (regex.compile(outright), regex.compile(_IMPLIED[code])) for code, outright in _OUTRIGHT.items()
}
# Next to these a negator negates nothing: "not only", "न केवल", "है ना", "या नहीं".
_IDIOM_AFTER = folded_set("only just matter doubt sooner wonder केवल सिर्फ जाने صرف")
_IDIOM_BEFORE = folded_set("or या वा किंवा یا")
_IDIOMS = {("in", "no", "time"), ("within", "no", "time"), ("but", "not", "least")}
_IDIOM_PAIRS = {("कम", "नहीं"), ("none", "other")}
_PARTICLES = folded_set("न ना ના ન نا نہ ਨਾ")
_IMPERATIVE_ENDINGS = ("ो", "ओ", "ना", "िए", "इए", "िये", "ें", "एं", "िएगा", "कर", "जा")


class Negations(NamedTuple):
    """Indices of the words that negate outright, and of those that may stand in for one."""

    outright: list[int]
    implied: list[int]


def knows_negation(language: str) -> bool:
    """Tell whether negation can be recognised in the language with this code."""
    return language in _PATTERNS


def find_negations(text: str, words: Sequence[Word], language: str) -> Negations:
    """Find the negators among the ``words`` of ``text``."""
    found, strengths = Negations([], []), _strength(language)
    for index, word in enumerate(words):
        if strength := strengths[word.folded]:
            is_outright = strength == "outright" and not _is_idiom(text, words, index)
            (found.outright if is_outright else found.implied).append(index)
    return found


@for_each_word
def _strength(folded: str, language: str) -> Literal["outright", "implied"] | None:
    if language not in _PATTERNS:
        return None
    outright, implied = _PATTERNS[language]
    if outright.fullmatch(folded):
        return "outright"
    return "implied" if implied.fullmatch(folded) else None


def _is_idiom(text: str, words: Sequence[Word], index: int) -> bool:
    word = words[index]
    before = words[index - 1].folded if index else ""
    after = words[index + 1].folded if index + 1 < len(words) else ""
    following = text[word.end : word.end + 12].lstrip()
    if after in _IDIOM_AFTER or before in _IDIOM_BEFORE:
        return True
    if (before, word.folded, after) in _IDIOMS or _IDIOM_PAIRS & {
        (before, word.folded),
        (word.folded, after),
    }:
        return True
    if word.folded == "no":
        return after[:1].isdigit() and following.startswith(".")  # No. 10
    if word.folded.endswith("n't"):  # ..., isn't it?
        return text[: word.start].rstrip().endswith(",") and following.lstrip(
            "abcdefghijklmnopqrstuvwxyzI"
        ).startswith("?")
    if word.folded in ("नहीं", "न") and ("जब", "तक") in pairwise(
        own.folded for own in words[max(index - 10, 0) : index]
    ):
        return True  # "until"
    if word.folded == "मत":  # also a vote or an opinion, but then no imperative is near
        return not (after.endswith(_IMPERATIVE_ENDINGS) or before.endswith(("ो", "ना", "िए")))
    if before == "कि" and not after:  # ... कि नहीं?
        return True
    if word.folded in _PARTICLES:  # "है ना?", "कोई न कोई", "क्यों न"
        return not after or following[:1] in "?,।!" or before == after or before == "क्यों"
    return False
