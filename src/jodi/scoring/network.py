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
        clipped = np.minimum(np.maximum(features, self.low), self.high)
        hidden = np.tanh(clipped @ self.hidden_weights + self.hidden_bias)
        return hidden @ self.output_weights + clipped @ self.direct_weights + self.output_bias

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        return cls(**{field.name: arrays[field.name] for field in fields(cls)})
