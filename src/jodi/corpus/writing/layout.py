"""What a writer knows about the rows that it will be given."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from jodi.corpus.streams import without_ending
from jodi.corpus.table import ColumnType, Record, Table, number_of


class Added(NamedTuple):
    """A column that Jodi appends to each row."""

    name: str
    type: ColumnType = "string"


@dataclass(frozen=True)
class Layout:
    """`table` is the first file's. Where `uniform`, all files are like it, so rows can be copied as they are.

    `names` has a name for every column, made up where the input is not `named`.
    `languages` has the usual codes of the `src` and `tgt` columns, and `numbers` the columns known to be such.
    """

    table: Table
    uniform: bool
    names: list[str]
    named: bool
    src: int
    tgt: int
    languages: tuple[str, str] = ("en", "hi")
    numbers: dict[int, ColumnType] = field(default_factory=dict)

    def cells(self, record: Record) -> list[Any]:
        """A row that could not be split keeps its whole text, in the `src` column."""
        if record.cells:
            return record.cells
        text = without_ending(record.raw)
        return [text if place == self.src else None for place in range(len(self.names))]

    def typed_cells(self, record: Record) -> list[Any]:
        """For formats that tell numbers from text."""
        cells = list(self.cells(record))
        for place, kind in self.numbers.items():
            if not isinstance(cells[place], int if kind == "int64" else float) and (
                (number := number_of(cells[place])) is not None
            ):
                cells[place] = int(number) if kind == "int64" and number.is_integer() else number
        return cells

    def nested(self, row: dict[str, Any]) -> dict[str, Any]:
        """With the input's `translation` object put together again."""
        inner = {name: row[name] for name in self.table.nested if name in row} if self.uniform else {}
        return {
            "translation" if name in inner else name: inner if name in inner else row[name] for name in row
        }


def free_names(wanted: Sequence[str], taken: Iterable[str]) -> list[str]:
    """The wanted names, all with one more `jodi_` in front for as long as any of them is taken."""
    used = {name.casefold() for name in taken}
    while not used.isdisjoint(wanted):
        wanted = [f"jodi_{name}" for name in wanted]
    return list(wanted)


def distinct_names(titles: Iterable[str]) -> list[str]:
    """A name for each column, and no name twice."""
    names: list[str] = []
    for place, name in enumerate(titles):
        names.append(name if name and name not in names else f"{name or 'column'}{place + 1}")
    return names


def cell_text(cell: Any) -> str:
    if cell is None or isinstance(cell, str):
        return cell or ""
    return json.dumps(cell, ensure_ascii=False, default=str) if isinstance(cell, list | dict) else str(cell)


def added_text(value: Any) -> str:
    return f"{value:.4f}" if isinstance(value, float) else cell_text(value)


def encodable(text: str) -> str:
    """For formats that hold only Unicode: each undecodable byte is spelled out, as in `\\xe9`."""
    try:
        return text.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")
    except UnicodeEncodeError:
        return text.encode("utf-8", "backslashreplace").decode()
