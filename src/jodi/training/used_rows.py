"""Train only the rows of the embedding matrix that the examples use, with dense AdamW's very result.

A row that no example uses never has a gradient, so all that AdamW does to it is weight decay.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from datasets import Dataset
from torch import Tensor, nn


class _UsedRows(nn.Module):
    def __init__(self, whole: nn.Embedding, used: Tensor) -> None:
        super().__init__()
        # The last row is never looked up. It starts at one, and so ends as the decay of every unused row.
        self.weight = nn.Parameter(
            torch.cat([whole.weight.detach()[used], torch.ones(1, whole.embedding_dim)])
        )
        self.slots = nn.Buffer((used.cumsum(0) - 1).clamp(min=0), persistent=False)
        self.padding_slot = None if whole.padding_idx is None else int(self.slots[whole.padding_idx])

    def forward(self, input_ids: Tensor) -> Tensor:
        return nn.functional.embedding(self.slots[input_ids], self.weight, self.padding_slot)


@contextmanager
def only_used_rows(model: Any, datasets: Iterable[Dataset]) -> Iterator[None]:
    whole = model.get_input_embeddings()
    # A decoder's output layer has a gradient for every row, and may be the same matrix.
    if type(whole) is not nn.Embedding or not whole.weight.requires_grad or model.config.is_encoder_decoder:
        yield
        return
    used = torch.zeros(whole.num_embeddings, dtype=torch.bool)
    used[whole.padding_idx or 0] = True
    for dataset in datasets:
        for chunk in dataset.data["input_ids"].chunks:
            used[np.unique(chunk.flatten().to_numpy())] = True
    compact = _UsedRows(whole, used)
    model.set_input_embeddings(compact)
    yield
    with torch.no_grad():
        whole.to(compact.weight.device).weight.mul_(compact.weight[-1])
        whole.weight[used] = compact.weight[:-1]
    model.set_input_embeddings(whole)
