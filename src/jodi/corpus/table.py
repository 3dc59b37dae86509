"""Any file of rows, as a stream of records."""

import gzip
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, NamedTuple

from jodi.errors import JodiError

_UNDECODABLE = re.compile("[\ud800-\udfff]")
NOT_UTF8 = "undecodable: not UTF-8"
SAVE_AS_UTF8 = 'Save the file as UTF-8 (in Excel, "CSV UTF-8").'


class Record(NamedTuple):
    """One row. `raw` is its text in the file, line ending included; `problem` says why it has no cells."""

    line: int
    cells: list[Any]
    raw: str = ""
    problem: str = ""

    @property
    def is_blank(self) -> bool:
        return not self.problem and all(cell is None or not str(cell).strip() for cell in self.cells)


@dataclass
class Table:
    """`preamble` is the text before the first record: a byte-order mark, title rows and the header."""

    name: str
    format: str
    columns: list[str] | None
    records: Iterator[Record]
    preamble: str = ""
    title_rows: int = 0
    delimiter: str = "\t"
    quoted: bool = False
    paths: list[Path] = field(default_factory=list)


HeaderTest = Callable[[list[str]], bool]


def suffix_of(path: Path) -> str:
    """The extension that names the format, in lower case and without `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def open_bytes(path: Path) -> IO[bytes]:
    return gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")  # type: ignore[return-value]


def read_lines(path: Path) -> Iterator[str]:
    """Lines with their endings. Bytes that are not UTF-8 survive as surrogates, so a row can be written back."""
    with reading(path), open_bytes(path) as stream:
        yield from decode_lines(stream)


def decode_lines(stream: IO[bytes]) -> Iterator[str]:
    return (line.decode("utf-8", "surrogateescape") for line in stream)


def is_undecodable(text: str) -> bool:
    return _UNDECODABLE.search(text) is not None


def without_ending(line: str) -> str:
    return line.removesuffix("\n").rstrip("\r")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zlib.error) as error:
        raise JodiError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from error
