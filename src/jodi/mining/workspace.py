"""Results kept on disk piece by piece, so that a killed job resumes and several processes share the work."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout
from numpy.typing import NDArray

from jodi.corpus.outputs import is_stream
from jodi.errors import JodiError
from jodi.files import cache_folder, replacing
from jodi.runtime.processes import gathered, on_first_process, rank


class Workspace:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def file(self, name: str, write: Callable[[Path], object], *, wait: bool = True) -> Path:
        """The file, which `write` makes unless an earlier run or another process has."""
        path = self.folder / name
        if not path.exists():
            with FileLock(f"{path}.lock", blocking=wait):
                if not path.exists():
                    with replacing(path) as draft:
                        write(draft)
        return path

    def array(self, name: str, compute: Callable[[], NDArray[Any]]) -> NDArray[Any]:
        return np.load(self.file(f"{name}.npy", lambda draft: _save(draft, compute())), mmap_mode="r")

    def shards(self, name: str, count: int, compute: Callable[[int], NDArray[Any]]) -> Iterator[Path]:
        """Each process takes the shards that no other is busy with, then waits for the rest. In order."""

        def shard(number: int, wait: bool) -> Path:
            return self.file(f"{name}-{number}.npy", lambda draft: _save(draft, compute(number)), wait=wait)

        for number in range(count):
            with suppress(Timeout):
                shard(number, wait=False)
        return (shard(number, wait=True) for number in range(count))


@contextmanager
def workspace_for(output: Path, identity: str) -> Iterator[Workspace]:
    """Beside the output, or in the cache where that is a stream. Only a failed job leaves it behind."""
    target = output.resolve()
    beside = target.with_name(f".{target.name}.unfinished")
    folder = cache_folder() / "unfinished" / identity if is_stream(output) else beside
    lock = FileLock(folder / "lock", blocking=False)

    def claim() -> None:
        try:
            lock.acquire()
        except Timeout:
            raise JodiError(
                f"Another job is writing {output}. Wait for it, or choose another output."
            ) from None
        except OSError as error:
            raise JodiError(f"Cannot write {output}: {error.strerror}.") from error

    on_first_process(claim)
    try:
        if not all(gathered(folder.is_dir())):
            raise JodiError(
                f"The processes do not share {folder.parent}. Write to a folder that all can reach."
            )
        yield Workspace(folder)
        gathered("finished")
    finally:
        lock.release()
    if rank() == 0:
        shutil.rmtree(folder, ignore_errors=True)


def _save(path: Path, array: NDArray[Any]) -> None:
    with path.open("wb") as stream:
        np.save(stream, array)
