"""The answers that a job has finished, kept on disk so that no row goes to the model twice.

A resumed job reads its input from the top and writes its outputs afresh, which takes seconds. So nothing
has to be known about where a killed job's half-written gzip or Parquet file broke off.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import xxhash

from jodi.corpus.writing.outputs import STANDARD_OUTPUT, claimed
from jodi.errors import JodiError


class Journal:
    """Each line is a checksum and a JSON entry. The first says what the job is, and the others hold a chunk each."""

    def __init__(self, stream: IO[bytes], output: Path) -> None:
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

    def recall(self, examples: Sequence[Any]) -> list[Any] | None:
        """The next chunk's answers, or None from the point where the earlier job stopped."""
        entry = self._read()
        if entry is None:
            return None
        # Standard input cannot be hashed beforehand, so a change in it shows only here.
        if entry["examples"] != _hash(examples):
            raise self._stale("input")
        return entry["answers"]

    def record(self, examples: Sequence[Any], answers: Sequence[Any]) -> None:
        self._write({"examples": _hash(examples), "answers": answers})

    def _read(self) -> dict[str, Any] | None:
        start = self._stream.tell()
        checksum, _, entry = self._stream.readline().partition(b" ")
        if checksum == _checksum(entry):
            return json.loads(entry)
        # The journal ends here, or was cut off or damaged. What follows is worked out again.
        self._stream.seek(start)
        self._stream.truncate()
        return None

    def _write(self, value: dict[str, Any]) -> None:
        entry = json.dumps(value, separators=(",", ":")).encode() + b"\n"
        self._stream.write(_checksum(entry) + b" " + entry)
        self._stream.flush()

    def _stale(self, changed: str) -> JodiError:
        output = "standard output" if self._output == STANDARD_OUTPUT else self._output
        return JodiError(
            f"Cannot resume the unfinished job for {output}: its {changed} changed.\n"
            "Repeat its command to finish it, or add --restart to discard its progress."
        )


@contextmanager
def open_journal(folder: Path, output: Path) -> Iterator[Journal]:
    """The folder outlives the job only if the job fails with some progress to its name."""
    path = folder / "journal"
    with claimed(folder, output):
        path.touch()
        try:
            with path.open("r+b") as stream:
                yield Journal(stream, output)
        except BaseException as error:
            with path.open("rb") as stream:
                has_progress = stream.readline() and stream.readline()
            # Under `| head`, the rest was never wanted.
            if not has_progress or isinstance(error, BrokenPipeError):
                path.unlink()
            raise


def _checksum(entry: bytes) -> bytes:
    return xxhash.xxh3_64_hexdigest(entry).encode()


def _hash(examples: Sequence[Any]) -> str:
    return xxhash.xxh3_64_hexdigest(json.dumps(examples, ensure_ascii=False).encode("utf-8", "surrogatepass"))
