"""The words that each language writes numbers with."""

from typing import Literal, NamedTuple

import regex

from jodi.text.transliteration import to_devanagari
from jodi.text.words import fold


class NumberWord(NamedTuple):
    """What a word adds to a number.

    A ``loose`` word (first, एक, dozen) can answer a number on the other side, but is often not
    meant as one, so it is never missed. A ``shift`` (साढ़े) is added to the count that follows.
    """

    value: float
    role: Literal["count", "loose", "scale", "shift"]


_ENGLISH_COUNTS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty 30=thirty 40=forty 50=fifty 60=sixty 70=seventy "
    "80=eighty 90=ninety"
)
_HINDI_COUNTS = (
    "शून्य एक दो तीन चार पांच/पाच छह/छः/छ/छे/छै सात आठ नौ दस ग्यारह बारह तेरह चौदह पंद्रह/पन्द्रह सोलह "
    "सत्रह/सतरह अठारह/अट्ठारह उन्नीस बीस इक्कीस बाईस/बाइस तेईस/तेइस चौबीस पच्चीस/पचीस छब्बीस "
    "सत्ताईस/सत्ताइस अट्ठाईस/अट्ठाइस/अठाईस उनतीस/उन्तीस तीस इकतीस/इकत्तीस बत्तीस तैंतीस चौंतीस पैंतीस "
    "छत्तीस सैंतीस अड़तीस उनतालीस/उन्तालीस चालीस इकतालीस बयालीस तैंतालीस चौवालीस/चवालीस पैंतालीस "
    "छियालीस सैंतालीस अड़तालीस उनचास पचास इक्यावन बावन तिरपन/तिरेपन चौवन पचपन छप्पन सत्तावन "
    "अट्ठावन/अठावन उनसठ साठ इकसठ बासठ तिरसठ/तिरेसठ चौंसठ/चौसठ पैंसठ छियासठ सड़सठ अड़सठ उनहत्तर सत्तर "
    "इकहत्तर बहत्तर तिहत्तर चौहत्तर पचहत्तर छिहत्तर सतहत्तर अठहत्तर उन्यासी/उनासी अस्सी इक्यासी बयासी "
    "तिरासी चौरासी पचासी छियासी सत्तासी/सतासी अट्ठासी/अठासी नवासी नब्बे इक्यानवे बानवे तिरानवे चौरानवे "
    "पचानवे/पंचानवे छियानवे सत्तानवे अट्ठानवे निन्यानवे/निन्यानबे 1.5=डेढ़ 2.5=ढाई/अढ़ाई"
)
# Each list counts up from zero; "30=" restarts the count and "/" separates spellings.
_COUNTS = {
    "eng": _ENGLISH_COUNTS,
    "hin": _HINDI_COUNTS,
    "mar": "शून्य एक दोन तीन चार पाच सहा सात आठ नऊ दहा अकरा बारा तेरा चौदा पंधरा सोळा सतरा अठरा एकोणीस "
    "वीस 25=पंचवीस 30=तीस 40=चाळीस 50=पन्नास 60=साठ 70=सत्तर 80=ऐंशी 90=नव्वद 100=शंभर 1.5=दीड 2.5=अडीच",
    "nep": "शून्य एक दुई/दुइ तीन/तिन चार पाँच छ सात आठ नौ दस/दश एघार बाह्र तेह्र चौध पन्ध्र सोह्र सत्र अठार "
    "उन्नाइस बीस/बिस 30=तीस 40=चालीस 50=पचास 60=साठी 70=सत्तरी 80=असी 90=नब्बे 1.5=डेढ",
    "guj": "શૂન્ય એક બે ત્રણ ચાર પાંચ છ સાત આઠ નવ દસ અગિયાર બાર તેર ચૌદ પંદર સોળ સત્તર અઢાર ઓગણીસ વીસ "
    "30=ત્રીસ 40=ચાલીસ 50=પચાસ 60=સાઠ 70=સિત્તેર 80=એંસી 90=નેવું 1.5=દોઢ 2.5=અઢી",
    "pan": "ਸਿਫ਼ਰ ਇੱਕ/ਇਕ ਦੋ ਤਿੰਨ ਚਾਰ ਪੰਜ ਛੇ ਸੱਤ ਅੱਠ ਨੌਂ/ਨੌ ਦਸ ਗਿਆਰਾਂ ਬਾਰਾਂ 15=ਪੰਦਰਾਂ 20=ਵੀਹ 30=ਤੀਹ "
    "40=ਚਾਲੀ 50=ਪੰਜਾਹ 1.5=ਡੇਢ 2.5=ਢਾਈ",
    "ben": "শূন্য এক দুই/দু তিন চার পাঁচ ছয় সাত আট নয় দশ এগারো বারো 15=পনেরো 20=বিশ/কুড়ি 30=ত্রিশ "
    "40=চল্লিশ 50=পঞ্চাশ 1.5=দেড় 2.5=আড়াই",
    "tam": "பூஜ்யம் ஒன்று/ஒரு இரண்டு/இரு மூன்று நான்கு ஐந்து ஆறு ஏழு எட்டு ஒன்பது பத்து 20=இருபது "
    "30=முப்பது 40=நாற்பது 50=ஐம்பது",
    "urd": "صفر ایک دو تین چار پانچ چھ سات آٹھ نو دس گیارہ بارہ تیرہ چودہ پندرہ سولہ سترہ اٹھارہ "
    "انیس بیس 25=پچیس 30=تیس 40=چالیس 50=پچاس 60=ساٹھ 70=ستر 90=نوے 1.5=ڈیڑھ 2.5=ڈھائی",
}
_LOOSE = {
    "eng": "1=one/first/single/once/1st second/twice/double/doubled/both/couple/pair/twin/duo/dual "
    "third/thirds/thrice/triple/tripled/trio fourth/quarter/quarters/quartet fifth/fifths sixth "
    "seventh/week eighth ninth tenth/decade/tens eleventh twelfth/dozen/noon/midnight thirteenth "
    "fourteenth/fortnight fifteenth/fortnight sixteenth seventeenth eighteenth nineteenth "
    "twentieth/twenties 30=thirtieth/thirties 40=fortieth/forties 50=fiftieth/fifties 0.5=half "
    "60=sixties 70=seventies 80=eighties 90=nineties 100=century/hundredth/hundreds/centenary "
    "1000=thousands/millennium 0=zero/nil "
    "1=january/jan february/feb march april may june july august september/sept october/oct "
    "november/nov december/dec 2=ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi",
    "hin": "1=एक/पहला/पहली/पहले/प्रथम/वन दूसरा/दूसरी/दूसरे/द्वितीय/दोनों/दोनो/दोगुना/दोगुनी/दुगना/दोहरा/टू "
    "तीसरा/तीसरी/तीसरे/तृतीय/तिहाई/तिगुना/थ्री चौथा/चौथी/चौथे/चतुर्थ/चौथाई/चौगुना/फोर पंचम/फाइव "
    "छठा/छठी/छठे/छठवें/छठवीं/छहों/सिक्स सेवन/सप्ताह एट नवीं/नवें/नाइन दशक/टेन इलेवन दर्जन 20=ट्वेंटी "
    "0.5=आधा/आधी/आधे 50=फिफ्टी 100=सदी/शताब्दी/शतक/सैकड़ों 1000=हजारों 0=शून्य/जीरो",
    "mar": "1=एक/एका/पहिला/पहिली/पहिले/पहिल्या दुसरा/दुसरी/दुसऱ्या/दोन्ही/दोघे/दोघांना/दोघांनी/दुप्पट "
    "तिसरा/तिसरी/तिसऱ्या/तिन्ही/तिघे चौथा/चौथी/चौथ्या/चौघे",
    "nep": "1=एक/एउटा/पहिलो दोस्रो/दुवै/दुबै तेस्रो चौथो 6=छ 17=सत्र",
    "guj": "1=એક/પ્રથમ/પહેલી બીજા/બીજી/બંને ત્રીજા/ત્રીજી ચોથા/ચોથી",
    "pan": "1=ਇੱਕ/ਇਕ/ਪਹਿਲੀ/ਪਹਿਲਾ ਦੂਜੇ/ਦੂਜੀ/ਦੋਵੇਂ ਤੀਜੇ/ਤੀਜੀ",
    "ben": "1=এক/একটি/প্রথম দ্বিতীয়/উভয়/দুটি/দুজন তৃতীয়/তিনটি চতুর্থ/চারটি 9=নয়",
    "tam": "1=ஒன்று/ஒரு/முதல் இரண்டாவது மூன்றாவது 6=ஆறு",
    "urd": "1=ایک/پہلا/پہلی/پہلے دوسرا/دوسری/دوسرے/دونوں تیسرا/تیسری/تیسرے/تہائی چوتھا/چوتھی/چوتھے 9=نو",
}
_SHIFTS = {fold(word): value for word, value in [("साढ़े", 0.5), ("सवा", 0.25), ("पौने", -0.25)]}
# Indic scales are matched in Devanagari, with the case endings that some languages attach.
_SCALES = [
    (regex.compile(pattern), value)
    for pattern, value in [
        ("hundred|सौ|सो|सय|शे|سو", 1e2),
        ("thousand|हा?जार.*|आयिर.*|साविर.*|वेल|ہزار", 1e3),
        ("la(kh|c)s?|लाख.*|लख|लक्ष|लक्षल.*|लट्च.*|لاکھ", 1e5),
        ("million|mn|मि[लळ][िी्]?[यअ]न.*|मिल्लिय.*|दशलक्ष.*|ملین", 1e6),
        ("crores?|cr|करोड.*|को[टड][िी].*|कोट्ल.*|کروڑ", 1e7),
        ("billion|bn|[बप]िल[िी]?[यअ]न.*|पिल्लिय.*|अरब|अर्ब.*|अब्ज.*|अबज.*|ارب|بلین", 1e9),
        ("खरब|खर्ब|کھرب", 1e11),
        ("trillion|ट्रिल[िी]यन.*|ٹریلین", 1e12),
    ]
]
# Ordinal, collective and case endings: पांचवीं, चारों, तीनही, दुईवटा.
_ENDING = regex.compile(r"(व[ांीें]+|व्या|ों|ौं|ही|वटा|जना|ै|મા|મી|টি|জন|ویں|واں|وں)$")


def _parse(entries: str) -> dict[str, float]:
    values: dict[str, float] = {}
    value = -1.0
    for entry in entries.split():
        start, _, spellings = entry.rpartition("=")
        value = float(start) if start else value + 1
        values |= dict.fromkeys(map(fold, spellings.split("/")), value)
    return values


_COUNT_VALUES = {code: _parse(entries) for code, entries in _COUNTS.items()}
_LOOSE_VALUES = {code: _parse(entries) for code, entries in _LOOSE.items()}


def knows_number_words(language: str) -> bool:
    """Tell whether the language with this code has a list of number words."""
    return language in _COUNTS


def small_number_words(language: str) -> list[str]:
    """Return one spelling of each number from two to ten that can only be a number."""
    words = [entry.split("/")[0] for entry in _COUNTS.get(language, "").split()[2:11]]
    return [word for word in words if fold(word) not in _LOOSE_VALUES.get(language, {})]


def number_word(folded: str, language: str) -> NumberWord | None:
    """Return what a folded word means in a number, if anything."""
    # English words turn up inside every language.
    language = "eng" if folded.isascii() else language
    counts, loose = _COUNT_VALUES.get(language, {}), _LOOSE_VALUES.get(language, {})
    if folded in loose:
        return NumberWord(loose[folded], "loose")
    if folded in counts:
        return NumberWord(counts[folded], "count")
    if folded in _SHIFTS:
        return NumberWord(_SHIFTS[folded], "shift")
    devanagari = to_devanagari(folded)
    for pattern, value in _SCALES:
        if pattern.fullmatch(devanagari):
            return NumberWord(value, "scale")
    stem = _ENDING.sub("", folded)
    return NumberWord(counts[stem], "loose") if stem in counts else None
