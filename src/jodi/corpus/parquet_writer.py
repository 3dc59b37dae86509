"""Write rows as Parquet. Copied rows keep their column types; those of another format become text."""

from collections.abc import Sequence
from typing import Any

import pyarrow
from pyarrow import parquet

from jodi.corpus.layout import cell_text, encodable
from jodi.corpus.table import Record
from jodi.corpus.text_writers import Writer

# Counted in input rows, since a waiting row keeps its whole batch in memory.
_ROW_GROUP = 16_384


class ParquetWriter(Writer):
    def start(self) -> None:
        texts = pyarrow.schema([(name, pyarrow.string()) for name in self.layout.names])
        self._schema = self.layout.table.origin if self.copy else texts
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
        columns = zip(*map(self.layout.cells, records), strict=True)
        return [[None if cell is None else encodable(cell_text(cell)) for cell in cells] for cells in columns]
