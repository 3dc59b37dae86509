"""Small neural networks as plain arrays. They are smooth, so a rounding error never flips a score."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from jodi.scoring.lexicon import Floats


@dataclass(frozen=True)
class Network:
    """One hidden layer beside a linear one. Inputs are clipped to the range seen in fitting."""

    low: Floats
    high: Floats
    hidden_weights: Floats
    hidden_bias: Floats
    output_weights: Floats
    direct_weights: Floats
    output_bias: Floats

    def __call__(self, features: Floats) -> Floats:
        """Features go in along the first axis, and outputs come out along it."""
        clipped = features.reshape(len(features), -1).clip(self.low[:, None], self.high[:, None])
        hidden = np.tanh(self.hidden_weights.T @ clipped + self.hidden_bias[:, None])
        outputs = self.output_weights.T @ hidden + self.direct_weights.T @ clipped + self.output_bias[:, None]
        return outputs.reshape(-1, *features.shape[1:])

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        return cls(**{field.name: arrays[field.name] for field in fields(cls)})
