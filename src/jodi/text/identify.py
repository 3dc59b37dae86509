"""Which language a sentence or a corpus is in, from its script, small words and word endings."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import regex

from jodi.languages import ENGLISH, LANGUAGES, Language
from jodi.text.memo import for_each_word
from jodi.text.scripts import dominant_script
from jodi.text.words import Word, folded_set, split_words

FUNCTION_WORDS = {
    "eng": folded_set(
        "the a an of and to in is was for that on with as by at from it he she they we you i his "
        "her their its our your my him them us me are were be been being am has have had do does "
        "did will would can could should may might must shall this these those there which who "
        "whom whose what when where why how or but if so than then not no also about into after "
        "before over such some any all very just because while i'm i've i'll i'd it's that's he's "
        "she's we're they're you're don't doesn't didn't can't won't isn't"
    ),
    "hin": folded_set(
        "है हैं था थी थे थीं में के की का को से ने पर और कि यह वह ये वे इस उस इन उन भी नहीं लिए लिये एक तो ही "
        "हो या जो कर किया किए गया गई गए गयी हुआ हुई हुए रहा रही रहे करने करना करते करता करती होता होती "
        "होते होने अपने अपनी अपना उनके उनकी उनका उसके उसकी उसका इसके इसकी इसका उन्होंने उन्हें उसने उसे इसे "
        "मैं मैंने मुझे मेरे मेरी मेरा हम हमें हमारे हमारी आप आपको आपके आपकी तुम तुम्हें क्या क्यों कैसे कहाँ कौन "
        "कुछ कोई किसी लेकिन तक साथ बाद द्वारा सकता सकते सकती हूँ होगा होगी जाता जाती जाते दिया कहा बहुत "
        "अब जब यदि अगर तथा एवं वाले वाली वाला चाहिए यहाँ वहाँ वो न ना जिसमें जिसे क्योंकि"
    ),
    "mar": folded_set(
        "आहे आहेत आहोत आहात आणि नाही नाहीत होते होता होती होत्या हे ही हा या व ते तो ती त्या त्याने त्यांनी "
        "त्याला त्यांना त्याचा त्याची त्याचे तिने तिला मी मला माझा माझी माझे आम्ही आम्हाला तुम्ही तुम्हाला आपण "
        "काय कसे कुठे कोण काही पण परंतु किंवा म्हणून म्हणाले म्हणाला म्हणाली म्हणजे केले केली केला झाले झाली "
        "झाला असे असा अशी अशा असून असेल असते असतात मध्ये साठी नंतर येथे खूप आता जर तर एक एका की का जे जो "
        "करत करू शकते शकतो शकतात आले आली आला यांनी सर्व फक्त देखील सुद्धा तसेच जेव्हा तेव्हा सांगितले ने पर्यंत "
        "करते करतात जाते जातात नका न ना तथा गेले गेला गेली द्वारे हो कर"
    ),
    "nep": folded_set(
        "छ छन् छु छौं छैन छैनन् हो होइन थियो थिए थिइन् थिएन र पनि यो त्यो यी ती यस उनी उनले उनको उनलाई उसले "
        "उसको म मैले मलाई मेरो हामी हामीले हाम्रो तपाईं तपाईंको तिमी के किन कसरी कहाँ को का की मा ले लाई बाट "
        "लागि तर वा भने भनेर भन्ने गर्न गर्ने गरेको गरे गरेका गरी भएको भएका भयो हुन्छ हुन हुने हुन् रहेको केही "
        "कुनै धेरै अहिले अनि एक एउटा आफ्नो पछि सम्म भन्दा सक्छ यदि तथा एवं जुन जो जब कि द्वारा साथ साथै न नै सबै"
    ),
    "san": folded_set(
        "अस्ति सन्ति आसीत् भवति भवन्ति च इति अपि एव सः सा तत् एतत् अहम् अहं त्वम् वयम् मम तस्य तस्याः किम् "
        "किं कुत्र अत्र तत्र न वा यत् इदम् इदं करोति तथा यदि ते"
    ),
    "mai": folded_set("अछि छथि छल छलाह छैक अछी सँ केँ आ एहि ओहि सभ नहि हुनक अपन कएल गेल भेल लेल मे के"),
    "bho": folded_set("बा बाटे बाड़े बाड़न बानी रहल भइल गइल कइल कइले आउर अउर नइखे हमनी रउआ ओकर एकर के में से"),
    "urd": folded_set(
        "ہے ہیں تھا تھی تھے میں کے کی کا کو سے نے پر اور کہ یہ وہ اس ان بھی نہیں لیے لئے ایک تو ہی "
        "ہو یا جو کر کیا گیا گئی گئے رہا رہی رہے کرنے اپنے ہم آپ کچھ کوئی لیکن تک ساتھ"
    ),
    "guj": folded_set("છે હતી હતો હતા હતું અને કે આ તે એ એક માટે પણ પર જે નથી સાથે તો જ હું અમે તમે"),
    "pan": folded_set("ਹੈ ਹਨ ਸੀ ਸਨ ਦੇ ਦੀ ਦਾ ਨੂੰ ਨੇ ਵਿੱਚ ਅਤੇ ਤੇ ਕਿ ਇਹ ਉਹ ਇਸ ਉਸ ਵੀ ਨਹੀਂ ਲਈ ਇੱਕ ਤੋਂ ਨਾਲ"),
    "ben": folded_set("এবং ও এই সে তিনি তার যে না করে করা হয় ছিল একটি জন্য থেকে সঙ্গে আমি আমরা কিন্তু"),
    "asm": folded_set("আৰু এই তেওঁ কৰা কৰি হয় আছিল এটা বাবে পৰা সৈতে মই আমি কিন্তু নহয় যে"),
}

# Latin-script languages that turn up where English should be; words that English shares are left out.
LATIN_RIVALS = {
    "romanised Hindi": folded_set(
        "hai hain tha thi mein ke ki ka ko se ne aur yeh woh bhi nahi nahin liye kya kiya gaya raha "
        "rahe rahi mujhe aap tum hum kuch koi lekin bahut hota karna karne apne"
    ),
    "Spanish": folded_set("el los las del que una por con para es está y en pero como más se su"),
    "French": folded_set("le les des du une est et dans pour qui que pas sur avec il elle nous au"),
    "German": folded_set("der das und ist nicht ein eine mit von zu den auf für sich ich sie wir"),
    "Portuguese": folded_set("os uma não que com para em da dos é foi mais seu ao"),
    "Indonesian": folded_set("yang dan di ini itu dengan untuk tidak dari dalam akan pada saya"),
}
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
