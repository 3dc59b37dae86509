"""Find which columns hold the two sentences, the label and the group."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import chain, islice

from jodi.corpus.table import Record, Table
from jodi.errors import JodiError, suggestion
from jodi.languages import ENGLISH, HINDI, Language, find_language, language_named
from jodi.text.scripts import dominant_script

_SRC_NAMES = {"src", "source", "original", "input", "1", "a"}
_TGT_NAMES = {"tgt", "trg", "target", "translation", "translated", "output", "2", "b", "indic"}
_FILLER = re.compile(r"^(?:sentence|sent|text|segment)[ _-]?|[ _-]?(?:sentence|sent|text|segment)s?$")
_NOT_PROSE = re.compile(r"\s*(?:\w+://\S*|\S*[\d_]\S*)\s*")


@dataclass(frozen=True)
class ReadOptions:
    """A column is a header name or a number from 1. `language` picks among several Indic columns."""

    language: str | None = None
    src_column: str | None = None
    tgt_column: str | None = None
    skip_broken_rows: bool = False
    label_column: str | None = None
    source_language: str | None = None
    target_language: str | None = None

    def is_header(self, cells: list[str]) -> bool:
        """Both sides must be named, so that a first pair such as `Hindi`, `हिंदी` stays a pair."""
        names = {cell.casefold() for cell in cells}
        chosen = (self.src_column, self.tgt_column)
        if any(column and not column.isdecimal() and column.casefold() in names for column in chosen):
            return True
        roles = [role for cell in cells if (role := role_of(cell))]
        # `translation`, `अनुवाद` has one role, and `source`, `target` has two.
        return len(set(roles)) >= 2


@dataclass(frozen=True)
class Columns:
    src: int
    tgt: int
    label: int | None = None
    group: int | None = None
    document: int | None = None
    kind: int | None = None


def find_columns(table: Table, options: ReadOptions, ignore_last: int = 0) -> Columns:
    """The columns as the file names or orders them: `src` is not always the English one."""
    names = [name.strip().casefold() for name in table.columns or []]
    head = peek(table)
    width = len(names) or (len(head[0].cells) - ignore_last if head else _highest_chosen(options))
    src = chosen_column(table, options.src_column, names, width)
    tgt = chosen_column(table, options.tgt_column, names, width)
    if src is None or tgt is None:
        found = _by_name(table, names, options) if names else by_content(head, width)
        # Where the one column that was given is the other side's guess, the two guesses change places.
        if (src is not None and src == found[1]) or (tgt is not None and tgt == found[0]):
            found = found[1], found[0]
        src, tgt = (found[0] if src is None else src), (found[1] if tgt is None else tgt)
    if src is None or tgt is None or src == tgt:
        listing = f"the columns {', '.join(table.columns)}" if table.columns else f"{width} unnamed columns"
        raise JodiError(
            f"{table.name} has {listing}, and Jodi cannot tell which two hold the sentences. "
            "Name them `src` and `tgt`, or give --src-column and --tgt-column."
        )

    def place(*wanted: str) -> int | None:
        return next((names.index(name) for name in wanted if name in names), None)

    document = place("doc_id", "document", "chapter")
    return Columns(src, tgt, place("label", "labels"), place("group"), document, place("kind"))


def is_reversed(table: Table, columns: Columns) -> bool:
    """Whether the English sentence is in the `tgt` column."""
    head = peek(table)
    src_script, tgt_script = column_script(head, columns.src), column_script(head, columns.tgt)
    return tgt_script == "Latin" and src_script not in {"Latin", None}


def first_records(table: Table) -> list[Record]:
    """The first records, which stay in the table."""
    head = list(islice(table.records, 200))
    table.records = chain(head, table.records)
    return head


def peek(table: Table) -> list[Record]:
    """The sound ones among the first records."""
    return [record for record in first_records(table) if not record.problem and not record.is_blank]


def column_script(records: list[Record], column: int) -> str | None:
    """The script of most of a column's cells, or None where they are ids, links or numbers."""
    cells = [str(record.cells[column] or "")[:500] for record in records]
    scripts = Counter(None if _NOT_PROSE.fullmatch(cell) else dominant_script(cell) for cell in cells if cell)
    return max(scripts, key=scripts.__getitem__, default=None)


def role_of(name: str) -> str | Language | None:
    lowered = name.strip().casefold()
    bare = re.sub(r"\s*\(.*\)$", "", _FILLER.sub("", lowered))
    # `1` and `a` name a side only as in `sentence1` and `text_a`.
    if len(bare) == 1 and bare == lowered:
        return None
    return "src" if bare in _SRC_NAMES else "tgt" if bare in _TGT_NAMES else language_named(bare)


def _highest_chosen(options: ReadOptions) -> int:
    """The width to assume for a file without rows, in which no choice of column is a mistake."""
    chosen = (options.src_column, options.tgt_column)
    return max([2, *(int(column) for column in chosen if column and column.isdecimal())])


def chosen_column(table: Table, column: str | None, names: list[str], width: int) -> int | None:
    if column is None:
        return None
    if column.casefold() in names:
        return names.index(column.casefold())
    if column.isdecimal() and 1 <= int(column) <= width:
        return int(column) - 1
    raise JodiError(
        f"{table.name} has no column {column}.{suggestion(column, names)} "
        f"Give a name from its header, or a number from 1 to {width}."
    )


def _by_name(table: Table, names: list[str], options: ReadOptions) -> tuple[int | None, int | None]:
    places: dict[str | Language, int] = {}
    for place, name in enumerate(names):
        if role := role_of(name):
            places.setdefault(role, place)
    if "src" in places and "tgt" in places:
        return places["src"], places["tgt"]
    indic = [role for role in places if isinstance(role, Language) and role != ENGLISH]
    wanted = find_language(options.language) if options.language else indic[0] if len(indic) == 1 else HINDI
    if indic and wanted not in indic:
        raise JodiError(
            f"{table.name} has no {wanted.name} text, only {', '.join(known.name for known in indic)}. "
            "Choose one with --language, or give --tgt-column."
        )
    # Beside a language's name, either generic name is the other side, as in `hindi`, `translation`.
    generic = places.get("src", places.get("tgt"))
    return places.get(ENGLISH, generic), places.get(wanted, generic)


def by_content(head: list[Record], width: int) -> tuple[int | None, int | None]:
    if width == 2:
        return 0, 1
    scripts = {column: script for column in range(width) if (script := column_script(head, column))}
    if len(scripts) == 2:
        first, second = scripts
        return first, second
    filled = [column for column in range(width) if any(record.cells[column] for record in head)]
    return (filled[0], filled[1]) if len(filled) == 2 else (None, None)
