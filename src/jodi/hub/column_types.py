"""A corpus's rows as Arrow tables, in which each column has the type that its source gave it."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import pyarrow
from pyarrow import parquet

from jodi.corpus.table import Record
from jodi.corpus.writing.layout import Layout, cell_text, distinct_names
from jodi.errors import JodiError

_MISFIT = (pyarrow.ArrowException, OverflowError, UnicodeError)


class ColumnTypes:
    """Parquet, a DataFrame and a Dataset declare their types. For the rest, `learn` must see every row first.

    A column whose cells fit no one type, such as numbers among words, becomes text.
    """

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        declared = _declared_schema(layout)
        self._declared = {field.name: field.type for field in declared if field.type != pyarrow.null()}
        self._types = {name: self._declared.get(name, pyarrow.null()) for name in self._columns([])}
        self._as_text: set[str] = set()
        # The features of `datasets` name a ClassLabel's classes. Other metadata may hold anything, such as a path.
        features = (
            json.loads((declared.metadata or {}).get(b"huggingface", "{}")).get("info", {}).get("features")
        )
        self._metadata = {"huggingface": json.dumps({"info": {"features": features}})} if features else None

    @property
    def schema(self) -> Any:
        return pyarrow.schema(self._types, self._metadata)

    def learn(self, records: Sequence[Record]) -> None:
        for name, cells in self._columns(records).items():
            if name in self._declared or name in self._as_text:
                continue
            try:
                both = [
                    pyarrow.schema({name: kind}) for kind in (self._types[name], pyarrow.array(cells).type)
                ]
                self._types[name] = pyarrow.unify_schemas(both, promote_options="permissive").types[0]
            except _MISFIT:
                self._make_text(name)

    def settle(self) -> None:
        """Parquet cannot hold every type, such as that of JSON's `{}`."""
        for name, kind in self._types.items():
            try:
                parquet.ParquetWriter(pyarrow.BufferOutputStream(), pyarrow.schema({name: kind})).close()
            except _MISFIT:
                self._make_text(name)

    def table(self, records: Sequence[Record]) -> Any:
        columns = self._columns(records)
        for name in self._as_text:
            columns[name] = [None if cell is None else cell_text(cell) for cell in columns[name]]
        try:
            return pyarrow.Table.from_pydict(columns, self.schema)
        except _MISFIT as error:
            raise JodiError(
                f"A column cannot be written as Parquet: {error}. Convert it, or leave it out."
            ) from None

    def _make_text(self, name: str) -> None:
        self._types[name] = pyarrow.string()
        self._as_text.add(name)

    def _columns(self, records: Sequence[Record]) -> dict[str, list[Any]]:
        layout = self._layout
        cells_of = layout.cells if self._declared else layout.typed_cells
        rows = [layout.nested(dict(zip(layout.names, cells_of(row), strict=True))) for row in records]
        return {name: [row[name] for row in rows] for name in layout.nested(dict.fromkeys(layout.names))}


def _declared_schema(layout: Layout) -> Any:
    origin = layout.table.origin if layout.uniform else None
    if isinstance(origin, pyarrow.Schema):
        return origin
    if origin is not None and hasattr(origin, "iloc"):
        columns = (column for _, column in origin.items())
        return pyarrow.schema(
            zip(distinct_names(map(str, origin.columns)), map(_type_of, columns), strict=True)
        )
    features = getattr(origin, "features", None)
    return features.arrow_schema if features else pyarrow.schema([])


def _type_of(column: Any) -> Any:
    """The null type for a DataFrame's column that only pandas can hold, such as one of periods or of mixed cells."""
    with suppress(*_MISFIT):
        if "extension<" not in str(kind := pyarrow.array(column).type):
            return kind
    return pyarrow.null()
