"""Batches that hold little padding."""

from collections.abc import Iterator, Mapping, Sequence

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


def pad(rows: Mapping[str, Sequence[Sequence[int]]], pad_id: int) -> dict[str, torch.Tensor]:
    """Model inputs, padded on the right to the longest row, with their attention mask."""
    lengths = np.array([len(ids) for ids in rows["input_ids"]])
    filled = np.arange(lengths.max()) < lengths[:, None]
    inputs = {"attention_mask": filled.astype(np.int64)}
    for name in rows.keys() - inputs.keys():
        inputs[name] = np.full(filled.shape, pad_id if name == "input_ids" else 0, np.int64)
        inputs[name][filled] = np.concatenate(rows[name])
    return {name: torch.from_numpy(values) for name, values in inputs.items()}
