"""Output files that take their names only when all are complete, and never an input's name."""

import gzip
import os
import shutil
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import combinations
from pathlib import Path
from typing import IO

from jodi.corpus.formats import STANDARD_INPUT
from jodi.errors import JodiError

STANDARD_OUTPUT = Path("-")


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
        touched = [path] if is_stream(path) else [path, _draft_of(path)]
        if any(_identity(file, sys.stdout if file == STANDARD_OUTPUT else None) in read for file in touched):
            name = "Standard output" if path == STANDARD_OUTPUT else path
            raise JodiError(f"{name} is also an input, and Jodi never overwrites one. Write to another file.")
    for first, second in combinations(outputs, 2):
        if first.resolve() == second.resolve() and first != Path(os.devnull):
            raise JodiError(f"{first} is given for two outputs. Give each its own file.")


@contextmanager
def open_outputs(paths: Sequence[Path]) -> Iterator[list[IO[bytes]]]:
    """A stream for each path. The first file is the last to appear, so that it vouches for the others."""
    files = [path.resolve() for path in paths if not is_stream(path)]
    try:
        with ExitStack() as stack:
            yield [stack.enter_context(_opened(path)) for path in paths]
        # An older file must not stand beside a newer partner, should the job be killed between two renames.
        for path in files:
            if path.exists():
                shutil.copymode(path, _draft_of(path))
                if len(files) > 1:
                    path.unlink()
        for path in reversed(files):
            _draft_of(path).replace(path)
    finally:
        for path in files:
            with suppress(OSError):
                _draft_of(path).unlink()


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    if path == STANDARD_OUTPUT:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    in_place = is_stream(path)
    with path.open("ab") if in_place else _new_draft(path) as stream:
        if path.suffix.lower() == ".gz":
            # With no name or date in the header, the same rows give the same bytes.
            with gzip.GzipFile("", "wb", 4, stream, mtime=0) as packed:
                yield packed  # type: ignore[misc]
        else:
            yield stream
        if not in_place:
            stream.flush()
            os.fsync(stream.fileno())


def _new_draft(path: Path) -> IO[bytes]:
    draft = _draft_of(path)
    try:
        draft.parent.mkdir(parents=True, exist_ok=True)
        draft.unlink(missing_ok=True)
        return draft.open("xb")
    except OSError as error:
        raise JodiError(f"Cannot write {path}: {error.strerror}.") from error


def _draft_of(path: Path) -> Path:
    target = path.resolve()
    return target.with_name(f".{target.name}.partial")


def _identity(path: Path, stream: IO[str] | None) -> tuple[int, int] | None:
    with suppress(OSError, ValueError):
        status = os.fstat(stream.fileno()) if stream else path.stat()
        if stat.S_ISREG(status.st_mode):
            return status.st_dev, status.st_ino
    return None
