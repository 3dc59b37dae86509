"""Write a table that Jodi composes itself: TSV with a header, or the format that the extension names."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from jodi.corpus.table import Record, Table
from jodi.corpus.writing.layout import Added, Layout
from jodi.corpus.writing.outputs import open_outputs
from jodi.corpus.writing.writers import writing


def write_table(
    path: Path,
    sides: tuple[str, str],
    further: Sequence[Added],
    rows: Iterable[Sequence[Any]],
    languages: tuple[str, str] = ("en", "hi"),
) -> int:
    """Each row has the two `sides`, then the `further` columns. Returns the number of rows."""
    layout = Layout(Table(str(path), "tsv", list(sides), iter(())), False, list(sides), True, 0, 1, languages)
    count = 0
    with open_outputs([path]) as streams, writing([path], streams, layout, further) as writer:
        for count, row in enumerate(rows, 1):
            writer.write(Record(count, list(row[:2])), row[2:])
    return count
