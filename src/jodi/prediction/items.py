"""Add a tagger's, classifier's or translator's answer to each row, in the input's own format."""

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import IO, NamedTuple

from jodi.corpus.columns import ReadOptions, peek
from jodi.corpus.conll import CONLL, sentences_in
from jodi.corpus.formats import open_aligned
from jodi.corpus.items import Item
from jodi.corpus.layout import Added, Layout, free_names
from jodi.corpus.outputs import check_outputs, open_outputs
from jodi.corpus.pairs import text_of
from jodi.corpus.sources import AlignedFiles, Part, Source, paths_of, resolve
from jodi.corpus.table import Record, Table, suffix_of
from jodi.corpus.tagged import joined, listed_in, word_column
from jodi.corpus.text_writers import TsvWriter, Writer
from jodi.corpus.texts import input_columns, open_texts
from jodi.corpus.writers import check_formats, writing
from jodi.errors import JodiError
from jodi.progress import progress
from jodi.runs.run import Run
from jodi.runtime.hardware import use_all_cores

logger = logging.getLogger(__name__)

_ADDED = {"tagging": "tags", "classification": "label", "translation": "translation"}
_CHUNK_CHARACTERS = 200_000


class _Unit(NamedTuple):
    """A row, or the lines of a CoNLL sentence, and the text in it if there is any."""

    records: list[Record]
    item: Item | None


def predict_items(run: Run, source: Source, options: ReadOptions, output: Path) -> int:
    if int(os.environ.get("WORLD_SIZE", 1)) > 1:
        raise JodiError(
            f"A {run.task.name} model predicts in one process. Run jodi predict without a launcher."
        )
    use_all_cores()
    parts = resolve(source, options.language, run.task.schema.suffixes)
    check_formats([output])
    check_outputs([output], paths_of(parts))
    first = _opened(parts[0], options, run)
    for other in (_opened(part, options, run) for part in parts[1:]):
        if _shape(other) != _shape(first):
            raise JodiError(
                f"{first.name} and {other.name} differ in format or columns. Give them one by one."
            )
    columns = [word_column(first, options)] if first.format == CONLL else _columns(first, options, run)
    tables = chain([first], (_opened(part, options, run) for part in parts[1:]))
    units = (unit for table in tables for unit in _units(table, columns, run.task.name, table is not first))

    answered, unread = 0, []
    with (
        open_outputs([output]) as streams,
        _writer(first, columns, output, streams, _ADDED[run.task.name]) as writer,
        progress("Predicting", None, "rows") as bar,
    ):
        for chunk in _chunks(units):
            items = [unit.item for unit in chunk if unit.item]
            answers = iter(run.predictor.predict(items))
            for records, item in chunk:
                _write(writer, records, next(answers) if item else "", first.format == CONLL)
                unread += [record.line for record in records if record.problem]
            answered += len(items)
            bar.update(len(chunk))
    if unread:
        logger.warning(
            "Rows that are malformed or not UTF-8 got no answer: %s, the first on line %d.",
            f"{len(unread):,}",
            unread[0],
        )
    return answered


def _opened(part: Part, options: ReadOptions, run: Run) -> Table:
    if isinstance(part, AlignedFiles):
        return open_aligned(part.src, part.tgt)
    return open_texts(part, options, may_be_conll=run.task.name == "tagging")


def _shape(table: Table) -> tuple[object, ...]:
    head = peek(table)
    return table.format, table.columns, table.delimiter, table.quoted, len(head[0].cells) if head else None


def _columns(table: Table, options: ReadOptions, run: Run) -> list[int]:
    count = (
        {True: 2, False: 1, None: None}[run.metadata.get("text_pairs")]
        if run.task.name == "classification"
        else 1
    )
    return input_columns(table, options, run.task.name, count)


def _units(table: Table, columns: list[int], task: str, follows_another: bool) -> Iterator[_Unit]:
    if table.format == CONLL:
        if follows_another:
            yield _Unit([Record(0, [], "\n")], None)
        for records in sentences_in(table):
            words = [record.cells[columns[0]] for record in records if record.cells]
            yield _Unit(records, Item(joined(words)) if words else None)
        return
    for record in table.records:
        cells = [record.cells[column] for column in columns] if record.cells else [None]
        if task == "tagging" and not isinstance(cells[0], dict | bytes):
            cells = [joined(listed_in(cells[0]))]
        if any(isinstance(cell, list | dict | bytes) for cell in cells):
            raise JodiError(
                f"{table.name}, line {record.line}: the cell is not text. Choose it with --src-column."
            )
        text, *second = texts = list(map(text_of, cells))
        yield _Unit([record], Item(text, "", *second) if all(texts) else None)


def _chunks(units: Iterable[_Unit]) -> Iterator[list[_Unit]]:
    chunk, size = [], 0
    for unit in units:
        chunk.append(unit)
        size += 50 + (len(unit.item.text) + len(unit.item.text_pair) if unit.item else 0)
        if size > _CHUNK_CHARACTERS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


@contextmanager
def _writer(
    table: Table, columns: list[int], output: Path, streams: Sequence[IO[bytes]], name: str
) -> Iterator[Writer]:
    head = peek(table)
    names = table.columns or [f"column_{number + 1}" for number in range(len(head[0].cells) if head else 1)]
    is_taken = name in (each.casefold() for each in names)
    added = [Added(free_names(["prediction" if is_taken else name], names)[0])]
    layout = Layout(table, True, names, bool(table.columns), columns[0], columns[-1])
    if suffix_of(output) == ".tmx" or table.format == "tmx":
        raise JodiError(
            "A translation memory has no place for these answers. Use .tsv, .csv, .jsonl or .parquet."
        )
    if table.format != CONLL:
        with writing([output], streams, layout, added) as writer:
            yield writer
        return
    if suffix_of(output) in {".jsonl", ".ndjson", ".json", ".parquet"}:
        raise JodiError(
            f"{table.name} has a word on each line, and so will the output. Name it .conll or .txt."
        )
    # The column names of CoNLL-U are not in the file.
    header = table.columns if table.preamble.strip("\ufeff") else None
    writer = TsvWriter(streams, replace(layout, table=replace(table, columns=header)), added, copy=True)
    writer.start()
    yield writer


def _write(writer: Writer, records: list[Record], answer: str, is_conll: bool) -> None:
    if not is_conll:
        writer.write(records[0], [answer])
        return
    tags = iter(answer.split(" "))
    for record in records:
        is_multiword_token = record.origin and record.raw[0].isdecimal()
        writer.write(record, [next(tags)] if record.cells else ["_"] if is_multiword_token else [])
