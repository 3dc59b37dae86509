"""A BERT, RoBERTa or XLM-R encoder straight from its safetensors files, with no need for transformers."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from jodi.runtime.batching import Batch, TokenRows, probe_rows, spans
from jodi.runtime.fast import require_close
from jodi.runtime.fast.attention import attention_for
from jodi.runtime.fast.layers import WeightLookup, frozen_layer, frozen_norm
from jodi.runtime.fast.stored_weights import StoredWeights
from jodi.runtime.hardware import FLOAT_TYPES, running_model, to_device

_TABLE = "embeddings.word_embeddings.weight"


class FrozenEncoder:
    def __init__(
        self,
        config: Mapping[str, Any],
        files: Sequence[Path],
        depth: int,
        device: torch.device,
        precision: str,
    ) -> None:
        self.device, self.precision, self.depth, self.width = device, precision, depth, config["hidden_size"]
        self.max_tokens = 1024 if device.type == "cpu" else 65536
        # A CPU keeps the states between layers in fp32, which costs it little.
        self._dtype = torch.float32 if device.type == "cpu" else FLOAT_TYPES[precision]
        stored = StoredWeights(files)

        def weights(name: str) -> Tensor:
            return stored(name).to(device).to(self._dtype)

        self._vocabulary_size = len(stored(_TABLE))
        self._table = stored.on_disk(_TABLE) if device.type == "cpu" else weights(_TABLE)
        first_position = config.get("pad_token_id", 1) + 1 if "roberta" in config["model_type"] else 0
        positions = weights("embeddings.position_embeddings.weight")[first_position:]
        self._positions = positions + weights("embeddings.token_type_embeddings.weight")[0]
        self.window = len(positions)
        self._norm = frozen_norm(weights, config, "embeddings.LayerNorm")
        self._layers = [frozen_layer(weights, config, number, precision) for number in range(depth)]

        probe = self.embed(probe_rows(self._vocabulary_size))
        stock = _stock_first_layer(stored, config)
        with running_model(torch.device("cpu"), "fp32"):
            expected = [stock(row) for row in probe.states.float().cpu().split(probe.lengths.tolist())]
        require_close(self.advance(probe, 1).states, torch.cat(expected), precision)

    def embed(self, rows: TokenRows) -> Batch:
        lengths = np.fromiter(map(len, rows), np.int64, len(rows))
        ids = np.concatenate(rows, dtype=np.int64, casting="unsafe")
        positions = spans(np.zeros_like(lengths), lengths)
        if lengths.max() > self.window or ids.max() >= self._vocabulary_size:
            raise ValueError(f"Rows may have {self.window} tokens, with ids below {self._vocabulary_size}.")
        with torch.inference_mode():
            words = _rows_of(self._table, ids) if isinstance(self._table, Tensor) else self._table.rows(ids)
            return Batch(self._norm(_rows_of(self._positions, positions).add_(words)), lengths, 0)

    def advance(self, batch: Batch, to_layer: int) -> Batch:
        if not batch.layer <= to_layer <= self.depth:
            raise ValueError(f"Cannot go from layer {batch.layer} to layer {to_layer} of {self.depth}.")
        if not len(batch.lengths):
            return Batch(batch.states, batch.lengths, to_layer)
        attention = attention_for(batch.lengths, self.device)
        with running_model(self.device, "fp32"):
            states = batch.states
            if attention.filler:
                states = nn.functional.pad(states, (0, 0, 0, attention.filler))
            for layer in self._layers[batch.layer : to_layer]:
                states = layer(states, attention)
            return Batch(states[: len(batch.states)], batch.lengths, to_layer)


def _rows_of(table: Tensor, numbers: NDArray[np.int64]) -> Tensor:
    return table.index_select(0, to_device(numbers, table.device))


def _stock_first_layer(weights: WeightLookup, config: Mapping[str, Any]) -> nn.Module:
    """As torch's own implementation of BERT's layer, in fp32 on the CPU."""
    sources = {
        "self_attn.in_proj_": ["attention.self.query", "attention.self.key", "attention.self.value"],
        "self_attn.out_proj.": ["attention.output.dense"],
        "norm1.": ["attention.output.LayerNorm"],
        "linear1.": ["intermediate.dense"],
        "linear2.": ["output.dense"],
        "norm2.": ["output.LayerNorm"],
    }
    state = {
        target + part: torch.cat([weights(f"encoder.layer.0.{name}.{part}") for name in names]).float()
        for target, names in sources.items()
        for part in ("weight", "bias")
    }
    sizes = config["hidden_size"], config["num_attention_heads"], config["intermediate_size"]
    epsilon = config.get("layer_norm_eps", 1e-12)
    layer = nn.TransformerEncoderLayer(*sizes, activation="gelu", layer_norm_eps=epsilon, device="meta")
    layer.load_state_dict(state, assign=True)
    return layer.eval()
