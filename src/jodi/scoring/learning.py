"""Gradient descent for the scorer's networks."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from jodi.scoring.lexicon import Floats
from jodi.scoring.network import Network

Loss = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]  # of a batch's outputs and row numbers

_BATCH_ROWS = 1024
_LEARNING_RATE = 0.02
_WEIGHT_PENALTY = 2e-5


class Wiring(NamedTuple):
    """Which features each output reads, as feature by output, and which can only raise it."""

    reads: NDArray[np.bool_]
    rising: NDArray[np.bool_]
    units_per_output: int


def learn_network(features: Floats, wiring: Wiring, loss: Loss, *, steps: int, seed: int) -> Network:
    """Fit a network whose outputs each have hidden units of their own."""
    generator = torch.Generator().manual_seed(seed)
    mean, spread = features.mean(0), features.std(0) + 0.05
    inputs = torch.from_numpy((features - mean) / spread)
    owner = np.eye(wiring.reads.shape[1], dtype=bool).repeat(wiring.units_per_output, axis=0)
    # For the hidden, output and direct weights: which exist, and which must not be negative.
    present = [torch.from_numpy(mask) for mask in (wiring.reads @ owner.T, owner, wiring.reads)]
    positive = [torch.from_numpy(mask) for mask in (wiring.rising @ owner.T, owner, wiring.rising)]
    weights = [(0.15 * torch.randn(mask.shape, generator=generator)).requires_grad_() for mask in present]
    hidden_bias = (0.5 * torch.randn(len(owner), generator=generator)).requires_grad_()
    output_bias = torch.full(owner.shape[1:], -2.0, requires_grad=True)

    def constrained() -> list[torch.Tensor]:
        return [
            torch.where(up, raw.abs(), raw) * on
            for raw, on, up in zip(weights, present, positive, strict=True)
        ]

    optimizer = torch.optim.Adam([*weights, hidden_bias, output_bias])
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, _LEARNING_RATE, total_steps=steps, pct_start=0.1
    )
    for _ in range(steps):
        rows = torch.randint(len(inputs), (_BATCH_ROWS,), generator=generator)
        batch = inputs[rows]
        hidden, output, direct = constrained()
        outputs = torch.tanh(batch @ hidden + hidden_bias) @ output + batch @ direct + output_bias
        optimizer.zero_grad()
        (loss(outputs, rows) + _WEIGHT_PENALTY * sum(raw.square().sum() for raw in weights)).backward()
        optimizer.step()
        schedule.step()

    first, second, straight = (weight.detach().numpy() for weight in constrained())
    first, straight = first / spread[:, None], straight / spread[:, None]
    return Network(
        features.min(0), features.max(0), first, hidden_bias.detach().numpy() - mean @ first,
        second, straight, output_bias.detach().numpy() - mean @ straight,
    )  # fmt: skip
