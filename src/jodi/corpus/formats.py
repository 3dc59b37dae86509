"""Open a file, standard input or two line-aligned files as a table."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, zip_longest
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
    open_bytes,
    read_lines,
    reading,
    split_bom,
    suffix_of,
    without_ending,
)
from jodi.errors import JodiError

STANDARD_INPUT = Path("-")
WORKBOOK_SUFFIXES = {".xlsx", ".xls", ".ods"}
ARCHIVE_SUFFIXES = {".zip", ".tar", ".tgz", ".bz2", ".xz", ".zst", ".7z"}
_JSON_SUFFIXES = {".jsonl", ".ndjson", ".json"}
_JSON_OBJECT = re.compile(r'\ufeff?\s*\{\s*"[^"]*"\s*:')
CONLL_SUFFIXES = {".conll", ".conllu", ".iob", ".iob2", ".bio"}
DATA_SUFFIXES = {".tsv", ".tab", ".csv", ".txt", ".parquet", ".tmx", *_JSON_SUFFIXES}
# Given a text file's name, its lines and, unless it is a pipe, the same lines again.
TextReader = Callable[[str, Iterator[str], Iterable[str] | None], Table]


def open_table(path: Path, is_header: HeaderTest) -> Table:
    csv = suffix_of(path) == ".csv"
    return open_with(
        path, lambda name, lines, rescan: read_delimited(name, lines, is_header, csv=csv, rescan=rescan)
    )


def open_with(path: Path, read_text: TextReader) -> Table:
    """`read_text` takes every file that is not JSON Lines, Parquet or TMX."""
    suffix = suffix_of(path)
    if suffix in WORKBOOK_SUFFIXES:
        raise JodiError(f'{path} is a workbook. Save the sheet as "CSV UTF-8" and give that file.')
    if suffix in ARCHIVE_SUFFIXES:
        raise JodiError(f"{path} is packed in a way that Jodi does not read. Unpack it, or use gzip.")
    if path == STANDARD_INPUT:
        lines = decode_lines("standard input", sys.stdin.buffer)
        return _read_text("standard input", lines, None, suffix, read_text)
    if suffix == ".parquet":
        table = read_parquet(path)
    elif suffix == ".tmx":
        table = read_tmx(path)
    else:
        # A pipe can be read only once.
        rescan = read_lines(path) if path.is_file() else None
        table = _read_text(str(path), read_lines(path), rescan, suffix, read_text)
    table.paths = [path]
    return table


def open_aligned(src: Path, tgt: Path) -> Table:
    """Two files with one sentence a line. Their lengths are compared before any row is given."""
    for path in (src, tgt):
        if not path.is_file():
            raise JodiError(f"{path}: no such file. Line-aligned input is two files on disk.")
        if suffix_of(path) in {".parquet", ".tmx", ".jsonl"}:
            raise JodiError(f"{path} is not plain text. Two files are the two sides of one corpus, by line.")
    if all("\t" in line for path in (src, tgt) for line in islice(chain(read_lines(path), [""]), 3)):
        raise JodiError(
            f"{src} and {tgt} both have columns, but two files are the two sides of one corpus. "
            "To read several tables, give the folder that holds them."
        )
    lengths, filled = zip(_lengths(src), _lengths(tgt), strict=True)
    if lengths[0] != lengths[1] and filled[0] != filled[1]:
        raise JodiError(
            f"{src} has {lengths[0]:,} lines and {tgt} has {lengths[1]:,}, so line {min(lengths) + 1:,} has "
            "no partner. Line-aligned files need the same number of lines."
        )
    marks, sides = zip(split_bom(read_lines(src)), split_bom(read_lines(tgt)), strict=True)
    records = _aligned_records([src, tgt], sides)
    return Table(f"{src} and {tgt}", "aligned", None, records, paths=[src, tgt], origin=marks)


def estimate_rows(table: Table) -> int | None:
    """A quick count that is close enough for a progress bar. A pipe cannot be read twice, so has none."""
    if not table.paths or not table.paths[0].is_file():
        return None
    with reading(table.paths[0]), open_bytes(table.paths[0]) as stream:
        if table.format == "parquet":
            from pyarrow.parquet import read_metadata

            return read_metadata(stream).num_rows
        end, above = (b"</tu>", 0) if table.format == "tmx" else (b"\n", table.preamble.count("\n"))
        return sum(block.count(end) for block in iter(lambda: stream.read(1 << 20), b"")) - above


def _read_text(
    name: str, lines: Iterator[str], rescan: Iterable[str] | None, suffix: str, read_text: TextReader
) -> Table:
    first = next(lines, "")
    lines = chain([first] if first else [], lines)
    if suffix in _JSON_SUFFIXES or (suffix in {"", ".txt"} and _JSON_OBJECT.match(first)):
        return read_json_lines(name, lines, rescan)
    return read_text(name, lines, rescan)


def _lengths(path: Path) -> tuple[int, int]:
    """The number of lines, and that number less the blank lines at the end."""
    lines = filled = 0
    for lines, line in enumerate(read_lines(path), 1):
        if line.strip():
            filled = lines
    return lines, filled


def _aligned_records(paths: list[Path], sides: Iterable[Iterable[str]]) -> Iterator[Record]:
    for number, lines in enumerate(zip_longest(*sides, fillvalue=""), 1):
        broken = [path for path, line in zip(paths, lines, strict=True) if is_undecodable(line)]
        problem = f"{NOT_UTF8} in {broken[0].name}" if broken else ""
        yield Record(number, [without_ending(line) for line in lines], problem=problem, origin=lines)
