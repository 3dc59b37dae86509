"""The one reader of sentence pairs."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from jodi.corpus.columns import Columns, ReadOptions, find_columns, first_records, is_reversed, peek
from jodi.corpus.formats import open_aligned, open_table
from jodi.corpus.sources import AlignedFiles, Source, resolve
from jodi.corpus.table import BOM, NOT_UTF8, SAVE_AS_UTF8, Record, Table
from jodi.errors import JodiError

__all__ = [
    "MAX_CHARACTERS",
    "Pair",
    "ReadOptions",
    "count_broken",
    "header_of",
    "open_part",
    "read_pairs",
    "refuse_unreadable",
    "sentences_of",
    "text_of",
]

MAX_CHARACTERS = 10_000
_LABELS = {
    **dict.fromkeys(("1", "true", "yes", "translation"), 1),
    **dict.fromkeys(("0", "false", "no", "mismatch"), 0),
}


class Pair(NamedTuple):
    """`src` is the English side. `label` is None in a file without labels, whose pairs are all true."""

    src: str
    tgt: str
    label: int | None = None
    group: str = ""
    document: str = ""
    kind: str = ""


def read_pairs(
    sources: Iterable[Source], options: ReadOptions | None = None, dropped: Counter[str] | None = None
) -> Iterator[Pair]:
    """Stream every source's pairs. Each row that gives none is counted in `dropped`, by reason."""
    options = options or ReadOptions()
    dropped = Counter() if dropped is None else dropped
    parts = [part for source in sources for part in resolve(source, options.language)]
    for number, part in enumerate(parts):
        yield from _pairs_of(open_part(part, options), str(number), options, dropped)


def open_part(part: Path | AlignedFiles, options: ReadOptions) -> Table:
    if isinstance(part, AlignedFiles):
        return open_aligned(part.src, part.tgt)
    return open_table(part, options.is_header)


def sentences_of(record: Record, columns: Columns) -> tuple[str, str, str]:
    """The record's two sentences, and what is wrong with it if it has none."""
    if record.problem:
        return "", "", record.problem
    src, tgt = record.cells[columns.src], record.cells[columns.tgt]
    if isinstance(src, list | dict | bytes) or isinstance(tgt, list | dict | bytes):
        return "", "", "malformed: a sentence is not text"
    return text_of(src), text_of(tgt), ""


def header_of(table: Table, columns: Columns) -> tuple[str, str] | None:
    """The names above the sentences, which come again as a row where files were joined with `cat`."""
    if table.columns is None or table.format not in {"tsv", "csv"}:
        return None
    return table.columns[columns.src], table.columns[columns.tgt]


def refuse_unreadable(table: Table) -> None:
    """A table that gave no column name may be empty, as one shard of a dataset can be, but not broken."""
    for record in first_records(table):
        if record.problem:
            raise JodiError(f"{table.name}, line {record.line}: {record.problem}. No row of it can be read.")


def count_broken(name: str, line: int, problem: str, options: ReadOptions, dropped: Counter[str]) -> None:
    if not options.skip_broken_rows:
        fix = SAVE_AS_UTF8 if problem.startswith(NOT_UTF8) else "Mend the row."
        raise JodiError(
            f"{name}, line {line}: {problem}. {fix} To leave such rows out, give --skip-broken-rows."
        )
    dropped["broken row"] += 1


def _pairs_of(table: Table, part: str, options: ReadOptions, dropped: Counter[str]) -> Iterator[Pair]:
    if table.columns == []:
        refuse_unreadable(table)
        return
    columns = find_columns(table, options)
    _refuse_unnamed_labels(table, columns)
    step = -1 if is_reversed(table, columns) else 1
    header = header_of(table, columns)
    if table.title_rows:
        dropped["title above the header"] += table.title_rows
    for record in table.records:
        if record.is_blank:
            dropped["blank row"] += 1
            continue
        src, tgt, problem = sentences_of(record, columns)
        label = _cell(record, columns.label)
        if not problem and columns.label is not None and _label(label) is None:
            problem = f"malformed: the label is {label[:40]!r}, not 1 (translation) or 0 (mismatch)"
        if problem:
            count_broken(table.name, record.line, problem, options, dropped)
        elif not src or not tgt:
            dropped["empty side"] += 1
        elif max(len(src), len(tgt)) > MAX_CHARACTERS:
            dropped[f"side over {MAX_CHARACTERS:,} characters"] += 1
        elif (src.removeprefix(BOM), tgt) == header:
            dropped["repeated header"] += 1
        else:
            english, indic = (src, tgt)[::step]
            document = f"{part}:{_cell(record, columns.document)}"
            group, kind = _cell(record, columns.group), _cell(record, columns.kind)
            yield Pair(english, indic, _label(label), group, document, kind)


def _refuse_unnamed_labels(table: Table, columns: Columns) -> None:
    """A headerless column of ones and zeros may mark false pairs, which must not be taken as true."""
    head = peek(table) if table.columns is None else []
    for column in range(len(head[0].cells) if head else 0):
        values = {_label(_cell(record, column)) for record in head}
        if values == {0, 1} and column not in (columns.src, columns.tgt):
            raise JodiError(
                f"{table.name} has no header, and column {column + 1} looks like labels. Add a header that "
                "names the columns `src`, `tgt` and, if they are labels, `label`."
            )


def _label(text: str) -> int | None:
    """Spreadsheets also write 1 as `1.00`, `1,0` or `1E+00`."""
    if not text or text.lower() in _LABELS:
        return _LABELS.get(text.lower())
    try:
        return {0.0: 0, 1.0: 1}.get(float(text.replace(",", ".")))
    except ValueError:
        return None


def _cell(record: Record, column: int | None) -> str:
    return "" if column is None or record.problem else text_of(record.cells[column])


def text_of(cell: Any) -> str:
    # pandas writes a missing value as NaN, which alone is unequal to itself.
    return "" if cell is None or cell != cell else str(cell).strip()
