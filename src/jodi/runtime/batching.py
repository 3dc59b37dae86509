"""Batches for inference that hold little padding."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import torch


def batches_by_length(lengths: Sequence[int], max_tokens: int = 2048) -> Iterator[list[int]]:
    """Positions in batches of like length, each at most `max_tokens` once padded."""
    batch: list[int] = []
    for position in np.argsort(lengths, kind="stable").tolist():
        if batch and (len(batch) + 1) * lengths[position] > max_tokens:
            yield batch
            batch = []
        batch.append(position)
    if batch:
        yield batch


def padded_batches(
    tokenizer: Any, encoded: Mapping[str, Sequence[Sequence[int]]], device: torch.device
) -> Iterator[tuple[list[int], dict[str, torch.Tensor]]]:
    """Each batch's positions in `encoded`, with its model inputs on the device."""
    lengths = [len(ids) for ids in encoded["input_ids"]]
    for positions in batches_by_length(lengths, 2048 if device.type == "cpu" else 32768):
        batch = {name: [rows[position] for position in positions] for name, rows in encoded.items()}
        yield positions, dict(tokenizer.pad(batch, return_tensors="pt").to(device))
