"""Choose the writer for an output: the format that its extension names, or else the input's."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from jodi.corpus.formats import ARCHIVE_SUFFIXES, WORKBOOK_SUFFIXES
from jodi.corpus.layout import Added, Layout
from jodi.corpus.outputs import STANDARD_OUTPUT
from jodi.corpus.table import suffix_of
from jodi.corpus.text_writers import AlignedWriter, CsvWriter, JsonLinesWriter, TsvWriter, Writer
from jodi.errors import JodiError

logger = logging.getLogger(__name__)

_FORMATS = {
    ".tsv": "tsv", ".tab": "tsv", ".csv": "csv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl",
    ".parquet": "parquet", ".tmx": "tmx",
}  # fmt: skip


def check_formats(paths: Sequence[Path]) -> None:
    """`paths` are one table, or the two sides of a corpus."""
    if len(paths) > 2:
        raise JodiError(f"{len(paths)} output files were given. Give one, or one for each language.")
    for path in paths:
        suffix = suffix_of(path)
        if suffix in ARCHIVE_SUFFIXES | WORKBOOK_SUFFIXES:
            raise JodiError(
                f"Jodi cannot write {path}. Use .tsv, .csv, .jsonl, .parquet or .tmx, and .gz to compress."
            )
        if len(paths) == 2 and suffix in _FORMATS:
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
    writer.start()
    try:
        yield writer
        writer.finish()
    finally:
        writer.close()
    if writer.altered:
        logger.warning(
            "In %s of the rows, a tab, line break or control character that %s cannot hold became a space. "
            "A .jsonl, .csv or .parquet output keeps them.",
            f"{writer.altered:,}",
            "standard output" if paths[0] == STANDARD_OUTPUT else paths[0],
        )


def _chosen(paths: Sequence[Path], layout: Layout) -> tuple[str, bool]:
    """The format, and whether it is the input's own."""
    table, suffix = layout.table, suffix_of(paths[0])
    if len(paths) == 2:
        return "aligned", table.format == "aligned"
    if suffix in _FORMATS and not (table.format != "aligned" and suffix in map(suffix_of, table.paths)):
        return _FORMATS[suffix], _FORMATS[suffix] == table.format and table.delimiter != "|"
    if table.format == "aligned" or (table.format == "parquet" and suffix != ".parquet"):
        return "tsv", False
    return table.format, True


def _writer_class(kind: str) -> type[Writer]:
    if kind == "parquet":
        from jodi.corpus.parquet_writer import ParquetWriter

        return ParquetWriter
    if kind == "tmx":
        from jodi.corpus.tmx_writer import TmxWriter

        return TmxWriter
    writers: dict[str, type[Writer]] = {"tsv": TsvWriter, "csv": CsvWriter, "jsonl": JsonLinesWriter}
    return writers.get(kind, AlignedWriter)
