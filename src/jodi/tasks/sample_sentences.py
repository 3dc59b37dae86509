"""One sentence in several languages, for the usage example on a model card."""

from jodi.languages import HINGLISH, language_named

_SENTENCES = {
    HINGLISH: "train aaj late hai",
    "eng": "The train is late today.",
    "hin": "आज ट्रेन देर से चल रही है।",
    "mar": "आज गाडी उशिरा धावत आहे.",
    "nep": "आज रेल ढिलो छ।",
    "ben": "আজ ট্রেন দেরিতে চলছে।",
    "guj": "આજે ટ્રેન મોડી છે.",
    "pan": "ਅੱਜ ਰੇਲਗੱਡੀ ਦੇਰੀ ਨਾਲ ਚੱਲ ਰਹੀ ਹੈ।",
    "tam": "இன்று ரயில் தாமதமாக வருகிறது.",
    "urd": "آج ٹرین دیر سے چل رہی ہے۔",
}


def sample_sentence(name: str | None) -> str | None:
    language = language_named(name or "")
    return _SENTENCES.get(language.code if language else name or "")
