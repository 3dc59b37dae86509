"""Conversions between scripts: among the Indic ones, and to and from rough Latin spellings."""

import unicodedata
from functools import cache

import regex

from jodi.text.memo import remembered

# These blocks share one layout, so a letter keeps its offset from script to script.
SCRIPT_BLOCKS = {
    "Devanagari": 0x0900,
    "Bengali": 0x0980,
    "Gurmukhi": 0x0A00,
    "Gujarati": 0x0A80,
    "Oriya": 0x0B00,
    "Tamil": 0x0B80,
    "Telugu": 0x0C00,
    "Kannada": 0x0C80,
    "Malayalam": 0x0D00,
}
_DANDAS = (0x64, 0x65)


def _table(entries: str) -> dict[str, str]:
    return dict(entry.split("=") for entry in entries.split())


def _rules(*rules: tuple[str, str]) -> list[tuple[regex.Pattern[str], str]]:
    return [(regex.compile(pattern), replacement) for pattern, replacement in rules]


_TO_DEVANAGARI = {
    block + offset: chr(0x0900 + offset) for block in SCRIPT_BLOCKS.values() for offset in range(0x70)
} | str.maketrans(_table("ੰ=ं ੱ= \u0a5c=ड \u0b5f=य ৎ=त् ৰ=र ৱ=व ୱ=व ൺ=ण् ൻ=न् ർ=र् ൽ=ल् ൾ=ळ् ൿ=क्"))

_CONSONANTS = _table(
    "क=k ख=kh ग=g घ=gh ङ=n च=ch छ=ch ज=j झ=jh ञ=n ट=t ठ=th ड=d ढ=dh ण=n त=t थ=th द=d ध=dh न=n ऩ=n "
    "प=p फ=f ब=b भ=bh म=m य=y र=r ऱ=r ल=l ळ=l ऴ=l व=v श=sh ष=sh स=s ह=h"
)
_VOWEL_SIGNS = _table("ा=a ि=i ी=i ु=u ू=u ृ=ri ॅ=e ॆ=e े=e ै=e ॉ=o ॊ=o ो=o ौ=o ्=")
_OTHER_LETTERS = _table(
    "अ=a आ=a इ=i ई=i उ=u ऊ=u ऋ=ri ऍ=e ॲ=e ऎ=e ए=e ऐ=e ऑ=o ऒ=o ओ=o औ=o ं=n ँ=n ः= ़= "
    "ا=a آ=a أ=a ب=b پ=p ت=t ٹ=t ث=s ج=j چ=ch ح=h خ=kh د=d ڈ=d ذ=z ر=r ڑ=r ز=z ژ=z س=s ش=sh ص=s "
    "ض=z ط=t ظ=z ع=a غ=gh ف=f ق=k ک=k گ=g ل=l م=m ن=n ں=n و=w ؤ=o ہ=h ه=h ۂ=h ۃ=t ھ=h ء= ی=y "
    "ئ=i ے=e ۓ=e إ=i ى=y ة=t ـ= \u0654= \u0656=i \u0657=u \u0670=a ऽ= ʼ= "
    # Sindhi
    "ٻ=b ڀ=bh ٿ=th ٽ=t ٺ=th ڦ=ph ڄ=j ڃ=n ڇ=ch ڌ=dh ڏ=d ڊ=d ڍ=dh ڙ=r ڪ=k ڳ=g ڱ=n ڻ=n ॻ=g ॼ=j ॾ=d ॿ=b"
)
_LETTERS = str.maketrans(_CONSONANTS | _VOWEL_SIGNS | _OTHER_LETTERS)
# Malayalam and Tamil letters that borrowed words use for other sounds than their Devanagari counterparts have.
_SAID_AS = _table("റ്റ=ട ന്റ=ന്ട ൗ=ൌ ச்ச=ச ச=ஸ ஃப=फ")
_SAID_OTHERWISE = regex.compile("|".join(_SAID_AS))
_INHERENT_VOWEL = regex.compile(f"(?<=[क-ह])(?=[^{''.join(_VOWEL_SIGNS)}])")

_ENGLISH_CONSONANTS = _table(
    "sh=श ch=च th=थ ph=फ ck=क b=ब c=क d=ड f=फ g=ग h=ह j=ज k=क l=ल m=म n=न p=प q=क r=र s=स t=ट "
    "v=व w=व x=क्स z=ज y=य"
)
_ENGLISH_VOWELS = _table("ee=ईी ea=ईी oo=ऊू ou=औौ ai=एे ay=एे a=आा e=एे i=इि o=ओो u=उु")
_ENGLISH_UNIT = regex.compile("|".join([*_ENGLISH_CONSONANTS, *_ENGLISH_VOWELS]))
_ENGLISH_RESPELLINGS = _rules(
    ("tion", "shan"),
    ("c(?=[eiy])", "s"),
    (r"(?<=[aeiou][^aeiou])e$", ""),
    (r"(?<=[^aeiou])y(?![aeiou])", "ee"),
    (r"([^aeiou])\1", r"\1"),
)
_COMMON_ENGLISH = _table("the=द a=अ of=ऑफ is=इज and=एंड to=टू was=वाज are=आर for=फॉर i=आई you=यू")

# A consonant that closes a syllable has a letter of its own, and is marked here with a virama.
_MEETEI_LETTERS = str.maketrans(
    _table(
        "ꯀ=ক ꯁ=স ꯂ=ল ꯃ=ম ꯄ=প ꯅ=ন ꯆ=চ ꯇ=ত ꯈ=খ ꯉ=ঙ ꯊ=থ ꯋ=ৱ ꯌ=য ꯍ=হ ꯎ=উ ꯏ=ই ꯐ=ফ ꯑ=অ ꯒ=গ ꯓ=ঝ ꯔ=র ꯕ=ব "
        "ꯖ=জ ꯗ=দ ꯘ=ঘ ꯙ=ধ ꯚ=ভ ꯛ=ক্ ꯜ=ল্ ꯝ=ম্ ꯞ=প্ ꯟ=ন্ ꯠ=ত্ ꯡ=ঙ্ ꯢ=ই ꯣ=ো ꯤ=ি ꯥ=া ꯦ=ে ꯧ=ৌ ꯨ=ু ꯩ=ৈ ꯪ=ং "
        "꯬= ꯭=্"
    )
)
_MANIPURI_SPELLING = _rules(
    *((f"অ{sign}", letter) for sign, letter in _table("া=আ ি=ই ু=উ ে=এ ৈ=ঐ ো=ও ৌ=ঔ").items()),
    ("(?<=.)ঙ্", "ং"),
    ("(?<=[ক-হৱ])$", "া"),
    ("(?<=^ম)ি|(?<=.[কগ])ি$", "ী"),
    ("(?<=া)উ", "ও"),
    ("(?<!্)য", "য়"),
    ("(?<!^অ?ম?)স(?!্)|স(?=িং|ি[জন]|[^ি্].)(?<!অমস)", "শ"),
    ("ত্(?![তরয])", "ৎ"),
    # Only these clusters are written as conjuncts.
    ("(?<=ক)্(?![কলনরযৱ])|(?<=প)্(?![পলনরয])|(?<=ম)্(?![মবপলনরয])|(?<=ন)্(?![নদতথরয])|(?<=ল)্(?![লয])|্$", ""),
)
_OL_CHIKI_LETTERS = str.maketrans(
    _table(
        "ᱚ=अ ᱛ=त ᱜ=ग ᱝ=ङ ᱞ=ल ᱟ=आ ᱠ=क ᱡ=ज ᱢ=म ᱣ=व ᱤ=इ ᱥ=स ᱦ=ह ᱧ=ञ ᱨ=र ᱩ=उ ᱪ=च ᱫ=द ᱬ=ण ᱭ=य ᱮ=ए ᱯ=प "
        "ᱰ=ड ᱱ=न ᱲ=ड़ ᱳ=ओ ᱴ=ट ᱵ=ब ᱶ=व ᱷ=ᱷ ᱸ=ं ᱺ=ं ᱹ= ᱻ= ᱼ= ᱽ="
    )
)
_SANTALI_SPELLING = _rules(
    *(
        (f"{plain}ᱷ", aspirate)
        for plain, aspirate in _table("क=ख ग=घ च=छ ज=झ ट=ठ ड=ढ त=थ द=ध प=फ ब=भ").items()
    ),
    ("ᱷ", "ह"),
    ("(?<=[अ-औ])(?:ङ(?![अ-औ])|[नञण](?=[क-घच-झट-ढत-ध]))", "ं"),
    # The clusters that Hindi writes as conjuncts, so that borrowed words and names look as they do there.
    ("(?<=^[क-ह])(?=[क-ह])|(?<=[क-भस])(?=[रय])|(?<=स)(?=[कटतथप])", "्"),
    *((f"(?<=[क-ह़]){letter}", sign) for letter, sign in _table("आ=ा इ=ि उ=ु ए=े ओ=ो अ=").items()),
    ("ि$", "ी"),
)
_UNREAD_SCRIPT = regex.compile(r"[\uabc0-\uabea\uabec\uabed]+|[\u1c5a-\u1c7d]+")
_UNREAD_SIGNS = str.maketrans("꯰꯱꯲꯳꯴꯵꯶꯷꯸꯹᱐᱑᱒᱓᱔᱕᱖᱗᱘᱙꯫᱾᱿ॠ", "01234567890123456789।।॥ऋ")
_KASHMIRI = "ؠٲٳۄۍۆێ\u0655\u065a\u065b\u065f\u06ea\u06ed"
_KASHMIRI_LETTERS = str.maketrans("ؠٲٳۄۍۆێ", "یااویوی")
_HAS_KASHMIRI = regex.compile(f"[{_KASHMIRI}]")
_ARABIC_MARKS = regex.compile(r"(?<=\p{L})[\u064b-\u0652\u0654-\u065f\u06ea\u06ed]+")
_HAS_UNREAD = regex.compile(f"[\uabc0-\uabff\u1c50-\u1c7fॠ{_KASHMIRI}]")


def for_encoder(text: str) -> str:
    """Rewrite the letters that LaBSE cannot read. The words keep their number and order.

    Meetei Mayek becomes Bengali script, Ol Chiki becomes Devanagari, and Kashmiri loses the vowel marks
    that Urdu lacks, each of which would make its whole word an unknown token.
    """
    if text.isascii() or not _HAS_UNREAD.search(text):
        return text
    if _HAS_KASHMIRI.search(text):
        text = _ARABIC_MARKS.sub("", text).translate(_KASHMIRI_LETTERS)
    return _UNREAD_SCRIPT.sub(lambda run: _respell(run[0]), text).translate(_UNREAD_SIGNS)


@remembered
def _respell(letters: str) -> str:
    meetei = letters[0] >= "\uabc0"
    spelled = letters.translate(_MEETEI_LETTERS if meetei else _OL_CHIKI_LETTERS)
    for pattern, replacement in _MANIPURI_SPELLING if meetei else _SANTALI_SPELLING:
        spelled = pattern.sub(replacement, spelled)
    if not spelled or spelled[0].isalpha() != letters[0].isalpha():
        return letters  # a stray sign, whose rewriting would make or lose a word
    return spelled


def to_devanagari(text: str) -> str:
    """Rewrite the letters of the other Indic scripts as their Devanagari counterparts."""
    return text.translate(_TO_DEVANAGARI)


def from_devanagari(text: str, script: str) -> str:
    """Rewrite Devanagari in one of ``SCRIPT_BLOCKS``, dropping the letters that it lacks."""
    return text.translate(_devanagari_to(script))


@cache
def _devanagari_to(script: str) -> dict[int, str]:
    letters = {offset: chr(SCRIPT_BLOCKS[script] + offset) for offset in range(0x70)}
    return {
        0x0900 + offset: letter if unicodedata.name(letter, "") else ""
        for offset, letter in letters.items()
        if offset not in _DANDAS
    }


def rough_latin(word: str) -> str:
    """Spell a folded word of any Indic language in Latin letters, well enough to compare by sound."""
    word = _SAID_OTHERWISE.sub(lambda letters: _SAID_AS[letters[0]], for_encoder(word))
    return _INHERENT_VOWEL.sub("a", to_devanagari(word).replace("\u093c", "")).translate(_LETTERS)


def spell_in_devanagari(text: str) -> str:
    """Spell the English words of ``text`` in Devanagari, as a failed translation would."""
    return regex.sub(r"[A-Za-z]+", lambda word: _spell_word(word[0].lower()), text)


def _spell_word(word: str) -> str:
    if word in _COMMON_ENGLISH:
        return _COMMON_ENGLISH[word]
    for pattern, replacement in _ENGLISH_RESPELLINGS:
        word = pattern.sub(replacement, word)
    spelled, after_consonant = "", False
    for unit in _ENGLISH_UNIT.findall(word):
        if unit in _ENGLISH_VOWELS:
            spelled += _ENGLISH_VOWELS[unit][after_consonant]  # the full letter, or its sign
        else:
            spelled += ("्" if after_consonant else "") + _ENGLISH_CONSONANTS[unit]
        after_consonant = unit not in _ENGLISH_VOWELS
    return spelled
