"""Write rows as TSV, CSV, JSON Lines or two line-aligned files."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import IO, Any

from jodi.corpus.layout import Added, Layout, added_text, cell_text, encodable, free_names
from jodi.corpus.table import Record, is_undecodable, without_ending

_LINE_BREAK = re.compile(r"\r*\n")


class Writer(ABC):
    """With `copy`, a row's own text is written, and only the added cells are composed.

    `altered` counts the rows in which a character that the format cannot hold became a space.
    """

    def __init__(self, streams: Sequence[IO[bytes]], layout: Layout, added: Sequence[Added], copy: bool):
        self.streams, self.layout, self.added, self.copy = streams, layout, added, copy
        self.altered = 0
        self._line_is_open = False

    @abstractmethod
    def start(self) -> None: ...

    @abstractmethod
    def write(self, record: Record, values: Sequence[Any] = ()) -> None: ...

    def finish(self) -> None:  # noqa: B027
        """Write what follows the last row."""

    def close(self) -> None:  # noqa: B027
        """Let go of the streams, whether or not the rows are complete."""

    def _put(self, text: str, side: int = 0) -> None:
        try:
            data = text.encode("utf-8", "surrogateescape")
        except UnicodeEncodeError:
            data = encodable(text).encode()
        self.streams[side].write(data)

    def _put_line(self, line: str) -> None:
        """A file's last line may lack its ending, and gets one only if another file's rows follow."""
        self._put("\n" + line if self._line_is_open else line)
        self._line_is_open = not line.endswith("\n")


class TsvWriter(Writer):
    delimiter, quoted = "\t", False

    def start(self) -> None:
        names = [column.name for column in self.added]
        table = self.layout.table
        if self.copy:
            self.delimiter, self.quoted = table.delimiter, table.quoted
        if self.copy and table.columns:
            self._put_line(self._extended(table.preamble, names))
        elif self.copy:
            self._put(table.preamble)
        elif self.layout.named:
            self._put_line(self._joined([*self.layout.names, *names]) + "\n")

    def write(self, record: Record, values: Sequence[Any] = ()) -> None:
        if self.copy:
            self._put_line(self._extended(record.raw, values, record.spare))
            return
        cells = [cell_text(cell) for cell in self.layout.cells(record)]
        line = self._joined(cells)
        self.altered += not self.quoted and line != self.delimiter.join(cells)
        self._put_line(self._extended(line + "\n", values))

    def _extended(self, raw: str, values: Sequence[Any], spare: int = 0) -> str:
        if not values:
            return raw
        text = without_ending(raw)
        # Trailing delimiters move behind the added cells, so that these stand under their names.
        kept = text.rsplit(self.delimiter, spare)[0] if spare > 0 else text
        padding = self.delimiter * (1 + max(0, -spare))
        return kept + padding + self._joined([added_text(value) for value in values]) + raw[len(kept) :]

    def _joined(self, cells: Sequence[str]) -> str:
        return self.delimiter.join([self._held(cell) for cell in cells])

    def _held(self, cell: str) -> str:
        if self.quoted:
            is_plain = not any(mark in cell for mark in ('"', ",", "\n", "\r", self.delimiter))
            return cell if is_plain else '"' + cell.replace('"', '""') + '"'
        return (_LINE_BREAK.sub(" ", cell) if "\n" in cell else cell).replace(self.delimiter, " ")


class CsvWriter(TsvWriter):
    delimiter, quoted = ",", True


class JsonLinesWriter(Writer):
    def start(self) -> None:
        self._names = [column.name for column in self.added]
        if self.copy:
            self._put(self.layout.table.preamble)

    def write(self, record: Record, values: Sequence[Any] = ()) -> None:
        added = dict(zip(self._names, values, strict=True))
        if not self.copy:
            row = dict(zip(self.layout.names, self.layout.cells(record), strict=True))
            self._put_line(_json(row | added) + "\n")
        elif not added:
            self._put_line(record.raw)
        elif record.problem.startswith("malformed") or not _is_object(record.raw):
            text = without_ending(record.raw)
            row = {free_names(["raw"], self.layout.names)[0]: text}
            self._put_line(_json(row | added) + record.raw[len(text) :])
        else:
            body, _, ending = record.raw.rpartition("}")
            comma = "" if body.rstrip().endswith("{") else ", "
            self._put_line(body + comma + _json(added)[1:] + ending)


class AlignedWriter(Writer):
    """The two sentences, each in its own file."""

    def start(self) -> None:
        for side, mark in enumerate(self.layout.table.origin if self.copy else ()):
            self._put(mark, side)

    def write(self, record: Record, values: Sequence[Any] = ()) -> None:
        if self.copy:
            lines = record.origin
        else:
            cells = [cell_text(record.cells[place]) for place in (self.layout.src, self.layout.tgt)]
            self.altered += any("\n" in cell for cell in cells)
            lines = [_LINE_BREAK.sub(" ", cell) + "\n" for cell in cells]
        for side, line in enumerate(lines):
            self._put(line, side)


def _is_object(raw: str) -> bool:
    text = raw.strip()
    return text.startswith("{") and text.endswith("}")


def _json(row: dict[str, Any]) -> str:
    text = json.dumps(row, ensure_ascii=False, default=str)
    if is_undecodable(text):
        row = {name: encodable(cell) if isinstance(cell, str) else cell for name, cell in row.items()}
        return json.dumps(row, default=str)
    return text
