"""Self-attention over sequences whose tokens lie end to end."""

from itertools import groupby
from typing import Protocol

import numpy as np
import torch
from torch import Tensor, nn

from jodi.runtime.batching import Lengths, padded_places
from jodi.runtime.fast.dropout import dropped
from jodi.runtime.fast.linear import ROW_STEP
from jodi.runtime.hardware import to_device


class Attention(Protocol):
    """For one batch. States must end with `filler` rows that belong to no sequence."""

    filler: int

    def __call__(self, query: Tensor, key: Tensor, value: Tensor, heads: int, dropout: float) -> Tensor: ...


def attention_for(lengths: Lengths, device: torch.device) -> Attention:
    return UnpaddedAttention(lengths) if device.type == "cpu" else PaddedAttention(lengths, device)


class UnpaddedAttention:
    """For CPUs: one product for each run of equally long sequences. There may be just one query a sequence."""

    def __init__(self, lengths: Lengths) -> None:
        self.filler = -int(lengths.sum()) % ROW_STEP
        self.lengths = np.append(lengths, self.filler) if self.filler else lengths
        runs = [(len(list(same)), length) for length, same in groupby(self.lengths.tolist())]
        self._counts = [count for count, _ in runs]
        self._tokens = [count * length for count, length in runs]

    def __call__(self, query: Tensor, key: Tensor, value: Tensor, heads: int, dropout: float) -> Tensor:
        queries = self._tokens if len(query) == len(key) else self._counts
        if not torch.is_autocast_enabled("cpu"):
            query, key, value = query.float(), key.float(), value.float()
        size, contexts = query.shape[1] // heads, []
        parts = (query * size**-0.5).split(queries), key.split(self._tokens), value.split(self._tokens)
        for count, *run in zip(self._counts, *parts, strict=True):
            q, k, v = (part.view(count, -1, heads, size).transpose(1, 2) for part in run)
            # At these lengths, torch's fused attention is two to four times slower on a CPU.
            context = dropped((q @ k.transpose(2, 3)).softmax(-1), dropout) @ v
            contexts.append(context.transpose(1, 2).reshape(-1, heads * size))
        return torch.cat(contexts) if len(contexts) > 1 else contexts[0]


class PaddedAttention:
    """For GPUs: one fused call on a padded copy. Its indices come from the host, so nothing waits for the device."""

    filler = 0

    def __init__(self, lengths: Lengths, device: torch.device) -> None:
        # The fused kernel wants a mask whose rows are aligned.
        places, is_token = padded_places(lengths, multiple=8)
        self._places, self._tokens, self._mask = (
            to_device(values, device)
            for values in (places.ravel(), np.flatnonzero(is_token), is_token[:, None, None])
        )

    def __call__(self, query: Tensor, key: Tensor, value: Tensor, heads: int, dropout: float) -> Tensor:
        shape = len(self._mask), self._mask.shape[-1], heads, -1
        q, k, v = (
            part.index_select(0, self._places).view(shape).transpose(1, 2) for part in (query, key, value)
        )
        context = nn.functional.scaled_dot_product_attention(q, k, v, self._mask, dropout)
        return context.transpose(1, 2).reshape(-1, query.shape[1]).index_select(0, self._tokens)
