"""Record a function's GPU kernels once as a CUDA graph, to launch them all with one call."""

from collections.abc import Callable
from contextlib import suppress

import torch

Work = Callable[[], None]


class Recorder:
    """Its graphs share their memory, so each must leave its results in tensors that were made beforehand."""

    def __init__(self, device: torch.device) -> None:
        self._index = torch.cuda.current_device() if device.index is None else device.index
        self._stream, self._pool = torch.cuda.Stream(self._index), torch.cuda.graph_pool_handle()

    def record(self, work: Work) -> Work:
        """Runs the work at least once, for the libraries to set themselves up. The caller undoes its effects."""
        usual, graph = torch.cuda.current_stream(self._index), torch.cuda.CUDAGraph()
        generator = torch.cuda.default_generators[self._index]
        spare_state = generator.clone_state()
        self._stream.wait_stream(usual)
        try:
            with torch.cuda.stream(self._stream):
                work()
                with torch.cuda.graph(graph, self._pool, self._stream, "thread_local"):
                    work()
        except BaseException:
            # A capture that fails leaves the generator and the allocator believing that it still goes on.
            generator.graphsafe_set_state(spare_state)
            with suppress(AttributeError, RuntimeError):
                torch._C._cuda_endAllocateToPool(self._index, self._pool)
            raise
        finally:
            usual.wait_stream(self._stream)
        return graph.replay


def recorder_for(device: torch.device) -> Recorder | None:
    return Recorder(device) if device.type == "cuda" else None
