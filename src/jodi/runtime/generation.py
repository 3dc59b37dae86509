"""Generate with a trained encoder-decoder model, on the fastest path that the device has."""

from typing import Any

from torch import Tensor
from transformers import LogitsProcessorList

from jodi.runtime.fast.generation import beam_cache, can_use_beam_cache, frozen_linears, swapped
from jodi.runtime.hardware import running_model


class FastGenerator:
    def __init__(self, model: Any, precision: str) -> None:
        self.model, self.precision = model, precision
        self._linears, self._has_beam_cache = frozen_linears(model, precision), can_use_beam_cache(model)

    def generate(self, inputs: dict[str, Tensor], max_length: int, processor: Any) -> Tensor:
        device = self.model.device
        with running_model(device, "fp32" if self._linears else self.precision), swapped(self._linears):
            return self.model.generate(
                **{name: values.to(device) for name, values in inputs.items()},
                **({"cache": beam_cache()} if self._has_beam_cache else {}),
                logits_processor=LogitsProcessorList([processor]),
                max_length=max_length,
                max_new_tokens=None,
            )
