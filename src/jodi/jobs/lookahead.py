"""Do a job's text work in spare processes, ahead of the model, so that a GPU does not wait for it."""

import os
import pickle
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from functools import partial
from typing import Any, TypeVar

from jodi.errors import JodiError

T = TypeVar("T")
U = TypeVar("U")
V = TypeVar("V")

# Starting the workers costs about as much as screening this many chunks, so a small input never does.
_INLINE_CHUNKS = 8
# More could not be kept busy by the one process that reads the input.
_MOST_WORKERS = 12
# Where the model runs on the CPU, it needs nearly all of the cores itself.
_CORES_FOR_A_WORKER_BESIDE_MODEL = 8

# A worker's copy of the model's `screen`, which may hold a large tokenizer and so is sent only once.
_worker_screen: Callable[[Any], Any]


class Lookahead:
    """`depth` is how many chunks to keep under way. While it is 0, all work is done in this process."""

    def __init__(self) -> None:
        self.depth = 0
        self._executor: Any = None
        self._chunks = 0

    def screened(self, screen: Callable[[T], U], examples: T) -> Callable[[], U]:
        """Begin to screen a chunk, and return the call that gives the result. `screen` must always be the same."""
        chosen = _chosen_workers()
        if self._chunks == (_INLINE_CHUNKS if chosen is None else 0):
            self._start(screen, _useful_workers() if chosen is None else chosen)
        self._chunks += 1
        return self._submit(_screen_in_worker if self._executor else screen, examples)

    def map(
        self, work: Callable[[U], V], chunks: Iterable[T], argument_of: Callable[[T], U]
    ) -> Iterator[tuple[T, V]]:
        """Each chunk with the result of `work` on its argument, in order."""
        waiting: deque[tuple[T, Callable[[], V]]] = deque()
        for chunk in chunks:
            waiting.append((chunk, self._submit(work, argument_of(chunk))))
            if len(waiting) > self.depth:
                oldest, result = waiting.popleft()
                yield oldest, result()
        while waiting:
            oldest, result = waiting.popleft()
            yield oldest, result()

    def close(self) -> None:
        if self._executor:
            self._executor.shutdown(kill_workers=True)

    def _start(self, screen: Callable[[Any], Any], workers: int) -> None:
        if not workers:
            return
        # Unlike multiprocessing, loky neither forks a process that has CUDA nor runs the user's script again.
        import cloudpickle
        from loky import ProcessPoolExecutor

        self._executor = ProcessPoolExecutor(
            workers,
            initializer=_become_worker,
            initargs=(cloudpickle.dumps(screen), os.getpid()),
            env={"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"},
        )
        self.depth = workers + 2

    def _submit(self, work: Callable[[Any], V], argument: Any) -> Callable[[], V]:
        if not self._executor:
            return partial(work, argument)
        future: Future[V] = _unless_lost(self._executor.submit, work, argument)
        return partial(_unless_lost, future.result)


def _chosen_workers() -> int | None:
    chosen = os.environ.get("JODI_WORKERS", "").strip()
    if chosen and not chosen.isdecimal():
        raise JodiError(f"JODI_WORKERS is {chosen}. Set it to a number of processes, or to 0 for none.")
    return int(chosen) if chosen else None


def _useful_workers() -> int:
    from loky import cpu_count

    cores = cpu_count() // int(os.environ.get("LOCAL_WORLD_SIZE", 1))
    # The model has answered by now, so it has imported torch if it needs it.
    if "torch" in sys.modules:
        from jodi.runtime.hardware import choose_device

        if choose_device().type != "cpu":
            return max(0, min(cores - 1, _MOST_WORKERS))
    return min(cores // _CORES_FOR_A_WORKER_BESIDE_MODEL, _MOST_WORKERS)


def _unless_lost(call: Callable[..., T], *arguments: Any) -> T:
    try:
        return call(*arguments)
    except BrokenExecutor as error:
        raise JodiError(
            "A worker process was lost, perhaps for lack of memory. "
            "Repeat the command to resume. JODI_WORKERS sets the number of workers."
        ) from error


def _become_worker(pickled_screen: bytes, parent: int) -> None:
    global _worker_screen
    # Ctrl-C reaches every process of the job, and the main one stops the others.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()
    _worker_screen = pickle.loads(pickled_screen)


def _exit_with(parent: int) -> None:
    """A killed job cannot stop its workers, and they would hold its pipes open for ever."""
    while os.name != "posix" or os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


def _screen_in_worker(examples: Any) -> Any:
    return _worker_screen(examples)
