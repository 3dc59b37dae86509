"""A frozen linear layer in 8-bit integers, for x86 processors."""

import torch
from torch import Tensor

from jodi.runtime.hardware import has_int8_instructions

# No output of GELU is lower.
_GELU_FLOOR = -0.17


class Int8Linear:
    """Each token gets a scale of its own, so no row's result depends on the rest of its batch.

    `norm` is the gain and offset of the LayerNorm that the input comes from, and `after_gelu` says that it is GELU's.
    """

    def __init__(
        self, weight: Tensor, bias: Tensor, norm: tuple[Tensor, Tensor] | None, after_gelu: bool
    ) -> None:
        self.shift: Tensor | None = None
        self.after_gelu = after_gelu
        if norm is not None:
            # LayerNorm makes a few channels huge, which would leave the others a few of the 255 steps.
            # Its offset moves into the bias, and its gain into the weights.
            gain, offset = norm[0].abs(), norm[1]
            gain = gain.clamp(min=float(gain.median()))
            self.shift, self.shrink = -offset / gain, 1 / gain
            weight, bias = weight * gain, bias + weight @ offset
        # Plain AVX2 adds two products in 16 bits, which 8-bit weights could overflow.
        self.weight_steps = _largest(weight).squeeze(1) / (127 if has_int8_instructions() else 63)
        whole = (weight / self.weight_steps[:, None]).round_()
        self.bias = bias + _GELU_FLOOR * whole.sum(1) * self.weight_steps if after_gelu else bias
        self.weight = torch.ops.onednn.qlinear_prepack(whole.to(torch.int8), [1024, weight.shape[1]])
        self.weight_zeros = torch.zeros(len(weight), dtype=torch.int64)

    def __call__(self, inputs: Tensor) -> Tensor:
        if self.after_gelu:
            # All 256 steps lie above the floor.
            steps, zero = (inputs.amax(1, keepdim=True) - _GELU_FLOOR).clamp_(min=1e-3) / 255, 0
            scaled = inputs.div(steps).sub_(_GELU_FLOOR / steps + 128)
        else:
            if self.shift is not None:
                inputs = torch.addcmul(self.shift, inputs, self.shrink)
            steps, zero = _largest(inputs) / 127, 128
            scaled = inputs / steps
        # oneDNN is fast only for unsigned inputs, and torch converts several times faster to signed ones.
        unsigned = scaled.round_().to(torch.int8).view(torch.uint8).bitwise_xor_(128)
        product = torch.ops.onednn.qlinear_pointwise(
            unsigned, 1.0, zero, self.weight, self.weight_steps, self.weight_zeros,
            None, 1.0, 0, torch.float32, "none", [], "",
        )  # fmt: skip
        return torch.addcmul(self.bias, product, steps, out=product)


def _largest(rows: Tensor) -> Tensor:
    return torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)).clamp_(min=1e-12)
