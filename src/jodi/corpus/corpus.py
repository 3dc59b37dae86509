"""An input of one or many files, as one stream of rows under one set of columns, ready to be written again."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from jodi.corpus.columns.names import SRC, TGT
from jodi.corpus.columns.sides import has_english_second
from jodi.corpus.formats import estimate_rows
from jodi.corpus.options import ReadOptions
from jodi.corpus.pairs import PAIR_TEXTS
from jodi.corpus.parts import Part
from jodi.corpus.reader import ColumnNotes, PartReader, Row
from jodi.corpus.schema import Schema
from jodi.corpus.sources import can_be_read_twice
from jodi.corpus.table import ColumnType, Record
from jodi.corpus.verdicts import SCORE_NAMES
from jodi.corpus.writing.layout import Layout, distinct_names, free_names
from jodi.languages import ENGLISH, HINDI, LANGUAGES, language_named

_VERDICT_TYPES: tuple[ColumnType, ...] = ("float64", "int64")


class _File:
    """What is kept of a part once it has been checked: `names` for all columns, and the `places` of the two texts."""

    def __init__(self, reader: PartReader) -> None:
        self.reader, self.table = reader, reader.table
        self.unread: Iterator[Record] | None = reader.table.records
        self.reversed = bool(reader.sides and reader.sides.reversed)
        self.language = reader.sides.language if reader.sides else ""
        self.is_in_header = bool(reader.sides and reader.sides.is_in_header)
        self.scripts = {column.script for column in reader.texts} - {None, "Latin"}
        is_pair = reader.schema.languages == "english_first"
        places = [column.place for column in reader.texts] or ([0, 1] if is_pair else [0])
        self.places = places[0], places[-1]
        made_up = dict(zip(places, (SRC, TGT), strict=True)) if is_pair else {}
        made_up |= dict(zip(reader.verdict_columns or (), SCORE_NAMES, strict=False))
        unnamed = [
            made_up.get(place, "" if is_pair else f"column_{place + 1}")
            for place in range(reader.table.width or len(places))
        ]
        self.names = distinct_names(reader.table.columns or unnamed)

    @property
    def shape(self) -> tuple[object, ...]:
        table = self.table
        origin = table.origin if table.format == "parquet" else None
        return (
            table.format,
            table.delimiter,
            table.quoted,
            origin,
            table.columns,
            self.names,
            self.places,
            self.reversed,
        )

    def close(self) -> None:
        self.unread, self.table.records, self.table.first = None, iter(()), []
        # One row says how wide the table is.
        del self.table.head[1:]


class Corpus:
    """Every file is opened and checked at once, so that none can fail after hours of scoring.

    `text_names` has the user's own names for the columns of a row's `src` and `tgt`.
    """

    def __init__(self, parts: Sequence[Part], options: ReadOptions, schema: Schema[Any] = PAIR_TEXTS) -> None:
        self._files: list[_File] = []
        notes = ColumnNotes()
        for part in parts:
            reader = PartReader(part, schema, options, is_alone=len(parts) == 1)
            if reader.table.first or (not self._files and part is parts[-1]):
                notes.add(reader)
                self._files.append(_File(reader))
                if len(parts) > 1:
                    # A folder may hold more files than can be open at once.
                    self._files[-1].close()
        first = self._files[0]
        self.reversed = first.reversed
        self.is_scored = all(file.reader.verdict_columns for file in self._files)
        self.can_reread = all(map(can_be_read_twice, parts))
        self.file_names = [file.table.name for file in self._files]
        self.text_names = first.names[first.places[0]], first.names[first.places[1]]
        self._language_column = ""
        # Tamil must not be written under the first file's header `hi`, nor lose a header that named it.
        if _differ_in_language(self._files) and any(file.is_in_header for file in self._files):
            self.text_names = SRC, TGT
            self._language_column = free_names(
                ["language"], [name for file in self._files for name in file.names]
            )[0]
        self.layout = self._shared_layout(options)

    def rows(self) -> Iterator[Row]:
        """It can be called again, if `can_reread`."""
        for number, file in enumerate(self._files):
            records, file.unread = file.unread or file.reader.open().records, None
            rows = file.reader.rows(records, number)
            yield from rows if self.layout.uniform else self._rearranged(file, rows)

    def with_languages(self, row: Row, found: str = "") -> Record:
        """The row's record with the languages of its two sentences. `found` is the one that a scorer has detected."""
        languages = row.languages
        if ENGLISH.code in languages or not any(languages):
            usual = (languages[1] == ENGLISH.code) if any(languages) else self.reversed
            indic = found or row.language or self.layout.languages[not self.reversed]
            languages = (
                (indic, ENGLISH.code)
                if has_english_second(row.src, row.tgt, usual)
                else (ENGLISH.code, indic)
            )
        return row.record._replace(languages=languages)

    def place(self, part: int, line: int) -> str:
        return f"line {line}" if len(self._files) == 1 else f"{Path(self.file_names[part]).name}, line {line}"

    def estimate_rows(self) -> int | None:
        counts = [estimate_rows(file.table) for file in self._files]
        return None if None in counts else sum(count or 0 for count in counts)

    def _shared_layout(self, options: ReadOptions) -> Layout:
        first = self._files[0]
        uniform = all(file.shape == first.shape for file in self._files) and not self._language_column
        names = list(dict.fromkeys(name for file in self._files for name in self._names_in_output(file)))
        if self._language_column:
            names.append(self._language_column)
        known = first.table.number_types if len(self._files) == 1 else {}
        numbers = {place: known[name] for place, name in enumerate(names) if name in known}
        if self.is_scored and first.reader.verdict_columns:
            numbers |= dict(zip(first.reader.verdict_columns, _VERDICT_TYPES, strict=False))
        named = not uniform or first.table.columns is not None
        return Layout(
            first.table, uniform, names, named, *first.places, _usual_languages(first, options), numbers
        )

    def _names_in_output(self, file: _File) -> list[str]:
        """Each file's sentences go into the first file's two columns, English with English."""
        places = file.places if file.reversed == self.reversed else file.places[::-1]
        names = [f"other_{name}" if name in self.text_names else name for name in file.names]
        for place, name in zip(places, self.text_names, strict=True):
            names[place] = name
        return names

    def _rearranged(self, file: _File, rows: Iterator[Row]) -> Iterator[Row]:
        names = self._names_in_output(file)
        places = [names.index(name) if name in names else None for name in self.layout.names]
        for row in rows:
            if row.record.cells:
                cells = [None if place is None else row.record.cells[place] for place in places]
                if self._language_column:
                    cells[-1] = row.language
                row = row._replace(record=row.record._replace(cells=cells))
            if file.reversed != self.reversed:
                row = row._replace(src=row.tgt, tgt=row.src, languages=row.languages[::-1])
            yield row


def _differ_in_language(files: Sequence[_File]) -> bool:
    scripts = {script for file in files for script in file.scripts}
    return len({file.language for file in files} - {""}) > 1 or len(scripts) > 1


def _usual_languages(file: _File, options: ReadOptions) -> tuple[str, str]:
    """The two columns' language codes, which TMX needs: as declared, as given, or as the script suggests."""
    by_script = next((known for known in LANGUAGES if known.script in file.scripts), HINDI)
    indic = language_named(file.language or "".join(options.languages[:1])) or by_script
    return (indic.short_code, ENGLISH.short_code) if file.reversed else (ENGLISH.short_code, indic.short_code)
