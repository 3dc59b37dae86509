"""Choose the device, precision and thread count for this machine."""

import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import torch
from numpy.typing import NDArray
from torch.nn.attention import SDPBackend, sdpa_kernel

from jodi.errors import JodiError

FLOAT_TYPES = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}

# OpenMP's threads do not survive a fork, so a child that asked for them, as under `Dataset.map`, would hang.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


def choose_device(use_cpu: bool = False) -> torch.device:
    if not use_cpu and torch.cuda.is_available():
        return torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)) % torch.cuda.device_count())
    if not use_cpu and torch.backends.mps.is_available():
        return torch.device("mps")
    return torch.device("cpu")


def choose_precision(device: torch.device, wanted: str = "auto") -> str:
    """`bf16` only where the hardware has instructions for it: emulated, it is slower than `fp32`."""
    if wanted != "auto":
        return wanted
    if device.type == "cuda":
        return "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"
    return "bf16" if device.type == "cpu" and _cpu_has("avx512_bf16", "amx_bf16") else "fp32"


def inference_precision(device: torch.device, wanted: str = "auto") -> str:
    """As for training, but `int8` on a CPU that has instructions for it and none for `bf16`."""
    wanted = os.environ.get("JODI_PRECISION", "auto") if wanted == "auto" else wanted
    if wanted not in {"auto", "fp32", "bf16", "fp16", "int8"}:
        raise JodiError(f"JODI_PRECISION is {wanted}. Set it to auto, fp32, bf16, fp16 or int8.")
    if wanted == "int8" and device.type != "cpu":
        wanted = "auto"
    if wanted == "auto" and device.type == "cuda":
        # Padding changes the rounding, and with it a row's score. fp16 is as fast as bf16, and eight times finer.
        return "fp16"
    precision = choose_precision(device, wanted)
    has_only_int8 = (wanted, precision, device.type) == ("auto", "fp32", "cpu") and _cpu_has("avx512_vnni")
    return "int8" if has_only_int8 else precision


def encoder_precision(device: torch.device, wanted: str = "auto") -> str:
    """For a frozen encoder's states `int8` is close enough, and faster than `bf16` on any x86 processor without AMX."""
    is_open = wanted == os.environ.get("JODI_PRECISION", "auto") == "auto"
    if is_open and device.type == "cpu" and _cpu_has("avx2") and not _cpu_has("amx_bf16"):
        return "int8"
    return inference_precision(device, wanted)


def float_precision(device: torch.device, wanted: str = "auto") -> str:
    """As for inference, but never `int8`, whose cost is measured for pair models only."""
    precision = inference_precision(device, wanted)
    return "fp32" if precision == "int8" else precision


def without_overflow(precision: str, device: torch.device, config: Any) -> str:
    """The T5 family was pretrained in bf16, and its activations pass the range of fp16."""
    if precision != "fp16" or not config.model_type.endswith("t5"):
        return precision
    return "bf16" if choose_precision(device) == "bf16" else "fp32"


def prefers_onednn(precision: str) -> bool:
    """For fp32, torch calls MKL, which uses half of what an AMD processor can do."""
    if not torch.backends.mkldnn.is_available():
        return False
    if precision == "bf16":
        return _cpu_has("avx512_bf16", "amx_bf16")
    return _cpu_field("vendor_id") == "AuthenticAMD"


def has_int8_instructions() -> bool:
    return _cpu_has("avx512_vnni", "avx_vnni")


@contextmanager
def without_cudnn_attention() -> Iterator[None]:
    """cuDNN makes a new plan for each shape of batch, which costs more than the batch."""
    with sdpa_kernel([SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]):
        yield


@contextmanager
def running_model(device: torch.device, precision: str) -> Iterator[None]:
    """Inference, with autocast to `precision` if that is one of the 16-bit floats."""
    dtype = FLOAT_TYPES[precision] if precision in {"bf16", "fp16"} else None
    autocast = torch.autocast(device.type, dtype=dtype, enabled=dtype is not None)
    with torch.inference_mode(), autocast, without_cudnn_attention():
        yield


def to_device(values: torch.Tensor | NDArray[Any], device: torch.device) -> torch.Tensor:
    """From pinned memory, so that the host need not wait for the GPU's queue."""
    tensor = values if isinstance(values, torch.Tensor) else torch.from_numpy(values)
    return tensor.pin_memory().to(device, non_blocking=True) if device.type == "cuda" else tensor.to(device)


def use_all_cores() -> None:
    """Undo the single thread that `accelerate launch` imposes, sharing the cores among its processes."""
    launched = "ACCELERATE_MIXED_PRECISION" in os.environ or "LOCAL_RANK" in os.environ
    if launched and os.environ.get("OMP_NUM_THREADS") == "1":
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        torch.set_num_threads(max(1, cores // int(os.environ.get("LOCAL_WORLD_SIZE", 1))))


def describe(device: torch.device) -> str:
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    if device.type == "mps":
        return "Apple GPU"
    threads = torch.get_num_threads()
    return f"{_cpu_field('model name') or platform.machine()}, {threads} {'threads' if threads > 1 else 'thread'}"


def _cpu_has(*flags: str) -> bool:
    return not set(flags).isdisjoint(_cpu_field("flags").split())


@cache
def _cpu_field(field: str) -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    return next((line.partition(":")[2].strip() for line in lines if line.startswith(field)), "")
