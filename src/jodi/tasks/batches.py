"""Tokenized examples, and padding them into batches."""

from collections.abc import Callable
from typing import Any

import torch
from tokenizers import Tokenizer

from jodi.runtime.batching import pad

# The label of a token that takes no part in the loss.
IGNORED = -100
# `input_ids`, `labels` and any further model inputs. `truncated`, if there, marks the examples that were cut.
TokenColumns = dict[str, list[Any]]
Collator = Callable[[list[dict[str, Any]]], dict[str, Any]]


def plain_backend(tokenizer: Any) -> Any:
    """A copy of the tokenizer's core, without the padding and truncation that its last call left there."""
    backend = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
    backend.no_padding()
    backend.no_truncation()
    return backend


def padding_collator(tokenizer: Any) -> Collator:
    """Pads a batch to its own longest example."""
    names = [name for name in tokenizer.model_input_names if name != "attention_mask"]

    def collate(rows: list[dict[str, Any]]) -> dict[str, Any]:
        columns = {name: [row[name] for row in rows] for name in names if name in rows[0]}
        labels = [row["labels"] for row in rows]
        padded = pad({"input_ids": labels}, IGNORED)["input_ids"] if isinstance(labels[0], list) else None
        return pad(columns, tokenizer.pad_token_id) | {
            "labels": torch.tensor(labels) if padded is None else padded
        }

    return collate
