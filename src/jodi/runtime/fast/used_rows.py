"""Train only the rows of the embedding matrix that the examples use, with dense AdamW's very result.

A row that no example uses never has a gradient, so all that AdamW does to it is weight decay.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from jodi.runtime.fast import attempt, require_close


class _UsedRows(nn.Module):
    def __init__(self, whole: nn.Embedding, token_ids: Iterable[NDArray[Any]]) -> None:
        super().__init__()
        self.used = torch.zeros(whole.num_embeddings, dtype=torch.bool)
        self.used[whole.padding_idx or 0] = True
        for ids in token_ids:
            self.used[np.unique(ids)] = True
        # The last row is never looked up. It starts at one, and so ends as the decay of every unused row.
        self.weight = nn.Parameter(
            torch.cat([whole.weight.detach()[self.used], torch.ones(1, whole.embedding_dim)])
        )
        self.slots = nn.Buffer((self.used.cumsum(0) - 1).clamp(min=0), persistent=False)
        self.padding_slot = None if whole.padding_idx is None else int(self.slots[whole.padding_idx])
        probe = self.used.nonzero()[-100:]
        require_close(self(probe), whole(probe), "fp32")

    def forward(self, input_ids: Tensor) -> Tensor:
        return nn.functional.embedding(self.slots[input_ids], self.weight, self.padding_slot)


@contextmanager
def only_used_rows(model: Any, token_ids: Iterable[NDArray[Any]]) -> Iterator[None]:
    """`token_ids` must hold every id that the model will be given, padding aside."""
    whole = model.get_input_embeddings()
    # A tied output layer has a gradient for every row.
    uses = sum(weight is whole.weight for _, weight in model.named_parameters(remove_duplicate=False))
    is_safe = type(whole) is nn.Embedding and whole.weight.requires_grad and uses == 1
    compact = (
        attempt("training only the used embeddings", lambda: _UsedRows(whole, token_ids)) if is_safe else None
    )
    if compact is None:
        yield
        return
    model.set_input_embeddings(compact)
    yield
    with torch.no_grad():
        whole.to(compact.weight.device).weight.mul_(compact.weight[-1])
        whole.weight[compact.used] = compact.weight[:-1]
    model.set_input_embeddings(whole)
