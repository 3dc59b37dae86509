"""Hindi in Latin letters, as people type it: `karna`, not `karanā`."""

import regex

from jodi.codemix.chat_spellings import CHAT_SPELLINGS
from jodi.codemix.letters import letters_of, standard_form
from jodi.codemix.spelling_model import bundled_weights, spell
from jodi.text.memo import remembered
from jodi.text.words import with_dandas

# The main block without its digits and stops, and the Vedic signs.
_LETTERS = r"\u0900-\u0963\u0971-\u097f\u1cd0-\u1cff\ua8e0-\ua8ff\U00011b00-\U00011b5f"
_WORD = regex.compile(rf"[\u200c\u200d]*[{_LETTERS}][{_LETTERS}\u200c\u200d]*")
# A bar is a danda only after Hindi, perhaps with a number, a bracket or a quote between.
_BAR_FOR_DANDA = regex.compile(rf"(?<=[{_LETTERS}][\u200c\u200d\d )\]\"'”’|]{{0,12}})\|")
_DANDA = regex.compile(r"(?<! ) *[।॥]+(?P<tight>(?=\w))?")
_SIGNS = str.maketrans("०१२३४५६७८९॰", "0123456789.")
# Typists put a colon for the visarga of these words, and a visarga for a colon after a space.
_COLON_FOR_VISARGA = regex.compile(r"(?<=\b(?:अत|पुन|छ|प्राय|प्रात|क्रमश|स्वत|नि|दु|\w+(?:ानत|वत|्यत|णत|षत|लत))):")
_VISARGA_FOR_COLON = regex.compile(r"(?<![क-ह\u093c\u093f\u0941])ः")


def romanise(text: str) -> str:
    """Rewrite the Devanagari of `text` in lower-case ASCII. Other scripts stay as they are."""
    text = _VISARGA_FOR_COLON.sub(":", _COLON_FOR_VISARGA.sub("ः", with_typed_dandas(text)))
    text = _DANDA.sub(lambda danda: "." if danda["tight"] is None else ". ", text)
    return _WORD.sub(lambda word: _romanise_word(word[0]), text).translate(_SIGNS)


def with_typed_dandas(text: str) -> str:
    """Put a danda for each bar or letter I that was typed in its place. Every character keeps its position."""
    return _BAR_FOR_DANDA.sub("।", with_dandas(text))


@remembered
def _romanise_word(word: str) -> str:
    word = standard_form(word)
    return CHAT_SPELLINGS.get(word) or spell(letters_of(word), bundled_weights())
