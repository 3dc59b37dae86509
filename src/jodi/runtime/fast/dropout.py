"""Dropout for CPUs, from 16 random bits for each value: several times cheaper than torch's, and seeded by it."""

import numpy as np
import torch
from torch import Tensor


def dropped(values: Tensor, rate: float) -> Tensor:
    if not rate:
        return values
    bits = np.random.SFC64(int(torch.randint(2**62, ()))).random_raw(values.numel() // 4 + 1)
    kept = bits.view(np.uint16)[: values.numel()] >= round(rate * 2**16)
    return values * torch.from_numpy(kept.view(np.uint8)).view(values.shape).to(values.dtype) / (1 - rate)
