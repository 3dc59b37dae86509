"""Tokenized examples, built once by `datasets.map` and cached as Arrow."""

import logging
from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow
import torch
from datasets import Dataset, Features, List, Value
from filelock import FileLock
from tokenizers import Tokenizer

from jodi.files import cache_folder, fingerprint, fingerprint_code, replacing
from jodi.progress import progress
from jodi.runtime.batching import pad
from jodi.tasks.pairs.negatives import ExampleMaker

logger = logging.getLogger(__name__)

_FEATURES = {
    "input_ids": List(Value("int32")),
    "token_type_ids": List(Value("int8")),
    "labels": Value("int8"),
    "length": Value("int16"),
    "truncated": Value("bool"),
}


def tokenized_examples(maker: ExampleMaker, identity: Any, tokenizer: Any, max_tokens: int) -> Dataset:
    """`identity` must hold all that decides the examples' text: `map`'s own fingerprint misses changes."""
    backend = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
    backend.no_padding()
    backend.no_truncation()
    code = fingerprint_code("text", "corpus", "tasks")
    key = fingerprint(identity, backend.to_str(), max_tokens, code)
    path = cache_folder() / "examples" / f"{key}.arrow"
    # The lock makes every other process wait for the first, however long it takes.
    with FileLock(path.with_suffix(".lock")):
        if path.exists():
            logger.info("Reusing cached examples.")
        else:
            positions = Dataset(pyarrow.table({"position": np.arange(len(maker.rows))}), fingerprint=key)
            with replacing(path) as draft, progress("Tokenizing", len(positions), "pairs") as bar:

                def encode(batch: list[int]) -> dict[str, list[Any]]:
                    bar.update(len(batch))
                    return _encode(maker, batch, backend, max_tokens)

                positions.map(
                    encode,
                    input_columns="position",
                    remove_columns="position",
                    batched=True,
                    features=Features(_FEATURES),
                    cache_file_name=str(draft),
                    load_from_cache_file=False,
                    new_fingerprint=key,
                    writer_batch_size=20_000,
                )
    return Dataset.from_file(str(path))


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
        "length": [len(encoding) for encoding in joined],
        "truncated": [example.src in too_long or example.tgt in too_long for example in examples],
    }


def collator(tokenizer: Any) -> Callable[[list[dict[str, Any]]], dict[str, Any]]:
    """Pads a batch to its own longest example."""
    names = [name for name in tokenizer.model_input_names if name in _FEATURES]

    def collate(rows: list[dict[str, Any]]) -> dict[str, Any]:
        inputs = pad({name: [row[name] for row in rows] for name in names}, tokenizer.pad_token_id)
        return inputs | {"labels": torch.tensor([row["labels"] for row in rows])}

    return collate
