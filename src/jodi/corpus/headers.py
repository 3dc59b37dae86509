"""Tell a header from a row where both are in Latin letters, by how it fits the rows around it."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from jodi.corpus.columns import first_records, peek
from jodi.corpus.delimited import HEAD_LINES, read_delimited
from jodi.corpus.pairs import text_of
from jodi.corpus.table import BOM, HeaderTest, Table

_TWO_WORDS = re.compile(r"[^\W\d_]\S*\s+\S*[^\W\d_]")


def read_with_header(
    is_header: HeaderTest, name: str, lines: Iterator[str], rescan: Iterable[str] | None, *, csv: bool
) -> Table:
    """As `read_delimited`, with the header that `is_header` finds only if the file bears it out."""
    head = list(islice(lines, HEAD_LINES))
    trial = read_delimited(name, head, is_header, csv=csv, rescan=None)
    header = _confirmed_header(trial) if trial.columns else _unknown_header(trial)
    return read_delimited(name, chain(head, lines), lambda cells: cells == header, csv=csv, rescan=rescan)


def values_in(table: Table, column: int) -> list[str]:
    """Of the first rows, without letter case."""
    return [text_of(record.cells[column]).casefold() for record in peek(table)]


def is_prose(table: Table, column: int) -> bool:
    values = values_in(table, column)
    return sum(bool(_TWO_WORDS.search(value[:200])) for value in values) * 2 > len(values)


def share_of_broken_rows(table: Table) -> float:
    records = [record for record in first_records(table) if not record.is_blank]
    return sum(record.problem.startswith("malformed") for record in records) / max(1, len(records))


def _confirmed_header(table: Table) -> list[str] | None:
    names = [name.casefold() for name in table.columns or []]
    rows = [[text_of(cell).removeprefix(BOM).casefold() for cell in record.cells] for record in peek(table)]
    rows = [row for row in rows if row != names]
    recurs = any(name and [row[column] for row in rows].count(name) > 1 for column, name in enumerate(names))
    above = [line.split(table.delimiter) for line in table.preamble.splitlines()[:-1]]
    rows_above = sum(sum(bool(cell.strip()) for cell in cells) == len(names) for cells in above)
    is_unsure = table.title_rows and table.delimiter != "\t" and not rows
    misfits = table.delimiter != "\t" and share_of_broken_rows(table) >= 0.5
    return None if recurs or rows_above > 1 or is_unsure or misfits else table.columns


def _unknown_header(table: Table) -> list[str] | None:
    """A first row such as `id`, `tweet_body` or `de`, `fr`, above sentences."""
    head = peek(table)
    names = [text_of(cell) for cell in head[0].cells] if head else []
    are_names = all(re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII) for name in names) and (
        any("_" in name or name.casefold() == "id" for name in names) or all(len(name) == 2 for name in names)
    )
    columns = range(len(names))
    are_alone = all(values_in(table, column).count(names[column].casefold()) == 1 for column in columns)
    table.records = (record for record in table.records if not head or record is not head[0])
    return names if are_names and are_alone and any(is_prose(table, column) for column in columns) else None
