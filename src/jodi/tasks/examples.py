"""Tokenized examples, built once by `datasets.map`, cached as Arrow and padded batch by batch."""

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

logger = logging.getLogger(__name__)

# The label of a token that takes no part in the loss.
IGNORED = -100
_INPUTS = {"input_ids": List(Value("int32")), "token_type_ids": List(Value("int8"))}


def plain_backend(tokenizer: Any) -> Any:
    """A copy of the tokenizer's core, without the padding and truncation that its last call left there."""
    backend = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
    backend.no_padding()
    backend.no_truncation()
    return backend


def cached_examples(rows: int, encode: Callable[[list[int]], dict[str, list[Any]]], identity: Any) -> Dataset:
    """`encode` takes row numbers. `identity` must hold all that decides the result: `map` misses changes."""
    key = fingerprint(identity, fingerprint_code())
    path = cache_folder() / "examples" / f"{key}.arrow"
    # The lock makes every other process wait for the first, however long it takes.
    with FileLock(path.with_suffix(".lock")):
        if path.exists():
            logger.info("Reusing cached examples.")
        else:
            positions = Dataset(pyarrow.table({"position": np.arange(rows)}), fingerprint=key)
            with replacing(path) as draft, progress("Tokenizing", rows, "rows") as bar:

                def encode_batch(batch: list[int]) -> dict[str, list[Any]]:
                    bar.update(len(batch))
                    columns = encode(batch)
                    return columns | {"length": [len(ids) for ids in columns["input_ids"]]}

                positions.map(
                    encode_batch,
                    input_columns="position",
                    remove_columns="position",
                    batched=True,
                    features=_features(encode([0])),
                    cache_file_name=str(draft),
                    load_from_cache_file=False,
                    new_fingerprint=key,
                    writer_batch_size=20_000,
                )
    return Dataset.from_file(str(path))


def collator(tokenizer: Any) -> Callable[[list[dict[str, Any]]], dict[str, Any]]:
    """Pads a batch to its own longest example."""
    names = [name for name in tokenizer.model_input_names if name in _INPUTS]

    def collate(rows: list[dict[str, Any]]) -> dict[str, Any]:
        columns = {name: [row[name] for row in rows] for name in names if name in rows[0]}
        labels = [row["labels"] for row in rows]
        padded = pad({"input_ids": labels}, IGNORED)["input_ids"] if isinstance(labels[0], list) else None
        return pad(columns, tokenizer.pad_token_id) | {
            "labels": torch.tensor(labels) if padded is None else padded
        }

    return collate


def _features(columns: dict[str, list[Any]]) -> Any:
    has_one_label = any(isinstance(label, int) for label in columns["labels"])
    labels = Value("int16") if has_one_label else List(Value("int32"))
    inputs = {name: feature for name, feature in _INPUTS.items() if name in columns}
    return Features(inputs | {"labels": labels, "length": Value("int32"), "truncated": Value("bool")})
