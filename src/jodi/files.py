"""Content hashes, locks, writes that a kill cannot leave half done, and caches that notice damage."""

import json
import logging
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import xxhash
from filelock import FileLock, Timeout

from jodi.errors import JodiError

logger = logging.getLogger(__name__)


def fingerprint(*values: Any) -> str:
    """A stable hash of values that JSON can hold."""
    return xxhash.xxh3_128_hexdigest(json.dumps(values, sort_keys=True).encode())


def fingerprint_files(paths: Iterable[Path]) -> str:
    """A hash of the files' bytes, whatever their names and dates."""
    digests = []
    for path in paths:
        digest = xxhash.xxh3_128()
        with path.open("rb") as stream:
            while block := stream.read(1 << 20):
                digest.update(block)
        digests.append(digest.hexdigest())
    return fingerprint(digests)


@cache
def fingerprint_code() -> str:
    """A hash of all of Jodi's code and data tables, so that no cache outlives what filled it."""
    files = sorted(Path(__file__).parent.rglob("*"))
    return fingerprint_files(path for path in files if path.is_file() and "__pycache__" not in path.parts)


class BusyError(JodiError):
    """Another process holds a lock."""


@contextmanager
def locked(lock_file: Path, busy: str | None = None) -> Iterator[None]:
    """Wait for the lock or, given a `busy` message, raise it as a BusyError. A kill frees the lock."""
    lock_file.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(lock_file, blocking=busy is None)
    try:
        lock.acquire()
    except Timeout:
        raise BusyError(busy) from None
    try:
        yield
    finally:
        # filelock tries again if the file that it has locked was removed. Windows removes it on release.
        with suppress(OSError):
            lock_file.unlink()
        lock.release()


def beside(path: Path, role: str) -> Path:
    """The hidden name of something that serves `path`, such as its draft or its lock."""
    return path.with_name(f".{path.name}.{role}")


def remove(path: Path) -> None:
    """Remove a file, a link or a folder, if it is there."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def replacing(path: Path, busy: str | None = None) -> Iterator[Path]:
    """Yield a free path, for a file or a folder that takes the name `path` only when the block has finished.

    Writers of one path take turns, and `busy` is as in `locked`.
    """
    draft, previous = beside(path, "partial"), beside(path, "previous")
    with locked(beside(path, "lock"), busy):
        # A folder is replaced by two renames, and a kill may have come between them.
        if previous.exists() and not path.exists():
            previous.rename(path)
        remove(previous)
        remove(draft)
        try:
            yield draft
            if draft.is_dir() and path.exists():
                path.rename(previous)
            draft.replace(path)
            remove(previous)
        finally:
            remove(draft)


def seal(path: Path) -> None:
    """Record what a finished file or folder holds, in a hidden file beside it."""
    beside(path, "seal").write_text(_fingerprint_contents(path))


def is_intact(path: Path) -> bool:
    """Whether `path` was sealed, and no file of it has since been added, lost or changed. Reads every byte."""
    try:
        return beside(path, "seal").read_bytes() == _fingerprint_contents(path).encode()
    except FileNotFoundError:
        return False


def cached(path: Path, build: Callable[[Path], object], busy: str | None = None) -> Path:
    """`path`, which `build` writes as a file or a folder unless it is already there and intact.

    `build` is given a draft, as by `replacing`. One process builds while the others wait, unless `busy` is given.
    """
    if not is_intact(path):
        with locked(beside(path, "building"), busy):
            if not is_intact(path):
                if beside(path, "seal").exists():
                    logger.warning("%s is damaged, so it is being made again.", path)
                with replacing(path) as draft:
                    build(draft)
                seal(path)
    return path


def write_json(path: Path, value: Any) -> None:
    with replacing(path) as draft:
        draft.write_text(json.dumps(value, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")


def cache_folder() -> Path:
    """Where Jodi keeps what it can rebuild: `$JODI_CACHE`, or `jodi` under the Hugging Face home."""
    from huggingface_hub.constants import HF_HOME

    folder = Path(os.environ.get("JODI_CACHE") or Path(HF_HOME) / "jodi")
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _fingerprint_contents(path: Path) -> str:
    files = sorted(file for file in path.rglob("*") if file.is_file()) if path.is_dir() else [path]
    return fingerprint([file.relative_to(path).as_posix() for file in files], fingerprint_files(files))
