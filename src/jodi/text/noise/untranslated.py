"""Edits that leave a side in the wrong language."""

import regex

from jodi.text.noise.sentence import Edit, Sentence
from jodi.text.transliteration import SCRIPT_BLOCKS, from_devanagari, spell_in_devanagari, to_devanagari
from jodi.text.words import fold

# The same grammar in Hindi, Marathi and Nepali. "+" joins an ending to the word before it.
_GRAMMAR = """
है आहे छ|हैं आहेत छन्|था होता थियो|थी होती थिइन्|थे होते थिए|और आणि र|नहीं नाही छैन|में +मध्ये +मा|का +चा +को|
की +ची +की|के +च्या +का|को +ला +लाई|से +कडून +बाट|ने +ने +ले|पर +वर +माथि|लिए साठी लागि|यह हे यो|वह तो त्यो|
वे ते उनीहरू|इस या यस|भी सुद्धा पनि|लेकिन पण तर|या किंवा वा|मैं मी म|मुझे मला मलाई|मेरा माझा मेरो|हम आम्ही हामी|
आप तुम्ही तपाईं|क्या काय के|कुछ काही केही|बहुत खूप धेरै|किया केले गर्यो|गया गेला भयो|कहा म्हणाले भने|
करने करण्या गर्न|सकता शकतो सक्छ|अपने आपल्या आफ्नो|उन्होंने त्यांनी उनले|बाद नंतर पछि|तक पर्यंत सम्म
"""
_SIBLINGS = ("hin", "mar", "nep")
_GRAMMAR_ROWS = [dict(zip(_SIBLINGS, row.split(), strict=True)) for row in _GRAMMAR.split("|")]


def copy(edit: Edit) -> str | None:
    """Repeat the other side."""
    return edit.partner.text


def change_language(edit: Edit) -> str | None:
    """Imitate a wrong language on the Indic side, with no text in that language at hand.

    The result has a sibling language's grammar, or another script, or is the English side spelled
    out in the expected script.
    """
    target, rng = edit.target, edit.rng
    if target.is_english:
        return None
    script, code = target.language.script, target.language.code
    if code in _SIBLINGS and rng.random() < 0.7:
        imitation = _imitate(target, rng.choice([other for other in _SIBLINGS if other != code]))
        if imitation is not None:
            return imitation
    other_script = rng.choice([other for other in SCRIPT_BLOCKS if other != script])
    english = spell_in_devanagari(edit.partner.span(0, len(edit.partner.words)))
    if script not in SCRIPT_BLOCKS:
        return target.replace(0, len(target.words), from_devanagari(english, other_script))
    # A name spelled out is a true translation, so the English must have ordinary words.
    if sum(word.text.islower() for word in edit.partner.words) >= 3 and rng.random() < 0.6:
        return target.replace(0, len(target.words), from_devanagari(english, script))
    return from_devanagari(to_devanagari(target.text), other_script)


def _imitate(sentence: Sentence, sibling: str) -> str | None:
    table = {fold(row[sentence.language.code]): row[sibling] for row in _GRAMMAR_ROWS}
    text, changes = sentence.text, 0
    for word in reversed(sentence.words[1:]):
        new = table.get(word.folded)
        if new is not None and fold(new.lstrip("+")) != word.folded:
            before = text[: word.start]
            joined = regex.sub(r"(?<=\w) $", "", before) if new.startswith("+") else before
            text, changes = joined + new.lstrip("+") + text[word.end :], changes + 1
    return text if changes >= max(2, len(sentence.words) // 5) else None
