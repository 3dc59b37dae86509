"""Parquet, and the Arrow files of a folder that `datasets` saved."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import pyarrow
from pyarrow import parquet

from jodi.corpus.formats.keyed import Entry, class_names_in, keyed_table
from jodi.corpus.formats.writer import Changes, Writer, changed
from jodi.corpus.parts import File
from jodi.corpus.streams import NOT_UTF8, open_bytes, reading, suffix_of
from jodi.corpus.table import Record, Table
from jodi.corpus.writing.layout import cell_text, encodable
from jodi.errors import JodiError

# Counted in input rows, since a waiting row keeps its whole batch in memory.
_ROW_GROUP = 16_384


def read_arrow(file: File) -> Table:
    with _opened(file) as (schema, _):
        described = json.loads((schema.metadata or {}).get(b"huggingface", "{}"))
        class_names = class_names_in(described.get("info", {}).get("features", {}))
    table = keyed_table(str(file), "parquet", _entries(file), origin=schema, class_names=class_names)
    table.columns = table.columns or schema.names
    return table


def count_rows(file: File) -> int:
    with reading(file), open_bytes(file) as stream:
        if suffix_of(file) == ".arrow":
            return sum(map(len, pyarrow.ipc.open_stream(stream)))
        return int(parquet.read_metadata(stream).num_rows)


@contextmanager
def _opened(file: File) -> Iterator[tuple[Any, Iterator[Any]]]:
    """The schema and the batches."""
    with reading(file), open_bytes(file) as stream:
        try:
            if suffix_of(file) == ".arrow":
                batches = pyarrow.ipc.open_stream(stream)
                yield batches.schema, batches
            else:
                table = parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
                yield table.schema_arrow, table.iter_batches(2048, use_threads=False)
        except pyarrow.ArrowException as error:
            raise JodiError(
                f"{file} is not a readable {suffix_of(file)[1:].title()} file: {error}"
            ) from error


def _entries(file: File) -> Iterator[Entry]:
    line = 0
    with _opened(file) as (_, batches):
        for batch in batches:
            for place, values in enumerate(_rows(batch)):
                line += 1
                yield (
                    Record(line, [], "", NOT_UTF8 if values is None else "", origin=(batch, place)),
                    values or {},
                )


def _rows(batch: Any) -> list[dict[str, Any] | None]:
    try:
        return batch.to_pylist()
    except UnicodeDecodeError:
        if len(batch) == 1:
            return [None]
        return [row for place in range(len(batch)) for row in _rows(batch.slice(place, 1))]


class ParquetWriter(Writer):
    """Copied rows keep their column types. Those of another format become text, but for known numbers."""

    def start(self) -> None:
        layout = self.layout
        types = {name: layout.numbers.get(place, "string") for place, name in enumerate(layout.names)}
        fields = [
            (name, pyarrow.struct(kind) if isinstance(kind, dict) else kind)
            for name, kind in layout.nested(
                {name: pyarrow.type_for_alias(kind) for name, kind in types.items()}
            ).items()
        ]
        self._types = types
        self._input_schema = self._schema = layout.table.origin if self.copy else pyarrow.schema(fields)
        for column in self.added:
            # The metadata of pandas and `datasets` lists the columns, and would now be wrong.
            self._schema = self._schema.append(pyarrow.field(column.name, column.type)).remove_metadata()
        self._file = parquet.ParquetWriter(self.streams[0], self._schema)
        self._waiting: list[tuple[Record, Sequence[Any]]] = []

    def write(self, record: Record, values: Sequence[Any] = ()) -> None:
        span = record.line - self._waiting[0][0].line if self._waiting else 0
        if not 0 <= span < _ROW_GROUP or len(self._waiting) == _ROW_GROUP:
            self._flush()
        self._waiting.append((record, values))

    def finish(self) -> None:
        if self._waiting:
            self._flush()

    def close(self) -> None:
        self._file.close()

    def _copy_of(self, record: Record, changes: Changes) -> Record:
        batch, place = record.origin
        rows = changed(batch.slice(place, 1).to_pylist(), changes)
        return record._replace(origin=(pyarrow.RecordBatch.from_pylist(rows, batch.schema), 0))

    def _flush(self) -> None:
        records, values = zip(*self._waiting, strict=True)
        columns = self._copied(records) if self.copy else self._composed(records)
        columns += [list(column) for column in zip(*values, strict=True)]
        self._file.write_table(pyarrow.table(columns, schema=self._schema))
        self._waiting = []

    def _copied(self, records: Sequence[Record]) -> list[Any]:
        # Slices work for every Arrow type, which `take` does not.
        runs: list[list[Any]] = []
        for batch, place in (record.origin for record in records):
            if runs and runs[-1][0] is batch and runs[-1][2] == place:
                runs[-1][2] += 1
            else:
                runs.append([batch, place, place + 1])
        slices = [batch[start:end] for batch, start, end in runs]
        return pyarrow.Table.from_batches(slices).combine_chunks().columns

    def _composed(self, records: Sequence[Record]) -> list[Any]:
        rows = [
            self.layout.nested(dict(zip(self._types, map(_held, cells, self._types.values()), strict=True)))
            for cells in map(self.layout.typed_cells, records)
        ]
        return pyarrow.Table.from_pylist(rows, self._input_schema).columns


def _held(cell: Any, kind: str) -> Any:
    if kind != "string":
        return cell if isinstance(cell, int if kind == "int64" else float) else None
    return None if cell is None else encodable(cell_text(cell))
