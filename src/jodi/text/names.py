"""Names: capitalised English words, and their counterparts in another script."""

from collections.abc import Sequence

from jodi.text.function_words import is_function_word
from jodi.text.sounds import sound_of, sound_similarity
from jodi.text.words import Word

SAME_NAME_SIMILARITY = 0.75
_SENTENCE_OPENERS = frozenset('.!?:"“‘')


def find_capitalised(text: str, words: Sequence[Word]) -> list[int]:
    """Return the indices of English words whose capital does not come from opening a sentence."""
    return [
        index
        for index, word in enumerate(words)
        if index > 0
        and word.text[0].isupper()
        and not is_function_word(word.folded, "eng")
        and _SENTENCE_OPENERS.isdisjoint(text[words[index - 1].end : word.start])
    ]


def match_names(english: Sequence[Word], other: Sequence[Word]) -> list[tuple[int, int]]:
    """Return the index pairs of capitalised English words and the words that spell them."""
    if not other:
        return []
    similarity = sound_similarity(english, other)
    return [
        (index, int(similarity[index].argmax()))
        for index, word in enumerate(english)
        if word.text[0].isupper()
        and not is_function_word(word.folded, "eng")
        and len(sound_of(word.text).skeleton) >= 2
        and similarity[index].max() >= SAME_NAME_SIMILARITY
    ]
