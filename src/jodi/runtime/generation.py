"""Let transformers' `generate` run faster, with the same search."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from torch import Tensor, nn
from transformers import DynamicCache, EncoderDecoderCache, LogitsProcessorList

from jodi.runtime.fast.linear import Linear, frozen_linear
from jodi.runtime.hardware import running_model


class _BeamCache(EncoderDecoderCache):
    def reorder_cache(self, beam_idx: Tensor) -> None:
        """A row's beams all read the same source, so that half needs no reordering."""
        self.self_attention_cache.reorder_cache(beam_idx)


class FastGenerator:
    """On a CPU the weights are laid out once, where torch would do it again for every token."""

    def __init__(self, model: Any, precision: str) -> None:
        self.model, self.precision = model, precision
        self._linears: dict[Any, Linear] = {}
        if model.device.type == "cpu":
            layers = (layer for layer in model.modules() if type(layer) is nn.Linear)
            self._linears = {layer: frozen_linear(layer.weight, layer.bias, precision) for layer in layers}

    def generate(self, inputs: dict[str, Tensor], max_length: int, processor: Any) -> Tensor:
        device = self.model.device
        with (
            running_model(device, "fp32" if self._linears else self.precision),
            self._swapped(),
        ):
            return self.model.generate(
                **{name: values.to(device) for name, values in inputs.items()},
                cache=_BeamCache(DynamicCache(), DynamicCache()),
                logits_processor=LogitsProcessorList([processor]),
                max_length=max_length,
                max_new_tokens=None,
            )

    @contextmanager
    def _swapped(self) -> Iterator[None]:
        for layer, linear in self._linears.items():
            layer.forward = lambda inputs, linear=linear: linear(inputs).float()
        try:
            yield
        finally:
            for layer in self._linears:
                del layer.forward
