"""Excel and OpenDocument workbooks."""

from collections.abc import Sequence
from datetime import UTC, datetime
from math import isfinite
from tempfile import TemporaryDirectory
from typing import Any

from python_calamine import CalamineWorkbook, SheetVisibleEnum

from jodi.corpus.formats.writer import Writer
from jodi.corpus.parts import File, Sheet
from jodi.corpus.streams import open_bytes, reading
from jodi.corpus.table import HeaderFinder, Record, Table, text_of
from jodi.corpus.writing.layout import cell_text, encodable
from jodi.errors import JodiError

_MOST_ROWS, _MOST_CHARACTERS = 1_048_576, 32_767


def sheets_of(file: File) -> list[File | Sheet]:
    """The visible sheets with data. Beside a table, a sheet of one column holds only notes."""
    with reading(file):
        workbook = _opened(file)
        visible = [
            sheet.name for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible
        ]
        if len(workbook.sheet_names) == 1:
            return [file]
        widths = {name: workbook.get_sheet_by_name(name, load_merged_cells=False).width for name in visible}
    least = 2 if max(widths.values(), default=0) > 1 else 1
    return [Sheet(file, name) for name, width in widths.items() if width >= least] or [file]


def read_workbook(part: File | Sheet, find_header: HeaderFinder) -> Table:
    file = part.workbook if isinstance(part, Sheet) else part
    with reading(file):
        workbook = _opened(file)
        name = part.name if isinstance(part, Sheet) else workbook.sheet_names[0]
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        rows = [list(map(_value, row)) for row in sheet.to_python()]
    first_line = 1 + (sheet.start[0] if sheet.start else 0)
    header_at = find_header([list(map(text_of, row)) for row in rows[:220]])
    start = 0 if header_at is None else header_at + 1
    columns = None if header_at is None else list(map(text_of, rows[header_at]))
    records = (Record(line, cells) for line, cells in enumerate(rows[start:], first_line + start))
    titles = sum(any(map(text_of, row)) for row in rows[: header_at or 0])
    return Table(str(part), "workbook", columns, records, title_rows=titles)


def _opened(file: File) -> CalamineWorkbook:
    with open_bytes(file) as stream:
        return CalamineWorkbook.from_filelike(stream)


def _value(cell: Any) -> Any:
    """A workbook has no whole numbers of its own."""
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell


class WorkbookWriter(Writer):
    """Text goes into text cells, so that a spreadsheet never runs it as a formula."""

    def start(self) -> None:
        from xlsxwriter import Workbook

        self._scratch = TemporaryDirectory(prefix="jodi-")
        options = {"constant_memory": True, "use_zip64": True, "tmpdir": self._scratch.name}
        self._workbook = Workbook(self.streams[0], options)
        # With a fixed date, the same rows give the same bytes.
        self._workbook.set_properties({"created": datetime(2000, 1, 1, tzinfo=UTC)})
        self._sheet, self._rows = self._workbook.add_worksheet(), 0
        self._as_text = self._workbook.add_format({"num_format": "@"})
        if self.layout.named:
            self._put_row([*self.layout.names, *self.added_names])

    def write(self, record: Record, values: Sequence[Any] = ()) -> None:
        self._put_row([*self.layout.typed_cells(record), *values])

    def finish(self) -> None:
        self._workbook.close()

    def close(self) -> None:
        self._scratch.cleanup()

    def _put_row(self, cells: Sequence[Any]) -> None:
        if self._rows == _MOST_ROWS:
            raise JodiError(
                f"A workbook holds at most {_MOST_ROWS:,} rows. Write .tsv, .csv or .parquet instead."
            )
        for place, cell in enumerate(cells):
            # A spreadsheet rounds a number of over 15 digits, such as an id.
            if type(cell) in (int, float) and abs(cell) < 1e15 and isfinite(cell):
                self._sheet.write_number(self._rows, place, cell)
            elif text := encodable(cell_text(cell)):
                self.altered += len(text) > _MOST_CHARACTERS
                self._put_text(place, text[:_MOST_CHARACTERS])
        self._rows += 1

    def _put_text(self, place: int, text: str) -> None:
        # XlsxWriter would take such a text for markup of its own, and write it unescaped.
        if text.startswith("<r>") and text.endswith("</r>"):
            self._sheet.write_rich_string(self._rows, place, text[0], text[1], text[2:], self._as_text)
        else:
            self._sheet.write_string(self._rows, place, text, self._as_text)
