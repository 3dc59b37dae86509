"""Output files that take their names only when all are complete, and never an input's name."""

import os
import shutil
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import combinations
from pathlib import Path
from typing import IO

from xopen import xopen

from jodi.corpus.streams import STANDARD_INPUT
from jodi.errors import JodiError
from jodi.files import beside, cache_folder, locked, replacing

STANDARD_OUTPUT = Path("-")
_COMPRESSION_LEVELS = {"gz": 4, "bz2": 9, "xz": 3, "zst": 3}


def is_stream(path: Path) -> bool:
    """Standard output, a pipe or a device, which is written in place."""
    is_descriptor = str(path).startswith(("/dev/std", "/dev/fd/", "/proc/self/fd/"))
    return path == STANDARD_OUTPUT or is_descriptor or (path.exists() and not path.is_file())


def check_outputs(outputs: Sequence[Path], inputs: Sequence[Path]) -> None:
    """Compare files rather than names, so that links and shell redirections are caught too."""
    read = {_identity(path, sys.stdin if path == STANDARD_INPUT else None) for path in inputs} - {None}
    for path in outputs:
        if path.is_dir():
            raise JodiError(f"{path} is a folder. Give a file name, such as {path / 'clean.tsv'}.")
        touched = [path] if is_stream(path) else [path, beside(path.resolve(), "partial")]
        if any(_identity(file, sys.stdout if file == STANDARD_OUTPUT else None) in read for file in touched):
            name = "Standard output" if path == STANDARD_OUTPUT else path
            raise JodiError(f"{name} is also an input, and Jodi never overwrites one. Write to another file.")
    for first, second in combinations(outputs, 2):
        if first.resolve() == second.resolve() and first != Path(os.devnull):
            raise JodiError(f"{first} is given for two outputs. Give each its own file.")


@contextmanager
def open_outputs(paths: Sequence[Path]) -> Iterator[list[IO[bytes]]]:
    """A stream for each path, which is locked. The first file appears last, so that it vouches for the others."""
    with ExitStack() as renames:
        drafts = {}
        for path in paths:
            if not is_stream(path):
                with _naming_failure(path):
                    drafts[path] = renames.enter_context(replacing(path.resolve(), _busy(path)))
        with ExitStack() as streams:
            yield [streams.enter_context(_opened(path, drafts.get(path))) for path in paths]
        for path, draft in drafts.items():
            if path.exists():
                shutil.copymode(path, draft)
                # An older file must not stand beside a newer partner, should a kill come between two renames.
                if len(drafts) > 1:
                    path.resolve().unlink()


def unfinished_folder(output: Path, identity: str) -> Path:
    """Where a job keeps its progress: beside its output or, if that is a stream, in the cache."""
    if is_stream(output):
        return cache_folder() / "unfinished" / identity
    return beside(output.resolve(), "unfinished")


@contextmanager
def claimed(folder: Path, output: Path) -> Iterator[None]:
    """Make the folder of an unfinished job, keep other jobs out of it, and remove it if the block succeeds."""
    with ExitStack() as stack:
        with _naming_failure(output):
            stack.enter_context(locked(folder.with_name(f"{folder.name}.lock"), _busy(output)))
            folder.mkdir(exist_ok=True)
        try:
            yield
            shutil.rmtree(folder, ignore_errors=True)
        finally:
            # A job that failed before it had done anything leaves nothing behind.
            with suppress(OSError):
                folder.rmdir()


@contextmanager
def _opened(path: Path, draft: Path | None) -> Iterator[IO[bytes]]:
    if path == STANDARD_OUTPUT:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    with _naming_failure(path):
        file = draft.open("xb") if draft else path.open("ab")
    with file:
        if (compression := path.suffix.lower()[1:]) in _COMPRESSION_LEVELS:
            # With no threads xopen runs no other program, and the same rows give the same bytes.
            with xopen(file, "wb", _COMPRESSION_LEVELS[compression], 0, format=compression) as packed:
                yield packed
        else:
            yield file
        if draft:
            file.flush()
            os.fsync(file.fileno())


@contextmanager
def _naming_failure(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise JodiError(f"Cannot write {path}: {error.strerror}.") from error


def _busy(path: Path) -> str:
    return f"Another job is writing {path}. Wait for it, or choose another output."


def _identity(path: Path, stream: IO[str] | None) -> tuple[int, int] | None:
    with suppress(OSError, ValueError):
        status = os.fstat(stream.fileno()) if stream else path.stat()
        if stat.S_ISREG(status.st_mode):
            return status.st_dev, status.st_ino
    return None
