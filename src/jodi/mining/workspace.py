"""Results kept on disk piece by piece, so that a killed job resumes and several processes share the work."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jodi.corpus.writing.outputs import claimed, unfinished_folder
from jodi.errors import JodiError
from jodi.files import BusyError, cached
from jodi.runtime.processes import gathered, on_first_process


class Workspace:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def file(self, name: str, write: Callable[[Path], object], *, wait: bool = True) -> Path:
        """The file, which `write` makes unless an earlier run or another process has left it intact."""
        return cached(self.folder / name, write, None if wait else f"Another process is writing {name}.")

    def array(self, name: str, compute: Callable[[], NDArray[Any]]) -> NDArray[Any]:
        return np.load(self.file(f"{name}.npy", lambda draft: _save(draft, compute())), mmap_mode="r")

    def shards(self, name: str, count: int, compute: Callable[[int], NDArray[Any]]) -> Iterator[Path]:
        """Each process takes the shards that no other is busy with, then waits for the rest. In order."""

        def shard(number: int, wait: bool) -> Path:
            return self.file(f"{name}-{number}.npy", lambda draft: _save(draft, compute(number)), wait=wait)

        for number in range(count):
            with suppress(BusyError):
                shard(number, wait=False)
        return (shard(number, wait=True) for number in range(count))


@contextmanager
def workspace_for(output: Path, identity: str) -> Iterator[Workspace]:
    """Beside the output, or in the cache where that is a stream. Only a failed job leaves it behind."""
    folder = unfinished_folder(output, identity)
    with ExitStack() as stack:
        on_first_process(lambda: stack.enter_context(claimed(folder, output)))
        if not all(gathered(folder.is_dir())):
            raise JodiError(
                f"The processes do not share {folder.parent}. Write to a folder that all can reach."
            )
        yield Workspace(folder)
        gathered("finished")


def _save(path: Path, array: NDArray[Any]) -> None:
    with path.open("wb") as stream:
        np.save(stream, array)
