"""The blocks that a report is made of."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple


class Number(NamedTuple):
    """A table cell that aligns right, with small print such as an interval under it. `shade` runs from 0 to 1."""

    text: str
    detail: str = ""
    is_best: bool = False
    shade: float | None = None

    def __str__(self) -> str:
        return f"{self.text} ({self.detail})" if self.detail else self.text


def number(value: float | None, layout: str = ".4f", detail: str = "") -> Number:
    return Number("–" if value is None else format(value, layout), detail)


def best_marked(cells: Sequence[Number], merits: Sequence[float | None]) -> list[Number]:
    """A column, with the cells that read as its best one does marked, unless all of them do."""
    ranked = [(merit, cell.text) for merit, cell in zip(merits, cells, strict=True) if merit is not None]
    best = max(ranked)[1] if len({text for _, text in ranked}) > 1 else None
    return [cell._replace(is_best=cell.text == best) for cell in cells]


@dataclass
class Heading:
    text: str
    level: int = 2


@dataclass
class Paragraph:
    text: str
    is_note: bool = False
    is_lead: bool = False


@dataclass
class Table:
    """A table with a `caption` is also written as LaTeX."""

    header: Sequence[str]
    rows: Sequence[Sequence[str | Number]]
    caption: str = ""


@dataclass
class Picture:
    """`pdf` is the same drawing as vectors, for print."""

    name: str
    image: bytes
    caption: str
    kind: Literal["png", "svg"] = "png"
    pdf: bytes = b""


@dataclass
class Spreadsheet:
    """Too long for the page, so it is written beside it as NAME.csv."""

    name: str
    header: Sequence[str]
    rows: Iterable[Sequence[Any]]


Block = Heading | Paragraph | Table | Picture | Spreadsheet
