"""Choose the writer for an output: the format that its extension names, or else the input's."""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from jodi.corpus.columns.names import side_of_file
from jodi.corpus.formats.aligned import AlignedWriter
from jodi.corpus.formats.conll import CONLL, ConllWriter
from jodi.corpus.formats.delimited import CsvWriter, TsvWriter
from jodi.corpus.formats.json_rows import JsonArrayWriter, JsonLinesWriter
from jodi.corpus.formats.memory import Collector
from jodi.corpus.formats.recognition import FORMATS, other_format
from jodi.corpus.formats.workbook import WorkbookWriter
from jodi.corpus.formats.writer import Writer
from jodi.corpus.streams import suffix_of
from jodi.corpus.writing.layout import Added, Layout
from jodi.corpus.writing.outputs import STANDARD_OUTPUT
from jodi.errors import JodiError
from jodi.languages import ENGLISH

logger = logging.getLogger(__name__)

_OUTPUT_FORMATS = FORMATS | {".xml": "tmx"}
_READ_ONLY = {
    ".arrow": "Arrow",
    ".xls": "an old workbook",
    ".xlsm": "a workbook with macros",
    ".xlsb": "a binary workbook",
    ".ods": "an OpenDocument workbook",
}
_WRITERS: dict[str, type[Writer]] = {
    "tsv": TsvWriter, "csv": CsvWriter, "jsonl": JsonLinesWriter, "json": JsonArrayWriter,
    "workbook": WorkbookWriter, "aligned": AlignedWriter, CONLL: ConllWriter,
}  # fmt: skip


def check_formats(paths: Sequence[Path]) -> None:
    """`paths` are one table, or the two sides of a corpus."""
    if len(paths) > 2:
        raise JodiError(f"{len(paths)} output files were given. Give one, or one for each language.")
    for path in paths:
        suffix, other = suffix_of(path), None if suffix_of(path) == ".xml" else other_format(path)
        if scheme := re.match(r"(\w{2,}):/", path.as_posix()):
            raise JodiError(
                f"Jodi writes files, and {scheme[1]}:// is an address. Write a file, and then upload it."
            )
        if other or suffix in _READ_ONLY:
            raise JodiError(
                f"Jodi cannot write {path}, which would be {other[0] if other else _READ_ONLY[suffix]}. Use .tsv, "
                ".csv, .jsonl, .parquet, .xlsx or .tmx, and .gz to compress."
            )
        if len(paths) == 2 and suffix in _OUTPUT_FORMATS:
            raise JodiError(
                f"{path} names a table, but two outputs hold one sentence a line, as in "
                "-o clean.en clean.hi. Give one file for a table."
            )


@contextmanager
def writing(
    paths: Sequence[Path], streams: Sequence[IO[bytes]], layout: Layout, added: Sequence[Added] = ()
) -> Iterator[Writer]:
    kind, copy = _chosen(paths, layout)
    writer = _writer_class(kind)(streams, layout, added, copy and layout.uniform)
    if isinstance(writer, AlignedWriter):
        writer.english_file = _english_file(paths)
    writer.start()
    try:
        yield writer
        writer.finish()
    finally:
        writer.close()
    if writer.altered:
        output = "standard output" if paths[0] == STANDARD_OUTPUT else paths[0]
        change = f"a tab, line break or control character that {output} cannot hold became a space"
        logger.warning(
            "In %s of the rows, %s. A .jsonl, .csv or .parquet output keeps everything.",
            f"{writer.altered:,}",
            "a cell was cut to what a workbook can hold" if kind == "workbook" else change,
        )


@contextmanager
def collecting(layout: Layout, added: Sequence[Added] = ()) -> Iterator[Collector]:
    """For a corpus in memory: the writer's `data` has the rows, as the same kind of object."""
    writer = Collector([], layout, added, copy=True)
    writer.start()
    yield writer


def _chosen(paths: Sequence[Path], layout: Layout) -> tuple[str, bool]:
    """The format, and whether it is the input's own."""
    table, suffix = layout.table, suffix_of(paths[0])
    named = _OUTPUT_FORMATS.get(suffix)
    if len(paths) == 2:
        return "aligned", table.format == "aligned"
    if layout.src == layout.tgt and "tmx" in (named, None if named else table.format):
        raise JodiError(
            "A translation memory has no place for these answers. Use .tsv, .csv, .jsonl or .parquet."
        )
    if table.format == CONLL and layout.uniform and named in (None, "tsv", "csv"):
        return CONLL, True
    if table.format == "aligned" or (named and suffix not in map(suffix_of, table.files)):
        return named or "tsv", named == table.format and table.delimiter in "\t,;"
    if table.format in ("memory", CONLL) or (table.format in ("parquet", "workbook") and not named):
        return "tsv", False
    return table.format, True


def _english_file(paths: Sequence[Path]) -> int | None:
    is_english = [(side := side_of_file(path)) is not None and side[0] == ENGLISH.code for path in paths]
    return is_english.index(True) if is_english.count(True) == 1 else None


def _writer_class(kind: str) -> type[Writer]:
    if kind == "parquet":
        from jodi.corpus.formats.arrow import ParquetWriter

        return ParquetWriter
    if kind == "tmx":
        from jodi.corpus.formats.tmx import TmxWriter

        return TmxWriter
    return _WRITERS[kind]
