"""An INPUT of one or many files, as one stream of rows under one set of columns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from jodi.corpus.columns import (
    Columns,
    ReadOptions,
    column_script,
    find_columns,
    first_records,
    is_reversed,
    peek,
)
from jodi.corpus.formats import estimate_rows
from jodi.corpus.layout import Layout
from jodi.corpus.pairs import MAX_CHARACTERS, header_of, open_part, refuse_unreadable, sentences_of
from jodi.corpus.sources import Part
from jodi.corpus.table import BOM, Record, Table
from jodi.filtering.stored import SCORE_NAMES, find_verdict_columns, stored_verdict
from jodi.languages import ENGLISH, HINDI, LANGUAGES, find_language, language_named
from jodi.scoring.verdicts import Verdict


class Row(NamedTuple):
    """`problem` rejects the row before any model sees it. `stored` is the verdict that `score` gave it."""

    record: Record
    part: int
    src: str
    tgt: str
    problem: str
    stored: Verdict | None = None

    @property
    def is_pair(self) -> bool:
        """Whether it holds two sentences that a model could judge, wanted or not."""
        return not self.problem or self.problem.startswith(("duplicate:", "excluded:"))


@dataclass
class _File:
    part: Part
    table: Table
    columns: Columns
    verdict_columns: list[int] | None
    reversed: bool
    names: list[str]
    unread: bool = True


class Corpus:
    """Every file is opened and checked at once, so that none can fail after hours of scoring."""

    def __init__(self, parts: Sequence[Part], options: ReadOptions) -> None:
        self._options = options
        self._files: list[_File] = []
        languages = None
        for part in parts:
            table = open_part(part, options)
            if not first_records(table) and (self._files or part != parts[-1]):
                continue
            file = _examined(part, table, options)
            languages = languages or _languages(file, options)
            if len(parts) > 1:
                # A folder may hold more files than can be open at once.
                file.table, file.unread = replace(table, records=iter(())), False
            self._files.append(file)
        self.reversed = self._files[0].reversed
        self.is_scored = all(file.verdict_columns for file in self._files)
        self.file_names = [file.table.name for file in self._files]
        self.layout = self._shared_layout(languages or ("en", "hi"))

    def rows(self) -> Iterator[Row]:
        for number, file in enumerate(self._files):
            records = file.table.records if file.unread else open_part(file.part, self._options).records
            file.unread = False
            rows = _rows_of(file, number, records)
            yield from rows if self.layout.uniform else self._rearranged(file, rows)

    def place(self, part: int, line: int) -> str:
        return f"line {line}" if len(self._files) == 1 else f"{Path(self.file_names[part]).name}, line {line}"

    def estimate_rows(self) -> int | None:
        counts = [estimate_rows(file.table) for file in self._files]
        return None if None in counts else sum(count or 0 for count in counts)

    def _shared_layout(self, languages: tuple[str, str]) -> Layout:
        first = self._files[0]
        uniform = all(_shape(file) == _shape(first) for file in self._files)
        names = list(dict.fromkeys(name for file in self._files for name in self._names_in_output(file)))
        named = not uniform or first.table.columns is not None
        return Layout(first.table, uniform, names, named, first.columns.src, first.columns.tgt, languages)

    def _names_in_output(self, file: _File) -> list[str]:
        """Each file's sentences go into the first file's two columns, English with English."""
        first = self._files[0]
        shared = [first.names[first.columns.src], first.names[first.columns.tgt]]
        sides = (file.columns.src, file.columns.tgt)[:: 1 if file.reversed == first.reversed else -1]
        return [
            shared[sides.index(place)] if place in sides else f"other_{name}" if name in shared else name
            for place, name in enumerate(file.names)
        ]

    def _rearranged(self, file: _File, rows: Iterator[Row]) -> Iterator[Row]:
        names = self._names_in_output(file)
        places = [names.index(name) if name in names else None for name in self.layout.names]
        for row in rows:
            record, (src, tgt) = (
                row.record,
                (row.src, row.tgt)[:: 1 if file.reversed == self.reversed else -1],
            )
            if record.cells:
                record = record._replace(cells=[None if at is None else record.cells[at] for at in places])
            yield row._replace(record=record, src=src, tgt=tgt)


def _examined(part: Part, table: Table, options: ReadOptions) -> _File:
    if table.columns == []:
        refuse_unreadable(table)
        table.columns, options = ["src", "tgt"], ReadOptions()
    verdict_columns = find_verdict_columns(table)
    columns = find_columns(table, options, len(verdict_columns or ()))
    return _File(
        part,
        table,
        columns,
        verdict_columns,
        is_reversed(table, columns),
        _names(table, columns, verdict_columns),
    )


def _names(table: Table, columns: Columns, verdict_columns: list[int] | None) -> list[str]:
    """A name for each column, and no name twice."""
    head = peek(table)
    width = len(head[0].cells) if head else max(columns.src, columns.tgt) + 1
    known = {columns.src: "src", columns.tgt: "tgt"} | dict(
        zip(verdict_columns or (), SCORE_NAMES, strict=False)
    )
    names: list[str] = []
    for place, name in enumerate(table.columns or [known.get(place, "") for place in range(width)]):
        names.append(name if name and name not in names else f"{name or 'column'}{place + 1}")
    return names


def _languages(file: _File, options: ReadOptions) -> tuple[str, str]:
    """The two columns' language codes, which TMX needs: as given, as named, or as the script suggests."""
    place = file.columns.src if file.reversed else file.columns.tgt
    script = column_script(peek(file.table), place)
    by_script = next((known for known in LANGUAGES[1:] if known.script == script), HINDI)
    indic = find_language(options.language) if options.language else language_named(file.names[place])
    codes = ENGLISH.short_code, (indic or by_script).short_code
    return (codes[1], codes[0]) if file.reversed else codes


def _shape(file: _File) -> tuple[object, ...]:
    table = file.table
    return table.format, table.delimiter, table.quoted, table.origin, table.columns, file.names, file.reversed


def _rows_of(file: _File, number: int, records: Iterator[Record]) -> Iterator[Row]:
    columns, header = file.columns, header_of(file.table, file.columns)
    for record in records:
        # Only a file of nothing but blank rows has records without cells or a problem.
        src, tgt, problem = sentences_of(record, columns) if record.cells else ("", "", record.problem)
        if problem:
            pass
        elif not src or not tgt:
            problem = (
                "empty: blank row" if record.is_blank else f"empty: no text in {'tgt' if src else 'src'}"
            )
        elif (length := max(len(src), len(tgt))) > MAX_CHARACTERS:
            problem = f"too long: {length:,} characters, and the limit is {MAX_CHARACTERS:,} a side"
        elif (src.removeprefix(BOM), tgt) == header:
            problem = "header: repeats the column names"
        stored = stored_verdict(record, file.verdict_columns) if file.verdict_columns else None
        yield Row(record, number, src, tgt, problem, stored)
