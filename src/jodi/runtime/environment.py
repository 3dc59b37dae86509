"""Settings that libraries and launchers pass only through the environment."""

import os
from collections.abc import Iterator
from contextlib import contextmanager


def is_first_process() -> bool:
    """By the launcher's word, so it needs no torch and holds before the processes have joined."""
    return os.environ.get("RANK", "0") == "0"


@contextmanager
def environment(name: str, value: str) -> Iterator[None]:
    """Set a variable for a while, and leave the caller's process as it was."""
    before = os.environ.get(name)
    os.environ[name] = value
    try:
        yield
    finally:
        if before is None:
            del os.environ[name]
        else:
            os.environ[name] = before
