"""True and false pairs as tokenized examples."""

from typing import Any

from datasets import Dataset

from jodi.tasks.examples import cached_examples, plain_backend
from jodi.tasks.pairs.negatives import ExampleMaker


def tokenized_examples(maker: ExampleMaker, identity: Any, tokenizer: Any, max_tokens: int) -> Dataset:
    """`identity` must hold all that decides the examples' text."""
    backend = plain_backend(tokenizer)
    return cached_examples(
        len(maker.rows),
        lambda positions: _encode(maker, positions, backend, max_tokens),
        [identity, backend.to_str(), max_tokens],
    )


def _encode(maker: ExampleMaker, positions: list[int], backend: Any, max_tokens: int) -> dict[str, list[Any]]:
    examples = list(maker.examples(positions))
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
