import pytest

from jodi.languages import LANGUAGES
from jodi.text.identify import detect_language, identify, wrong_english


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("आज बाज़ार में बहुत भीड़ थी।", "hin"),
        ("धन्यवाद", "hin"),
        ("आज बाजारात खूप गर्दी आहे.", "mar"),
        ("आज बजारमा धेरै भीड थियो।", "nep"),
        ("अद्य आपणे महान् जनसम्मर्दः आसीत्।", "san"),
        ("आइ बजारमे बहुत भीड़ छल आ हम किछु नहि कीनि सकलहुँ।", "mai"),
        ("आयज बाजारांत खूब गर्दी आशिल्ली आनी हांव घरा गेलों.", "kok"),
        ("अज्ज बजारै च बड़ी भीड़ ही ते अस किश नेईं लेई सके।", "doi"),
        ("दिनै हाथायाव गोबां मानसि दंमोन आरो आं न'आव थांबाय।", "brx"),
        ("अॼु बाज़ार में ॾाढी भीड़ हुई ऐं असां खे कुझु न मिलियो आहे", "snd"),
        ("আজ বাজারে খুব ভিড় ছিল।", "ben"),
        ("আজি বজাৰত বৰ ভিৰ আছিল।", "asm"),
        ("ঙসি কৈথেলদা মী য়াম্না লৈরম্মী।", "mni"),
        ("آج بازار میں بہت بھیڑ تھی۔", "urd"),
        ("اڄ بازار ۾ تمام گهڻي رش هئي.", "snd"),
        ("اَز اوس بازرس منٛز واریاہ رش۔", "kas"),
        ("ಹಾಂವ್ ಘರಾ ವೆತಾಂ ಆನಿ ತೊ ಹಾಂಗಾ ಆಸಾ", "kok"),
        ("ᱛᱮᱦᱮᱧ ᱦᱟᱴ ᱨᱮ ᱟᱹᱰᱤ ᱦᱚᱲ", "sat"),
        ("The market was full today.", "eng"),
        ("Hoy el mercado está lleno de gente y los precios son más altos.", None),
        ("Oggi il mercato è pieno di gente e non si trova niente.", None),
        ("كان السوق مزدحما في هذا اليوم ولم أجد ما أريد من الطعام", None),
        ("1234", None),
    ],
)
def test_detect_language(text, code):
    language = detect_language([text])
    assert (language and language.code) == code


@pytest.mark.parametrize("language", [one for one in LANGUAGES if one.example], ids=lambda one: one.code)
def test_each_example_passes_as_its_own_language(language):
    assert identify(language.example, language.script, (language.name,)) == language.name


@pytest.mark.parametrize("expected", ["Hindi", "Marathi", "Dogri", "Sindhi"])
@pytest.mark.parametrize("text", ["अनुपमा शर्मा", "आहे", "आहे आहे आहे", "छैन।", "Windows 11 डाउनलोड"])
def test_names_and_single_words_are_never_called_another_language(text, expected):
    assert identify(text, "Devanagari", (expected,)) == expected


@pytest.mark.parametrize(
    "text",
    ["Le Monde, Los Angeles, El Paso, Der Spiegel", "Rio de Janeiro", "Set α to 5 µm", "Cancel", "12:30"],
)
def test_names_and_symbols_are_english(text):
    assert wrong_english(text) is None
