"""Open the input of a tagger, classifier or translator: a table, CoNLL, or one text a line."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path

from jodi.corpus.columns import ReadOptions, chosen_column, peek, role_of
from jodi.corpus.conll import looks_like_conll, read_conll
from jodi.corpus.delimited import HEAD_LINES
from jodi.corpus.directed import directed_columns, is_directed_header, source_column
from jodi.corpus.formats import CONLL_SUFFIXES, open_with
from jodi.corpus.headers import is_prose, read_with_header, share_of_broken_rows
from jodi.corpus.items import column_named, plain_name
from jodi.corpus.labelled import TEXT_NAMES, describe_columns, is_text_header, text_columns
from jodi.corpus.pairs import text_of
from jodi.corpus.quoting import join_quoted_lines, split_quoted
from jodi.corpus.table import (
    NOT_UTF8,
    OneColumnError,
    Record,
    Table,
    is_undecodable,
    split_bom,
    suffix_of,
    without_ending,
)
from jodi.errors import JodiError


def open_texts(path: Path, options: ReadOptions, *, may_be_conll: bool) -> Table:
    return open_with(path, partial(_read, suffix_of(path), options, may_be_conll))


def input_columns(table: Table, options: ReadOptions, task: str, count: int | None) -> list[int]:
    """The columns that hold the model's one or two texts. `count` is None if it may take either."""
    head = peek(table)
    width = len(table.columns or (head[0].cells if head else ()))
    if not width:
        return [0]
    if width == 1 and count != 2:
        return [
            chosen_column(table, options.src_column, [name.casefold() for name in table.columns or []], 1)
            or 0
        ]
    if task == "translation":
        source = source_column(table, options)
        return [directed_columns(table, options)[0] if source is None else source]
    words = column_named(table, ["tokens", "words"]) if task == "tagging" and not options.src_column else None
    found = text_columns(table, options) if words is None else [words]
    if not found and table.columns:
        found = [column for column in range(width) if is_prose(table, column)]
    elif not found:
        lengths = [sum(len(text_of(record.cells[column])) for record in head) for column in range(width)]
        found = sorted(sorted(range(width), key=lambda column: -lengths[column])[: count or 1])
    if not found or len(found) != (count or len(found)):
        wanted = (
            "two texts. Give --src-column and --tgt-column" if count == 2 else "one text. Give --src-column"
        )
        raise JodiError(f"{table.name} has {describe_columns(table)}, and the model reads {wanted}.")
    return found


def _read(
    suffix: str,
    options: ReadOptions,
    may_be_conll: bool,
    name: str,
    lines: Iterator[str],
    rescan: Iterable[str] | None,
) -> Table:
    head = list(islice(lines, HEAD_LINES))
    if may_be_conll and (suffix in CONLL_SUFFIXES or looks_like_conll(head)):
        return read_conll(name, chain(head, lines))

    def is_header(cells: list[str]) -> bool:
        has_words = may_be_conll and not {"tokens", "words"}.isdisjoint(map(plain_name, cells))
        return len(cells) > 1 and (
            has_words or is_text_header(options, cells) or is_directed_header(options, cells)
        )

    # A comma in a sentence makes no column, unless a header or the file's name says so.
    read, filled = (
        partial(read_with_header, is_header, name, csv=suffix == ".csv"),
        [line for line in head if line.strip()],
    )
    with suppress(OneColumnError):
        trial = read(iter(head), None)
        has_tabs = sum("\t" in line.strip() for line in filled) * 2 >= len(filled) > 0
        is_csv = (
            suffix == ".csv" and not _names_one_column(head, options) and share_of_broken_rows(trial) < 0.1
        )
        if trial.columns or has_tabs or is_csv:
            return read(chain(head, lines), rescan)
    return _one_column(name, head, lines, options, csv=suffix == ".csv")


def _names_one_column(head: list[str], options: ReadOptions) -> bool:
    name = plain_name(next(split_bom(head)[1], "").strip().strip('"'))
    names = (*TEXT_NAMES, plain_name(options.src_column or "text"))
    return not name.isdecimal() and (name in names or role_of(name) == "src")


def _one_column(name: str, head: list[str], rest: Iterator[str], options: ReadOptions, *, csv: bool) -> Table:
    is_named = _names_one_column(head, options)
    bom, lines = split_bom(chain(head, rest))
    header = next(lines) if is_named else ""

    def cell(raw: str) -> str:
        cells = split_quoted(text := without_ending(raw), ",") if csv else [text := without_ending(raw)]
        return cells[0] if cells and len(cells) == 1 else text

    records = (
        Record(line, [], raw, NOT_UTF8) if is_undecodable(raw) else Record(line, [cell(raw)], raw)
        for line, raw in enumerate(join_quoted_lines(lines, ",") if csv else lines, 1 + is_named)
    )
    columns = [cell(header).strip()] if is_named else None
    return Table(name, "csv" if csv else "tsv", columns, records, bom + header, 0, "," if csv else "\t", csv)
