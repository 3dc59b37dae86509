"""A stand-in for CUDA graphs on a CPU, with their rules: a replay repeats the recorded operators, and no Python."""

from unittest.mock import patch

import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map

# These would make the host wait for the device, or copy from the host.
FORBIDDEN = {
    "_local_scalar_dense",
    "nonzero",
    "masked_select",
    "lift_fresh",
    "is_nonzero",
    "equal",
    "_unique2",
}


class _Tape(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.calls = []

    def __torch_dispatch__(self, operator, types, args=(), kwargs=None):
        name = operator.overloadpacket.__name__
        if name in FORBIDDEN:
            raise RuntimeError(f"{name} is not permitted when a stream is capturing")
        result = operator(*args, **kwargs or {})
        if operator.namespace == "aten":
            self.calls.append((operator, args, kwargs or {}, result))
        return result

    @torch.no_grad()
    def replay(self):
        made = {}

        def current(value):
            return made.get(id(value), value) if isinstance(value, torch.Tensor) else value

        for operator, args, kwargs, recorded in self.calls:
            result = operator(*tree_map(current, args), **tree_map(current, kwargs))
            made.update(zip(map(id, tree_leaves(recorded)), tree_leaves(result), strict=True))


class TapeRecorder:
    """Fails from its `failing_from`th recording on, and its earlier graphs then fail as CUDA's may."""

    def __init__(self, failing_from=None):
        self.recordings, self.replays, self.failing_from = 0, 0, failing_from

    @property
    def has_failed(self):
        return bool(self.failing_from) and self.recordings >= self.failing_from

    def record(self, work):
        self.recordings += 1
        work()
        if self.has_failed:
            raise RuntimeError("operation failed due to a previous error during capture")
        with patch("transformers.utils.import_utils.is_cuda_stream_capturing", lambda: True), _Tape() as tape:
            work()

        def replay():
            if self.has_failed:
                raise RuntimeError("Offset increment outside graph capture encountered unexpectedly.")
            self.replays += 1
            tape.replay()

        return replay
