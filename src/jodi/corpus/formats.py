"""Open a file, standard input or two line-aligned files as a table."""

import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from jodi.corpus.delimited import read_delimited
from jodi.corpus.structured import read_json_lines, read_parquet, read_tmx
from jodi.corpus.table import (
    NOT_UTF8,
    HeaderTest,
    Record,
    Table,
    decode_lines,
    is_undecodable,
    read_lines,
    suffix_of,
    without_ending,
)
from jodi.errors import JodiError

STANDARD_INPUT = Path("-")
_JSON_SUFFIXES = {".jsonl", ".ndjson", ".json"}
DATA_SUFFIXES = {".tsv", ".tab", ".csv", ".txt", ".parquet", ".tmx", *_JSON_SUFFIXES}


def open_table(path: Path, is_header: HeaderTest) -> Table:
    suffix = suffix_of(path)
    if suffix in {".xlsx", ".xls", ".ods"}:
        raise JodiError(f'{path} is a workbook. Save the sheet as "CSV UTF-8" and give that file.')
    if path == STANDARD_INPUT:
        return _read_text("standard input", decode_lines(sys.stdin.buffer), None, suffix, is_header)
    if suffix == ".parquet":
        table = read_parquet(path)
    elif suffix == ".tmx":
        table = read_tmx(path)
    else:
        # A pipe can be read only once.
        rescan = read_lines(path) if path.is_file() else None
        table = _read_text(str(path), read_lines(path), rescan, suffix, is_header)
    table.paths = [path]
    return table


def open_aligned(src: Path, tgt: Path) -> Table:
    """Two files with one sentence a line. Their lengths are compared before any row is given."""
    for path in (src, tgt):
        if not path.is_file():
            raise JodiError(f"{path}: no such file. Line-aligned input is two files on disk.")
    lengths = [_filled_length(path) for path in (src, tgt)]
    if lengths[0] != lengths[1]:
        raise JodiError(
            f"{src} has {lengths[0]:,} lines and {tgt} has {lengths[1]:,}, so line {min(lengths) + 1:,} has "
            "no partner. Line-aligned files need the same number of lines."
        )
    return Table(f"{src} and {tgt}", "aligned", None, _aligned_records(src, tgt), paths=[src, tgt])


def _read_text(
    name: str, lines: Iterator[str], rescan: Iterable[str] | None, suffix: str, is_header: HeaderTest
) -> Table:
    first = next(lines, "")
    lines = chain([first] if first else [], lines)
    if suffix in _JSON_SUFFIXES or (not suffix and first.lstrip("\ufeff").startswith('{"')):
        return read_json_lines(name, lines, rescan)
    return read_delimited(name, lines, is_header, csv=suffix == ".csv", rescan=rescan)


def _filled_length(path: Path) -> int:
    """The number of lines, less one file's blank lines at the end."""
    return max((number for number, line in enumerate(read_lines(path), 1) if line.strip()), default=0)


def _aligned_records(src: Path, tgt: Path) -> Iterator[Record]:
    for number, lines in enumerate(zip(read_lines(src), read_lines(tgt), strict=False), 1):
        cells = [without_ending(line).removeprefix("\ufeff") for line in lines]
        broken = [path for path, cell in zip((src, tgt), cells, strict=True) if is_undecodable(cell)]
        yield Record(number, cells, problem=f"{NOT_UTF8} in {broken[0].name}" if broken else "")
