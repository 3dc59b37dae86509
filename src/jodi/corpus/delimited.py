"""TSV and CSV, as programs, people and spreadsheets write them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from jodi.corpus.quoting import is_spreadsheet_quoted, join_quoted_lines, split_quoted
from jodi.corpus.table import (
    NOT_UTF8,
    HeaderTest,
    OneColumnError,
    Record,
    Table,
    is_undecodable,
    split_bom,
    without_ending,
)
from jodi.errors import JodiError

HEAD_LINES = 1000
_DELIMITERS = "\t,;|"


def read_delimited(
    name: str, lines: Iterable[str], is_header: HeaderTest, *, csv: bool, rescan: Iterable[str] | None
) -> Table:
    """`rescan` gives the same lines again, so that the whole file can settle its quoting."""
    bom, rest = split_bom(lines)
    head = list(islice(rest, HEAD_LINES))
    if len(head) == 1 and "\r" in without_ending(head[0]) and head[0].count("\t") != 1:
        raise JodiError(f"{name}, line 1: lines end with a bare CR. Save the file with LF or CRLF endings.")

    delimiter, header_at = _find_layout(name, head, is_header, csv)
    start = 0 if header_at is None else header_at + 1
    whole = head if rescan is None else split_bom(rescan)[1]
    quoted = delimiter in ",;" or is_spreadsheet_quoted(islice(whole, header_at or 0, None), delimiter)
    records = _records(chain(head[start:], rest), start + 1, delimiter, quoted)
    columns = None if header_at is None else _names(head[header_at], delimiter)
    first = list(islice(records, HEAD_LINES // 2))
    widths = Counter(len(record.cells) for record in first if len(record.cells) > 1 and not record.is_blank)
    width = len(columns) if columns else max(widths, key=lambda n: (widths[n], -n), default=2)
    # Editors strip the trailing tab that stands for an unnamed last column, or for a kept row's reason.
    fewest = width - 1 if columns and columns[-1] in {"", "reason"} else width
    return Table(
        name,
        "csv" if delimiter in ",;" else "tsv",
        columns,
        (_fitted(record, width, fewest) for record in chain(first, records)),
        preamble=bom + "".join(head[:start]),
        title_rows=sum(any(_names(line, delimiter)) for line in head[: header_at or 0]),
        delimiter=delimiter,
        quoted=quoted,
    )


def _names(line: str, delimiter: str) -> list[str]:
    text = without_ending(line)
    return [cell.strip() for cell in split_quoted(text, delimiter) or text.split(delimiter)]


def _find_layout(name: str, head: list[str], is_header: HeaderTest, csv: bool) -> tuple[str, int | None]:
    """The delimiter, and the header's place if there is one. No pair may stand above it, only titles."""
    for delimiter in _DELIMITERS:
        for place, line in enumerate(head[:20]):
            if delimiter != "\t" and "\t" in line:
                break
            cells = _names(line, delimiter)
            if is_header(cells):
                return delimiter, place
            if sum(map(bool, cells)) > 1 and not line.isascii():
                break
    filled = [line for line in head if line.strip()]
    if not filled or sum("\t" in line for line in filled) * 2 >= len(filled):
        return "\t", None
    shares = {delimiter: _share_of_like_rows(filled, delimiter) for delimiter in ";,|"}
    best = max(shares, key=shares.__getitem__)
    if shares[best] >= (0.5 if csv else 0.95):
        return best, None
    if any("\t" in line for line in filled):
        return "\t", None
    raise OneColumnError(
        f"{name} has one column: no tab, comma or semicolon separates two sentences on each line. "
        "If each language has its own file, give both files."
    )


def _share_of_like_rows(lines: list[str], delimiter: str) -> float:
    widths = Counter(len(record.cells) for record in _records(lines, 1, delimiter, delimiter != "|"))
    return max((count for width, count in widths.items() if width > 1), default=0) / widths.total()


def _records(lines: Iterable[str], line: int, delimiter: str, quoted: bool) -> Iterator[Record]:
    for raw in join_quoted_lines(lines, delimiter) if quoted else lines:
        text = without_ending(raw)
        cells = split_quoted(text, delimiter) if quoted else text.split(delimiter)
        if is_undecodable(text):
            yield Record(line, [], raw, NOT_UTF8)
        elif cells is None:
            yield Record(line, [], raw, "malformed: a quoted cell is not closed properly")
        else:
            yield Record(line, cells, raw)
        line += raw.count("\n")


def _fitted(record: Record, width: int, fewest: int) -> Record:
    """The record with exactly `width` cells. A trailing delimiter is harmless; any other misfit is not."""
    cells = record.cells
    if record.problem or len(cells) == width:
        return record
    if record.is_blank:
        return record._replace(cells=[""] * width)
    if len(cells) >= fewest and not "".join(cells[width:]).strip():
        return record._replace(cells=[*cells, ""][:width], spare=len(cells) - width)
    found = "1 cell" if len(cells) == 1 else f"{len(cells)} cells"
    return record._replace(cells=[], problem=f"malformed: {found} where {width} are expected")
