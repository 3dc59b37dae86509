"""Linear layers on the fastest matrix product that a CPU has."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from jodi.runtime.hardware import prefers_onednn

Linear = Callable[[Tensor], Tensor]


def frozen_linear(layers: Sequence[Any], precision: str, norm: nn.LayerNorm | None = None) -> Linear:
    """The layers side by side as one, for inference. `norm` is the LayerNorm that their input comes from."""
    weight = torch.cat([layer.weight.detach() for layer in layers])
    bias = torch.cat(
        [torch.zeros(len(each.weight)) if each.bias is None else each.bias.detach() for each in layers]
    )
    if precision == "int8":
        return _Int8Linear(weight, bias, norm)
    dtype = torch.bfloat16 if precision == "bf16" else torch.float32
    weight, bias = weight.to(dtype), bias.to(dtype)
    if not prefers_onednn(precision):
        return lambda inputs: nn.functional.linear(inputs.to(dtype), weight, bias)
    reordered = torch.ops.mkldnn._reorder_linear_weight(weight, 1024)
    return lambda inputs: _onednn(inputs.to(dtype), reordered, bias)


def trainable_linear(layer: Any, precision: str) -> Linear:
    if precision == "fp32" and prefers_onednn(precision) and type(layer) is nn.Linear:
        return lambda inputs: _OneDnnLinear.apply(inputs, layer.weight, layer.bias)
    return layer


def product_with(rows: Tensor) -> Linear:
    """`inputs @ rows.T` in fp32, for many blocks of inputs."""
    if not rows.is_cpu or not prefers_onednn("fp32"):
        return lambda inputs: inputs @ rows.T
    reordered = torch.ops.mkldnn._reorder_linear_weight(rows.contiguous(), 128)
    return lambda inputs: _onednn(inputs.contiguous(), reordered)


def _onednn(inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    return torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "none", [], "")


class _OneDnnLinear(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        context.save_for_backward(inputs, weight)
        return _onednn(inputs, weight, bias)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor | None, Tensor | None]:
        inputs, weight = context.saved_tensors
        _, trains_weight, trains_bias = context.needs_input_grad
        for_weight = _onednn(gradient.t(), inputs.t()) if trains_weight else None
        return _onednn(gradient, weight.t()), for_weight, gradient.sum(0) if trains_bias else None


class _Int8Linear:
    """Each token gets a scale of its own, so no row's result depends on the rest of its batch."""

    def __init__(self, weight: Tensor, bias: Tensor, norm: nn.LayerNorm | None) -> None:
        self.shift: Tensor | None = None
        if norm is not None:
            # LayerNorm makes a few channels huge, which would leave the others a few of the 255 steps.
            # Its offset moves into the bias, and its gain into the weights.
            gain, offset = norm.weight.detach().abs(), norm.bias.detach()
            gain = gain.clamp(min=float(gain.median()))
            self.shift, self.shrink = -offset / gain, 1 / gain
            weight, bias = weight * gain, bias + weight @ offset
        self.bias = bias
        self.weight_steps = _steps(weight).squeeze(1)
        self.weight = (weight / self.weight_steps[:, None]).round().to(torch.int8).t()

    def __call__(self, inputs: Tensor) -> Tensor:
        if self.shift is not None:
            inputs = torch.addcmul(self.shift, inputs, self.shrink)
        steps = _steps(inputs)
        product = torch._int_mm((inputs * steps.reciprocal()).round_().to(torch.int8), self.weight)
        outputs = product.float().mul_(steps)
        return torch.addcmul(self.bias, outputs, self.weight_steps, out=outputs)


def _steps(rows: Tensor) -> Tensor:
    largest = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
    return largest.clamp_(min=1e-12) / 127
