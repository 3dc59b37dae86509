"""Any file of rows, as a stream of records."""

import gzip
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, NamedTuple

from jodi.errors import JodiError

_UNDECODABLE = re.compile("[\ud800-\udfff]")
_NOT_TEXT = re.compile("\udcff\udcfe|\udcfe\udcff|\x1f\udc8b|PK\x03\x04|PAR1\x15|(?:.\0){3}|(?:\0.){3}")
BOM = "\ufeff"
NOT_UTF8 = "undecodable: not UTF-8"
SAVE_AS_UTF8 = 'Save the file as UTF-8 (in Excel, "CSV UTF-8").'


class Record(NamedTuple):
    """One row. `raw` is its text in the file, line ending included; `problem` says why it has no cells.

    `spare` counts the empty cells that the text has beyond the table's width, or lacks if negative.
    `origin` is what a writer needs where `raw` cannot serve: two files' lines, or a Parquet batch and place.
    """

    line: int
    cells: list[Any]
    raw: str = ""
    problem: str = ""
    spare: int = 0
    origin: Any = None

    @property
    def is_blank(self) -> bool:
        return not self.problem and all(cell is None or not str(cell).strip() for cell in self.cells)


@dataclass
class Table:
    """`preamble` is the text before the first record: a byte-order mark, title rows and the header.

    `origin` is what else a writer needs: two files' byte-order marks, or a Parquet schema.
    """

    name: str
    format: str
    columns: list[str] | None
    records: Iterator[Record]
    preamble: str = ""
    title_rows: int = 0
    delimiter: str = "\t"
    quoted: bool = False
    paths: list[Path] = field(default_factory=list)
    origin: Any = None


class OneColumnError(JodiError):
    """The file is plain text, with one sentence a line."""


HeaderTest = Callable[[list[str]], bool]


def suffix_of(path: Path) -> str:
    """The extension that names the format, in lower case and without `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def open_bytes(path: Path) -> IO[bytes]:
    return gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")  # type: ignore[return-value]


def read_lines(path: Path) -> Iterator[str]:
    """Lines with their endings. Bytes that are not UTF-8 become surrogates, which can be written back."""
    with reading(path), open_bytes(path) as stream:
        yield from decode_lines(str(path), stream)


def decode_lines(name: str, stream: IO[bytes]) -> Iterator[str]:
    lines = (line.decode("utf-8", "surrogateescape") for line in stream)
    for first in islice(lines, 1):
        # Otherwise every row of a UTF-16 or compressed file would be reported as broken, one by one.
        if _NOT_TEXT.match(first):
            raise JodiError(f"{name}, line 1: not UTF-8 text. {SAVE_AS_UTF8} Unpack it if need be.")
        yield first
    yield from lines


def split_bom(lines: Iterable[str]) -> tuple[str, Iterator[str]]:
    """The byte-order mark if there is one, and the lines without it."""
    rest = iter(lines)
    first = next(rest, "")
    text = first.removeprefix(BOM)
    return BOM if text != first else "", chain([text] if text else [], rest)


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
