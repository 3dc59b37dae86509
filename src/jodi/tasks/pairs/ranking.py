"""Train on a true pair together with the false ones made from it, so that it can be ranked over them."""

from itertools import accumulate, pairwise
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import softplus

from jodi.tasks.batches import Collator, TokenColumns

_INPUTS = ("input_ids", "token_type_ids")


def grouped(columns: TokenColumns, sizes: list[int]) -> TokenColumns:
    """Each run of examples as one row, so that no batch, and no piece of one, can part them."""
    spans = [slice(*span) for span in pairwise([0, *accumulate(sizes)])]
    return {
        **{
            name: [[token for ids in columns[name][span] for token in ids] for span in spans]
            for name in _INPUTS
        },
        "lengths": [list(map(len, columns["input_ids"][span])) for span in spans],
        "labels": [columns["labels"][span] for span in spans],
        "truncated": [any(columns["truncated"][span]) for span in spans],
    }


def ungrouping(collate: Collator) -> Collator:
    def examples_in(row: dict[str, Any]) -> list[dict[str, Any]]:
        if "lengths" not in row:
            return [row]
        spans = pairwise([0, *accumulate(row["lengths"])])
        return [
            {name: row[name][start:end] for name in _INPUTS} | {"labels": label}
            for (start, end), label in zip(spans, row["labels"], strict=True)
        ]

    return lambda rows: collate([example for row in rows for example in examples_in(row)])


def ranking_loss(logits: Tensor, labels: Tensor, weight: float) -> Tensor:
    """Cross-entropy, and a logistic loss for each false pair's lead over the last true pair before it.

    True and false pairs get half of the cross-entropy each, so that more false pairs do not move the threshold.
    """
    margins = (logits[:, 1] - logits[:, 0]).float()
    is_true, is_false = labels == 1, labels == 0
    origins = torch.where(is_true, torch.arange(len(labels), device=labels.device), -1).cummax(0).values
    leads = margins - margins[origins.clamp(min=0)]
    cross_entropy = (_mean(softplus(-margins), is_true) + _mean(softplus(margins), is_false)) / 2
    return cross_entropy + weight * _mean(softplus(leads), is_false & (origins >= 0))


def _mean(values: Tensor, chosen: Tensor) -> Tensor:
    # No indexing by a mask, which would make a GPU wait for the host.
    return (values * chosen).sum() / chosen.sum().clamp(min=1)
