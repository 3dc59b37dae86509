"""What the writers of all formats share."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import IO, Any

from jodi.corpus.table import Record
from jodi.corpus.writing.layout import Added, Layout, encodable

LINE_BREAK = re.compile(r"\r*\n")
Changes = Mapping[str, str]


class Writer(ABC):
    """With `copy`, a row's own text is written, and only the added cells are composed.

    `altered` counts the rows in which text that the format cannot hold was replaced or cut.
    A writer that `needs_languages` labels or places each sentence by its record's `languages`.
    """

    needs_languages = False

    def __init__(self, streams: Sequence[IO[bytes]], layout: Layout, added: Sequence[Added], copy: bool):
        self.streams, self.layout, self.added, self.copy = streams, layout, added, copy
        self.added_names = [column.name for column in added]
        self.altered = 0
        self._line_is_open = [False] * len(streams)

    def start(self) -> None:  # noqa: B027
        """Write what precedes the first row."""

    @abstractmethod
    def write(self, record: Record, values: Sequence[Any] = ()) -> None: ...

    def finish(self) -> None:  # noqa: B027
        """Write what follows the last row."""

    def close(self) -> None:  # noqa: B027
        """Let go of the streams, whether or not the rows are complete."""

    def mended(self, record: Record, changes: Changes) -> Record:
        """The record to write in place of this one, with each text in `changes` replaced by its new text."""
        cells = changed(record.cells, changes)
        if cells == record.cells:
            return record
        record = record._replace(cells=cells)
        return self._copy_of(record, changes) if self.copy else record

    def _copy_of(self, record: Record, changes: Changes) -> Record:
        """With the text or origin that a copying writer reads brought into line with the changed cells."""
        return record

    def _put(self, text: str, side: int = 0) -> None:
        try:
            data = text.encode("utf-8", "surrogateescape")
        except UnicodeEncodeError:
            data = encodable(text).encode()
        self.streams[side].write(data)

    def _put_line(self, line: str, side: int = 0) -> None:
        """A file's last line may lack its ending, and gets one only if another file's rows follow."""
        self._put("\n" + line if self._line_is_open[side] else line, side)
        self._line_is_open[side] = not line.endswith(("\n", "\r"))


def changed(value: Any, changes: Changes) -> Any:
    """Texts are replaced at any depth, so also in a `translation` object."""
    if isinstance(value, str):
        new = changes.get(value.strip(), value)
        return value if new == value.strip() else new
    if isinstance(value, dict):
        return {name: changed(each, changes) for name, each in value.items()}
    return [changed(each, changes) for each in value] if isinstance(value, list | tuple) else value
