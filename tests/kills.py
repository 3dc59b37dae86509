"""Kill a job for real, at a point that a seed can repeat, and damage what it leaves."""

import os
import random
import signal
import sys
import warnings
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

import jodi

_PACKAGE = str(Path(jodi.__file__).parent)


def calls_made(job: Callable[[], object]) -> int:
    """Run the job, and count the calls of Jodi's functions."""
    calls = count()
    _watched(job, lambda: next(calls))
    return next(calls)


def killed_at(call: int, job: Callable[[], object]) -> None:
    """Run the job in a copy of this process, which gets SIGKILL at that call unless it has finished."""
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        child = os.fork()
    if child == 0:
        calls, status = count(), 1
        try:
            if "torch" in sys.modules:
                # The threads of its pool were not copied.
                sys.modules["torch"].set_num_threads(1)
            _watched(job, lambda: next(calls) == call and os.kill(os.getpid(), signal.SIGKILL))
            status = 0
        finally:
            os._exit(status)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) in (0, -signal.SIGKILL)


def damage(folder: Path, chance: random.Random) -> None:
    """Cut short, alter or remove about half of the files."""
    for path in sorted(folder.rglob("*")):
        if path.is_file() and (data := path.read_bytes()) and chance.random() < 0.5:
            place, kind = chance.randrange(len(data)), chance.choice(["cut", "cut", "alter", "remove"])
            rest = bytes([data[place] ^ 1]) + data[place + 1 :] if kind == "alter" else b""
            path.unlink() if kind == "remove" else path.write_bytes(data[:place] + rest)


def _watched(job: Callable[[], object], on_call: Callable[[], object]) -> None:
    def trace(frame: Any, *_: Any) -> None:
        if frame.f_code.co_filename.startswith(_PACKAGE):
            on_call()

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        job()
    finally:
        sys.settrace(previous)
