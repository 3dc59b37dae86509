"""Linear layers on the fastest matrix product that a CPU has."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from jodi.runtime.fast import attempt, require_close
from jodi.runtime.hardware import FLOAT_TYPES, prefers_onednn

Linear = Callable[[Tensor], Tensor]
# oneDNN keeps kernels for each number of rows that it meets, so callers round that number up to a multiple of this.
ROW_STEP = 32


def frozen_linear(weight: Tensor, bias: Tensor | None, precision: str) -> Linear:
    """For inference in a float precision, with the weights converted and laid out once."""
    dtype = FLOAT_TYPES[precision]
    weight = weight.detach().to(dtype)
    bias = None if bias is None else bias.detach().to(dtype)
    if not weight.is_cpu or not prefers_onednn(precision):
        return lambda inputs: nn.functional.linear(inputs.to(dtype), weight, bias)
    reordered = torch.ops.mkldnn._reorder_linear_weight(weight, 1024)
    return lambda inputs: _onednn(inputs.to(dtype), reordered, bias)


def trainable_linear(layer: Any, precision: str) -> Linear:
    if precision == "fp32" and prefers_onednn(precision) and type(layer) is nn.Linear:
        return lambda inputs: _OneDnnLinear.apply(inputs, layer.weight, layer.bias)
    return layer


def product_with(rows: Tensor) -> Linear:
    """`inputs @ rows.T` in fp32, for many blocks of inputs."""

    def laid_out() -> Linear:
        product = frozen_linear(rows.contiguous(), None, "fp32")
        require_close(product(rows[:2].contiguous()), rows[:2] @ rows.T, "fp32")
        return lambda inputs: product(inputs.contiguous())

    fast = attempt("oneDNN's matrix product", laid_out) if rows.is_cpu and rows.numel() else None
    return fast or (lambda inputs: inputs @ rows.T)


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
