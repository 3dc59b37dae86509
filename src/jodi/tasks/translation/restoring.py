"""Give back what a tokenizer loses or changes, such as emoji and `…`, where a translation copies it from its source."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import regex


def written(tokenizer: Any, rows: Sequence[Sequence[int]]) -> list[str]:
    """The text of each row of tokens, with the unknown token but no other special one."""
    hidden = set(tokenizer.all_special_ids) - {tokenizer.unk_token_id}
    kept = [[token for token in row if token not in hidden] for row in rows]
    return [tokenizer.decode(row, clean_up_tokenization_spaces=False) for row in kept]


def restored(translation: str, source: str, tokenizer: Any) -> str:
    """Words that read as one of the source's does get its spelling. Other unknown tokens take its lost characters."""
    words, unknown = source.split(), tokenizer.unk_token
    if not words:
        return translation
    originals = defaultdict(list)
    for word, read in zip(
        words, written(tokenizer, tokenizer(words, verbose=False)["input_ids"]), strict=True
    ):
        originals[read.strip()].append(word)
    last = {read: spellings[-1] for read, spellings in originals.items() if unknown not in read}
    output = [
        originals[word].pop(0) if originals.get(word) else last.get(word, word)
        for word in translation.split()
    ]
    # Those that no word has taken back, in the source's order.
    left = " ".join(word for read, spellings in originals.items() if unknown in read for word in spellings)
    lost = iter(_lost_in(left, tokenizer))
    return " ".join(regex.sub(regex.escape(unknown), lambda _: next(lost, ""), " ".join(output)).split())


def _lost_in(text: str, tokenizer: Any) -> list[str]:
    encoded = tokenizer(text, return_offsets_mapping=True, verbose=False)
    spans = zip(encoded["input_ids"], encoded["offset_mapping"], strict=True)
    return [text[start:end].strip() for token, (start, end) in spans if token == tokenizer.unk_token_id]
