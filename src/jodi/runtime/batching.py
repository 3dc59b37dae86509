"""Batches that hold little padding."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from jodi.runtime.hardware import to_device

Lengths = NDArray[np.int64]
TokenRows = Sequence[Sequence[int] | NDArray[Any]]


@dataclass(frozen=True)
class Batch:
    """Rows' token states after `layer` layers, end to end. `lengths` is on the host, so no method waits for a GPU."""

    states: Tensor
    lengths: Lengths
    layer: int
    # As (token, layer, width), from an encoder that cannot stop between layers.
    all_layers: Tensor | None = None

    def select(self, rows: Sequence[int] | NDArray[np.integer[Any]]) -> "Batch":
        """These rows, in this order."""
        numbers = np.asarray(rows, np.int64)
        lengths = self.lengths[numbers]
        tokens = self._on_device(spans(self.lengths.cumsum()[numbers] - lengths, lengths))
        all_layers = None if self.all_layers is None else self.all_layers.index_select(0, tokens)
        return Batch(self.states.index_select(0, tokens), lengths, self.layer, all_layers)

    def padded(self) -> tuple[Tensor, Tensor]:
        """States as (row, place, width), and which places hold a token. The others hold copies of a token."""
        places, is_token = padded_places(self.lengths)
        states = self.states.index_select(0, self._on_device(places.ravel()))
        return states.view(*places.shape, self.states.shape[1]), self._on_device(is_token)

    def _on_device(self, values: NDArray[Any]) -> Tensor:
        return to_device(values, self.states.device)


def spans(starts: NDArray[np.integer], lengths: NDArray[np.integer]) -> NDArray[np.int64]:
    """The ranges with these starts and lengths, end to end."""
    return np.arange(lengths.sum()) + (starts - (lengths.cumsum() - lengths)).repeat(lengths)


def padded_places(lengths: Lengths, multiple: int = 1) -> tuple[Lengths, NDArray[np.bool_]]:
    """For each place of a padded batch: which token it holds, and whether that is its own or a filler."""
    columns = np.arange(-(-lengths.max(initial=0) // multiple) * multiple)
    starts = lengths.cumsum() - lengths
    return starts[:, None] + np.minimum(columns, lengths[:, None] - 1), columns < lengths[:, None]


def probe_rows(vocabulary_size: int) -> list[list[int]]:
    """A fixed, small batch for a speed-up to check itself on. The lowest ids are special tokens."""
    random = np.random.default_rng(0)
    return [
        random.integers(min(5, vocabulary_size - 1), vocabulary_size, size).tolist() for size in (3, 3, 8)
    ]


def batches_by_length(lengths: Sequence[int] | NDArray[Any], max_tokens: int = 2048) -> Iterator[list[int]]:
    """Positions in batches of like length, each at most `max_tokens` once padded."""
    batch: list[int] = []
    for position in np.argsort(lengths, kind="stable").tolist():
        if batch and (len(batch) + 1) * lengths[position] > max_tokens:
            yield batch
            batch = []
        batch.append(position)
    if batch:
        yield batch


def pad(rows: Mapping[str, TokenRows], pad_id: int) -> dict[str, Tensor]:
    """Model inputs, padded on the right to the longest row, with their attention mask."""
    lengths = np.array([len(ids) for ids in rows["input_ids"]])
    filled = np.arange(lengths.max()) < lengths[:, None]
    inputs = {"attention_mask": filled.astype(np.int64)}
    for name in rows.keys() - inputs.keys():
        inputs[name] = np.full(filled.shape, pad_id if name == "input_ids" else 0, np.int64)
        inputs[name][filled] = np.concatenate(rows[name])
    return {name: torch.from_numpy(values) for name, values in inputs.items()}
