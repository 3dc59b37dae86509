"""Keep Python's own housekeeping out of a loop over many sentences."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_thread_pools = cache(ThreadpoolController)


@contextmanager
def many_small_objects() -> Iterator[None]:
    """Pause the cycle collector, which would walk all of torch's objects again and again.

    Also keep numpy's small matrix products on one thread: its idle threads spin, and slow the model down.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        with _thread_pools().limit(limits=1, user_api="blas"):
            yield
    finally:
        if was_enabled:
            gc.enable()
