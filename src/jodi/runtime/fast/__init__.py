"""Every speed-up, behind one door.

A speed-up is built through `attempt`, where it checks itself against the stock computation with `require_close`.
If it fails or differs, the caller gets None and takes the stock path. `JODI_FAST=0` closes the door.
"""

import logging
import os
from collections.abc import Callable
from typing import TypeVar

import torch
from torch import Tensor

from jodi.errors import JodiError

logger = logging.getLogger(__name__)

T = TypeVar("T")
# The relative error that rounding may explain. A wrong computation is off by about 1.
_TOLERANCES = {"fp32": 5e-3, "fp16": 0.05, "bf16": 0.15, "int8": 0.35}


def is_enabled() -> bool:
    return os.environ.get("JODI_FAST", "1").lower() not in {"0", "no", "off", "false"}


def attempt(name: str, build: Callable[[], T]) -> T | None:
    if not is_enabled():
        return None
    try:
        return build()
    except (JodiError, torch.OutOfMemoryError):
        raise
    except Exception as error:
        cause, _, _ = str(error).partition("\n")
        logger.warning("Going on without %s, which does not work here (%s).", name, cause or repr(error))
        return None


def require_close(fast: Tensor, stock: Tensor, precision: str) -> None:
    fast, stock = fast.detach().float().cpu(), stock.detach().float().cpu()
    error = float((fast - stock).norm() / stock.norm().clamp(min=1e-12))
    if not error <= _TOLERANCES[precision]:
        raise ArithmeticError(f"its result is {error:.1%} away from the stock one")
