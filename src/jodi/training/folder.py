"""Decide whether a run starts, resumes or is refused, without losing what its folder holds."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from jodi.errors import JodiError
from jodi.files import write_json
from jodi.runtime.processes import on_first_process
from jodi.training.checkpoints import complete_checkpoints
from jodi.training.run import (
    BASELINE_FILE,
    CHECKPOINTS,
    EXAMPLE_FILES,
    FOLDS_FILE,
    MODEL_FOLDER,
    PENDING_FILE,
    RUN_FILE,
    RUN_FORMAT,
    SEEN_FILE,
    read_record,
)

_RESULTS = (RUN_FILE, FOLDS_FILE)
_CONTENTS = (CHECKPOINTS, MODEL_FOLDER, SEEN_FILE, BASELINE_FILE, *EXAMPLE_FILES.values(), "fold-[0-9]*")
_CHOICES = "Give another --output-dir, or --overwrite to replace it."


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    lock = FileLock(folder / ".lock", timeout=0)

    def acquire() -> None:
        try:
            lock.acquire()
        except Timeout:
            raise JodiError(f"Another process is training in {folder}. Give another --output-dir.") from None
        except OSError as error:
            raise JodiError(
                f"Cannot write to {folder}: {error.strerror}. Give another --output-dir."
            ) from None

    on_first_process(acquire)
    try:
        yield
    finally:
        lock.release()


def claim(folder: Path, identity: dict[str, Any], inputs: list[Path], overwrite: bool) -> bool:
    """Make the folder ready for this run. False means that it already holds this very run, finished."""
    finished = [folder / name for name in _RESULTS if (folder / name).exists()]
    pending = folder / PENDING_FILE
    contents = [path for pattern in _CONTENTS for path in folder.glob(pattern)]
    if finished and not overwrite:
        if changes := _changes(read_record(finished[0])["identity"], identity):
            raise JodiError(f"{folder} holds a finished run with {changes}. {_CHOICES}")
        return False
    if not finished and pending.exists():
        changes = _changes(read_record(pending)["identity"], identity)
        if not changes:
            return True
        if _has_progress(folder) and not overwrite:
            raise JodiError(f"Cannot resume {folder}: it was started with {changes}. {_CHOICES}")
    elif not finished and contents:
        raise JodiError(
            f"{folder} is not a run folder, and has a {contents[0].name} of its own. Choose another."
        )
    for used in inputs:
        if any(used.resolve().is_relative_to(path.resolve()) for path in contents):
            raise JodiError(
                f"Replacing {folder} would delete {used}, which this run reads. Choose another folder."
            )

    # In this order, a kill leaves neither a finished run with parts missing nor old checkpoints to resume.
    write_json(pending, {"format": RUN_FORMAT, "identity": {}})
    for path in (*finished, *contents):
        shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
    write_json(pending, {"format": RUN_FORMAT, "identity": identity})
    return True


def tidy(folder: Path) -> None:
    """Remove what only an unfinished run needs."""
    shutil.rmtree(folder / CHECKPOINTS, ignore_errors=True)
    (folder / PENDING_FILE).unlink(missing_ok=True)


def _has_progress(folder: Path) -> bool:
    folders = [folder, *folder.glob("fold-*")]
    return any(complete_checkpoints(each / CHECKPOINTS) or (each / RUN_FILE).exists() for each in folders)


def _changes(before: dict[str, Any], now: dict[str, Any]) -> str:
    if not before:
        return "other settings"
    described = {"data": "other data", "model": "another model"}
    # A key that a later Jodi added is not in an earlier run's record.
    return ", ".join(
        described.get(key, f"{key} {before[key]} (now {now[key]})")
        for key in now
        if key in before and before[key] != now[key]
    )
