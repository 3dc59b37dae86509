"""Data in memory. pandas and `datasets` are used only if the caller has imported them."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from typing import Any

import numpy as np

from jodi.corpus.formats.keyed import Entry, class_names_in, keyed_table
from jodi.corpus.formats.writer import Changes, Writer, changed
from jodi.corpus.parts import InMemory
from jodi.corpus.streams import NOT_UTF8, is_undecodable
from jodi.corpus.table import ColumnType, Record, Table
from jodi.corpus.writing.layout import distinct_names
from jodi.errors import JodiError

_SLICE_ROWS = 1024


def is_in_memory(data: Any) -> bool:
    """Whether it holds rows, as opposed to naming one source or several."""
    if isinstance(data, list | tuple):
        return bool(data) and isinstance(data[0], list | tuple | Mapping | np.ndarray)
    return isinstance(data, InMemory) or (
        hasattr(data, "__iter__") and not isinstance(data, str | bytes | PathLike)
    )


def in_memory(data: Any) -> InMemory:
    if isinstance(data, InMemory):
        return data
    if _is_a(data, "datasets", "DatasetDict", "IterableDatasetDict"):
        raise JodiError(
            f"The dataset has the splits {', '.join(map(str, data))}. Give one, as in data['train']."
        )
    if isinstance(data, Mapping):
        if not all(isinstance(cells, Sequence) and not isinstance(cells, str) for cells in data.values()):
            raise JodiError("A dict must have a list for each column. Give one row as a list that holds it.")
        if len(set(map(len, data.values()))) > 1:
            raise JodiError(f"The columns {', '.join(map(str, data))} differ in length.")
        data = [dict(zip(data, cells, strict=True)) for cells in zip(*data.values(), strict=True)]
    return InMemory(data if _is_frame(data) or _is_dataset(data) or isinstance(data, list) else list(data))


def read_memory(part: InMemory) -> Table:
    """A record's `origin` is the row as it was given."""
    data = part.data
    if _is_dataset(data):
        features = data.features.to_dict() if data.features else {}
        entries = _entries(data.with_format(None))
        table = keyed_table(str(part), "memory", entries, origin=data, class_names=class_names_in(features))
        table.number_types = _number_types(
            {name: getattr(data.features[name], "dtype", "") for name in features}
        )
        return table
    if _is_frame(data) and any(isinstance(name, str) for name in data.columns):
        names = distinct_names(map(str, data.columns))
        entries = _entries(dict(zip(names, row, strict=True)) for row in _frame_rows(data))
        table = keyed_table(str(part), "memory", entries, origin=data)
        table.columns = table.columns or names
        table.number_types = _number_types(dict(zip(names, data.dtypes, strict=True)))
        return table
    if not _is_frame(data) and any(isinstance(row, Mapping) for row in data[:1]):
        return keyed_table(str(part), "memory", _entries(data), _entries(data), origin=data)
    return Table(
        str(part),
        "memory",
        None,
        _unnamed_records(_frame_rows(data) if _is_frame(data) else data),
        origin=data,
    )


def _number_types(dtypes: Mapping[str, Any]) -> dict[str, ColumnType]:
    kinds: dict[str, ColumnType] = {"int": "int64", "float": "float64"}
    stems = {name: str(dtype).lower().rstrip("0123456789") for name, dtype in dtypes.items()}
    return {name: kinds[stem] for name, stem in stems.items() if stem in kinds}


def _is_a(data: Any, module: str, *kinds: str) -> bool:
    return module in sys.modules and isinstance(
        data, tuple(getattr(sys.modules[module], kind) for kind in kinds)
    )


def _is_frame(data: Any) -> bool:
    return _is_a(data, "pandas", "DataFrame")


def _is_dataset(data: Any) -> bool:
    return _is_a(data, "datasets", "Dataset", "IterableDataset")


def _frame_rows(frame: Any) -> Iterator[tuple[Any, ...]]:
    for start in range(0, len(frame), _SLICE_ROWS):
        yield from frame.iloc[start : start + _SLICE_ROWS].itertuples(index=False, name=None)


def _plain(cell: Any) -> Any:
    """None for each way of marking a missing cell, and Python's types for numpy's."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, np.ndarray | np.generic):
        cell = cell.tolist()
    is_missing = type(cell).__name__ in ("NAType", "NaTType") or (isinstance(cell, float) and cell != cell)
    return None if is_missing else list(cell) if isinstance(cell, tuple) else cell


def _record(line: int, row: Any, cells: list[Any], problem: str = "") -> Record:
    if any(isinstance(cell, str) and is_undecodable(cell) for cell in cells):
        problem = NOT_UTF8
    return Record(line, [] if problem else cells, repr(row) if problem else "", problem, origin=row)


def _entries(rows: Any) -> Iterator[Entry]:
    for line, row in enumerate(rows, 1):
        values = {name: _plain(cell) for name, cell in row.items()} if isinstance(row, Mapping) else {}
        problem = "" if isinstance(row, Mapping) else "malformed: not a dict, as the first row is"
        yield _record(line, row, list(values.values()), problem), values


def _unnamed_records(rows: Any) -> Iterator[Record]:
    width = 0
    for line, row in enumerate(rows, 1):
        cells = list(map(_plain, row if isinstance(row, list | tuple | np.ndarray) else [row]))
        width = width or len(cells)
        problem = "" if len(cells) == width else f"malformed: {len(cells)} cells where {width} are expected"
        yield _record(line, row, cells, problem)


class Collector(Writer):
    """Keeps the rows, and gives them back as a DataFrame, a Dataset or a list, whichever the input was."""

    def start(self) -> None:
        self._source = self.layout.table.origin
        self._is_indexed = _is_frame(self._source) or _is_a(self._source, "datasets", "Dataset")
        self._rows: list[Any] = []
        self._values: list[Sequence[Any]] = []
        self._changes: dict[str, str] = {}

    def write(self, record: Record, values: Sequence[Any] = ()) -> None:
        self._rows.append(record.line - 1 if self._is_indexed else record.origin)
        self._values.append(values)

    def _copy_of(self, record: Record, changes: Changes) -> Record:
        self._changes.update(changes)
        return record

    @property
    def data(self) -> Any:
        added = {
            name: [values[place] for values in self._values] for place, name in enumerate(self.added_names)
        }
        source, changes = self._source, self._changes
        if _is_frame(source):
            frame = source.iloc[self._rows].copy()
            for place, (_, column) in enumerate(frame.items() if changes else ()):
                if column.dtype.kind == "O":
                    frame.isetitem(place, column.map(lambda cell: changed(cell, changes)))
            return frame.assign(**added)
        if _is_dataset(source):
            datasets = sys.modules["datasets"]
            if self._is_indexed and not changes:
                dataset = source.select(self._rows, keep_in_memory=True).flatten_indices(keep_in_memory=True)
            else:
                rows = source.with_format(None).select(self._rows) if self._is_indexed else self._rows
                features = source.features if self._rows else None
                dataset = datasets.Dataset.from_list([changed(row, changes) for row in rows], features)
            for name, column in added.items():
                dataset = dataset.add_column(name, column)
            return dataset
        return [self._extended(row, values) for row, values in zip(self._rows, self._values, strict=True)]

    def _extended(self, row: Any, values: Sequence[Any]) -> Any:
        if not values and not self._changes:
            return row
        if isinstance(row, Mapping):
            return changed(dict(row), self._changes) | dict(zip(self.added_names, values, strict=True))
        cells = list(row) if isinstance(row, list | tuple | np.ndarray) else [row]
        return (*changed(cells, self._changes), *values)
