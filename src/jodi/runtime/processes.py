"""Work shared among the processes that `accelerate launch` starts. With one process, each call is plain."""

import atexit
import os
from collections.abc import Callable
from datetime import timedelta
from typing import Any, TypeVar

import torch
import torch.distributed as distributed

from jodi.errors import JodiError
from jodi.runtime.hardware import use_all_cores

T = TypeVar("T")
# The others wait while the first process reads a corpus or fits a baseline, and by default give up after 10 minutes.
# If a process dies, it is the launcher that stops the rest.
LONGEST_WAIT = timedelta(days=7)


def join_processes(device: torch.device) -> None:
    """Without `cpu=True`, CPU processes would each train alone, and each believe itself the first."""
    launched = int(os.environ.get("WORLD_SIZE", 1))
    if launched > 1:
        from accelerate import PartialState  # Slow to import, and one process does without.

        PartialState(cpu=device.type == "cpu", timeout=LONGEST_WAIT)
        atexit.register(_leave_processes)
    if world_size() != launched:
        raise JodiError(
            f"{launched} processes were launched, but only {world_size()} joined. Check the launcher."
        )
    use_all_cores()


def _leave_processes() -> None:
    """A gloo thread that is still freeing its last tensors when Python shuts down aborts the process."""
    if distributed.is_initialized() and distributed.get_backend() == "gloo":
        distributed.destroy_process_group()


def world_size() -> int:
    return distributed.get_world_size() if distributed.is_initialized() else 1


def rank() -> int:
    return distributed.get_rank() if distributed.is_initialized() else 0


def gathered(value: T) -> list[T]:
    """Every process's value, in rank order."""
    if world_size() == 1:
        return [value]
    values: list[Any] = [None] * world_size()
    distributed.all_gather_object(values, value)
    return values


def on_first_process(work: Callable[[], T]) -> T:
    """Do the work once, and give its result or its JodiError to every process."""
    outcome: Any = None
    if rank() == 0:
        try:
            outcome = work()
        except JodiError as error:
            outcome = error
    outcome = gathered(outcome)[0]
    if isinstance(outcome, JodiError):
        raise outcome
    return outcome
