"""Refuse a tokenizer that loses the text before the model sees it, or cannot write it back."""

from collections.abc import Sequence
from typing import Any

import regex

from jodi.errors import JodiError
from jodi.text.keys import word_key
from jodi.text.scripts import dominant_script

MAX_UNKNOWN_SHARE = 0.15
MAX_UNWRITABLE_SHARE = 0.05
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
# The marks that accent stripping removes: most vowel signs, the virama and the anusvara.
_MARK = regex.compile(r"[\p{Mn}--[\p{Script=Inherited}\p{Script=Arabic}]]", regex.VERSION1)


def check_tokenizer(
    tokenizer: Any,
    name: str,
    sentences: Sequence[str],
    language: str | None = None,
    better: str = "FacebookAI/xlm-roberta-base",
) -> None:
    words = [word for sentence in sentences for word in _WORD.findall(sentence)]
    if not words:
        return
    ids = tokenizer(words, add_special_tokens=False)["input_ids"]
    unknown = [word for word, pieces in zip(words, ids, strict=True) if tokenizer.unk_token_id in pieces]
    if len(unknown) > MAX_UNKNOWN_SHARE * len(words):
        language = language or dominant_script(" ".join(unknown)) or "data's"
        raise JodiError(
            f"The tokenizer of {name} turns {len(unknown) / len(words):.0%} of the {language} words into unknown "
            f"tokens ({unknown[0]}, for one), so the model could not read them. Choose a --model that knows "
            f"{language}, such as {better}."
        )
    marked = [
        (word, pieces)
        for word, pieces in zip(words, ids, strict=True)
        if _MARK.search(word) and tokenizer.unk_token_id not in pieces
    ]
    if not marked:
        return
    bare = tokenizer([_MARK.sub("", word) for word, _ in marked], add_special_tokens=False)["input_ids"]
    stripped = [word for (word, pieces), same in zip(marked, bare, strict=True) if pieces == same]
    if len(stripped) > len(marked) / 2:
        raise JodiError(
            f"The tokenizer of {name} strips vowel signs: it reads {stripped[0]} as {_MARK.sub('', stripped[0])}, "
            "so different words look the same. Choose a --model whose tokenizer keeps accents (a cased one)."
        )


def check_writable(tokenizer: Any, name: str, sentences: Sequence[str], better: str) -> None:
    """Words must come back from their tokens as they went in, but for letter case and Unicode form."""
    words = [word for sentence in sentences for word in _WORD.findall(sentence)]
    if not words:
        return
    ids = tokenizer(words, add_special_tokens=False)["input_ids"]
    written = tokenizer.batch_decode(ids, skip_special_tokens=True)
    lost = [word for word, back in zip(words, written, strict=True) if word_key(word) != word_key(back)]
    if len(lost) > MAX_UNWRITABLE_SHARE * len(words):
        script = dominant_script(" ".join(lost))
        raise JodiError(
            f"The tokenizer of {name} cannot write the target's {f'{script} ' if script else ''}script: it loses "
            f"{len(lost) / len(words):.0%} of the words ({lost[0]}, for one). Choose a --model that can, such as "
            f"{better}."
        )
