"""True and false pairs as tokenized examples."""

from collections.abc import Sequence
from typing import Any

from jodi.corpus.pairs import Pair
from jodi.tasks.batches import TokenColumns


def encode_pairs(examples: Sequence[Pair], backend: Any, max_tokens: int) -> TokenColumns:
    """Each sentence is tokenized once and cut to `max_tokens`, and then the two are joined."""
    sentences = list({sentence for example in examples for sentence in example[:2]})
    encodings = dict(
        zip(sentences, backend.encode_batch_fast(sentences, add_special_tokens=False), strict=True)
    )
    too_long = {sentence for sentence, encoding in encodings.items() if len(encoding) > max_tokens}
    for sentence in too_long:
        encodings[sentence].truncate(max_tokens)
    joined = [backend.post_process(encodings[example.src], encodings[example.tgt]) for example in examples]
    return {
        "input_ids": [encoding.ids for encoding in joined],
        "token_type_ids": [encoding.type_ids for encoding in joined],
        "labels": [example.label for example in examples],
        "truncated": [example.src in too_long or example.tgt in too_long for example in examples],
    }
