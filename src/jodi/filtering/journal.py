"""The verdicts that a job has finished, kept on disk so that no row is scored twice.

A resumed job reads its input from the top and writes its outputs afresh, which takes seconds. So nothing
has to be known about where a killed job's half-written gzip or Parquet file broke off.
"""

import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import xxhash
from filelock import FileLock, Timeout

from jodi.errors import JodiError
from jodi.scoring.verdicts import SentencePair, Verdict

_FILE = "verdicts.jsonl"


class BusyError(JodiError):
    """Another job holds the folder."""


class Journal:
    """Its first line says what the job is. Each further line has one chunk's hash and verdicts."""

    def __init__(self, stream: IO[bytes], output: str) -> None:
        self._stream, self._output = stream, output
        self._first_chunk = 0

    def begin(self, identity: dict[str, str], restart: bool) -> bool:
        """Whether there is progress to go on from. That of a different job is refused."""
        earlier = self._read()
        self._first_chunk = self._stream.tell()
        if restart or earlier is None or self._read() is None:
            self._stream.seek(0)
            self._stream.truncate()
            self._write(identity)
            self._first_chunk = self._stream.tell()
            return False
        if changed := [name for name in identity if earlier.get(name) != identity[name]]:
            raise self._stale(" and ".join(changed))
        return True

    def rewind(self) -> None:
        self._stream.seek(self._first_chunk)

    def recall(self, pairs: Sequence[SentencePair]) -> list[Verdict] | None:
        """The next chunk's verdicts, or None from the point where the earlier job stopped."""
        entry = self._read()
        if entry is None:
            return None
        # Standard input cannot be hashed beforehand, so a change in it shows only here.
        if entry["pairs"] != _hash(pairs):
            raise self._stale("input")
        return [Verdict(*verdict) for verdict in entry["verdicts"]]

    def record(self, pairs: Sequence[SentencePair], verdicts: Sequence[Verdict]) -> None:
        self._write({"pairs": _hash(pairs), "verdicts": verdicts})

    def _read(self) -> dict[str, Any] | None:
        start = self._stream.tell()
        line = self._stream.readline()
        try:
            return json.loads(line if line.endswith(b"\n") else b"")
        except ValueError:
            # The job was killed in the middle of this line.
            self._stream.seek(start)
            self._stream.truncate()
            return None

    def _write(self, entry: dict[str, Any]) -> None:
        self._stream.write(json.dumps(entry, separators=(",", ":")).encode() + b"\n")
        self._stream.flush()

    def _stale(self, changed: str) -> JodiError:
        return JodiError(
            f"Cannot resume the unfinished job for {self._output}: its {changed} changed.\n"
            "Repeat its command to finish it, or add --restart to discard its progress."
        )


@contextmanager
def open_journal(folder: Path, output: str) -> Iterator[Journal]:
    """The folder outlives the job only if the job fails with some progress to its name."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / "lock", blocking=False).acquire()
    except Timeout:
        raise BusyError(f"Another job is writing {output}. Wait for it, or choose another output.") from None
    except OSError as error:
        raise JodiError(f"Cannot write {output}: {error.strerror}.") from error
    path, is_over = folder / _FILE, False
    path.touch()
    try:
        with lock, path.open("r+b") as stream:
            try:
                yield Journal(stream, output)
                is_over = True
            except BrokenPipeError:
                # As under `| head`, where the rest was never wanted.
                is_over = True
                raise
            finally:
                stream.seek(0)
                is_over = is_over or not (stream.readline() and stream.readline())
    finally:
        if is_over:
            shutil.rmtree(folder, ignore_errors=True)


def _hash(pairs: Sequence[SentencePair]) -> str:
    return xxhash.xxh3_64_hexdigest("\0".join(side for pair in pairs for side in pair).encode())
