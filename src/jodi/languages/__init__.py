"""English and the Indic languages, under the names and codes that people give them."""

import re
from dataclasses import dataclass

from jodi.errors import JodiError, suggestion
from jodi.text.keys import normalize


@dataclass(frozen=True)
class Language:
    code: str
    short_code: str
    name: str
    script: str
    flores_code: str
    other_names: tuple[str, ...] = ()


# Within a script, the most widely written language comes first.
LANGUAGES = (
    Language("eng", "en", "English", "Latin", "eng_Latn", ("अंग्रेज़ी", "अंग्रेजी")),
    Language("hin", "hi", "Hindi", "Devanagari", "hin_Deva", ("हिंदी", "हिन्दी")),
    Language("mar", "mr", "Marathi", "Devanagari", "mar_Deva", ("मराठी",)),
    Language("nep", "ne", "Nepali", "Devanagari", "npi_Deva", ("npi", "नेपाली")),
    Language("ben", "bn", "Bengali", "Bengali", "ben_Beng", ("bangla", "বাংলা")),
    Language("asm", "as", "Assamese", "Bengali", "asm_Beng"),
    Language("guj", "gu", "Gujarati", "Gujarati", "guj_Gujr", ("ગુજરાતી",)),
    Language("pan", "pa", "Punjabi", "Gurmukhi", "pan_Guru", ("panjabi", "ਪੰਜਾਬੀ")),
    Language("ori", "or", "Odia", "Oriya", "ory_Orya", ("ory", "oriya")),
    Language("tam", "ta", "Tamil", "Tamil", "tam_Taml", ("தமிழ்",)),
    Language("tel", "te", "Telugu", "Telugu", "tel_Telu", ("తెలుగు",)),
    Language("kan", "kn", "Kannada", "Kannada", "kan_Knda", ("ಕನ್ನಡ",)),
    Language("mal", "ml", "Malayalam", "Malayalam", "mal_Mlym", ("മലയാളം",)),
    Language("urd", "ur", "Urdu", "Arabic", "urd_Arab", ("اردو",)),
    Language("kas", "ks", "Kashmiri", "Arabic", "kas_Arab"),
    Language("snd", "sd", "Sindhi", "Devanagari", "snd_Deva"),
    Language("san", "sa", "Sanskrit", "Devanagari", "san_Deva"),
    Language("mai", "mai", "Maithili", "Devanagari", "mai_Deva"),
    Language("kok", "kok", "Konkani", "Devanagari", "gom_Deva", ("gom",)),
    Language("doi", "doi", "Dogri", "Devanagari", "doi_Deva"),
    Language("brx", "brx", "Bodo", "Devanagari", "brx_Deva"),
    Language("mni", "mni", "Manipuri", "Meetei_Mayek", "mni_Mtei"),
    Language("sat", "sat", "Santali", "Ol_Chiki", "sat_Olck"),
    Language("sin", "si", "Sinhala", "Sinhala", "sin_Sinh"),
)
ENGLISH, HINDI = LANGUAGES[:2]
# Romanised Hindi, mixed with English. Only translation takes it as a language.
HINGLISH = "Hinglish"

_BY_NAME = {
    normalize(name).casefold(): language
    for language in LANGUAGES
    for name in (language.code, language.short_code, language.name, *language.other_names)
}
_REGION_OR_SCRIPT = re.compile(
    r"[-_](in|us|gb|pk|np|bd|lk|au|ca|latn|deva|beng|gujr|guru|orya|taml|telu|knda|mlym|arab|mtei|olck|sinh)$"
)


def language_named(name: str) -> Language | None:
    """The language that `hi`, `hin`, `Hindi`, `hi-IN` or `hin_Deva` stands for."""
    return _BY_NAME.get(_REGION_OR_SCRIPT.sub("", normalize(name).casefold()))


def find_language(name: str) -> Language:
    language = language_named(name)
    if language is None:
        names = [known.name for known in LANGUAGES]
        raise JodiError(
            f"Unknown language {name!r}.{suggestion(name.title(), names)} Jodi knows {', '.join(names)}."
        )
    return language
