"""A BERT-family model's weights in their safetensors files, by their names in transformers' `BertModel`."""

import json
import threading
import weakref
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors import safe_open
from torch import Tensor


class StoredWeights:
    """Whatever head the model was saved with, and however it spells a LayerNorm's weights."""

    def __init__(self, files: Sequence[Path]) -> None:
        self._opened = {file: safe_open(file, "pt") for file in files}
        self._places = {
            _usual_name(key): (file, key)
            for file, opened in self._opened.items()
            for key in opened.offset_keys()
        }

    def __call__(self, name: str) -> Tensor:
        file, key = self._places[name]
        return self._opened[file].get_tensor(key)

    def on_disk(self, name: str) -> "TableOnDisk":
        return TableOnDisk(*self._places[name], self(name))


class TableOnDisk:
    """Reads only the rows asked for. A mapping would bring in their neighbours, and soon hold the whole table."""

    def __init__(self, file: Path, key: str, table: Tensor) -> None:
        self._dtype, self._row_bytes = table.dtype, table.shape[1] * table.element_size()
        self._file, self._lock = file.open("rb", buffering=0), threading.Lock()
        weakref.finalize(self, self._file.close)
        header_bytes = int.from_bytes(self._file.read(8), "little")
        self._start = 8 + header_bytes + json.loads(self._file.read(header_bytes))[key]["data_offsets"][0]

    def rows(self, numbers: NDArray[np.int64]) -> Tensor:
        distinct, places = np.unique(numbers, return_inverse=True)
        rows = torch.empty(len(distinct), self._row_bytes, dtype=torch.uint8)
        with self._lock:
            for number, row in zip(distinct.tolist(), rows.numpy(), strict=True):
                self._file.seek(self._start + number * self._row_bytes)
                if self._file.readinto(row) != self._row_bytes:
                    raise OSError(f"{self._file.name} was cut short while it was in use.")
        return rows.view(self._dtype).index_select(0, torch.from_numpy(places))


def _usual_name(key: str) -> str:
    name = key.removeprefix("bert.").removeprefix("roberta.")
    return name.replace(".gamma", ".weight").replace(".beta", ".bias")
