"""Open the input of a tagger, classifier or translator: a table, CoNLL, or one text a line."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path

from jodi.corpus.columns import ReadOptions, peek, role_of
from jodi.corpus.conll import looks_like_conll, read_conll
from jodi.corpus.delimited import HEAD_LINES, read_delimited
from jodi.corpus.directed import directed_columns, is_directed_header, source_column
from jodi.corpus.formats import CONLL_SUFFIXES, open_with
from jodi.corpus.items import column_named, plain_name
from jodi.corpus.labelled import TEXT_NAMES, describe_columns, is_text_header, text_columns
from jodi.corpus.pairs import text_of
from jodi.corpus.quoting import split_quoted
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
    if not width or (width == 1 and count != 2):
        return [0]
    if task == "translation":
        source = source_column(table, options)
        return [directed_columns(table, options)[0] if source is None else source]
    words = column_named(table, ["tokens", "words"]) if task == "tagging" and not options.src_column else None
    found = text_columns(table, options) if words is None else [words]
    if not found and not table.columns:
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
        return len(cells) > 1 and (is_text_header(options, cells) or is_directed_header(options, cells))

    # A comma in a sentence makes no column, unless a header or the file's name says so.
    with suppress(OneColumnError):
        trial = read_delimited(name, head, is_header, csv=suffix == ".csv", rescan=None)
        has_tabs = (
            sum("\t" in line.strip() for line in head) * 2 >= sum(bool(line.strip()) for line in head) > 0
        )
        is_table = trial.columns or has_tabs or (suffix == ".csv" and not _names_one_column(head, options))
        if is_table:
            return read_delimited(name, chain(head, lines), is_header, csv=suffix == ".csv", rescan=rescan)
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
        for line, raw in enumerate(lines, 1 + is_named)
    )
    columns = [cell(header).strip()] if is_named else None
    return Table(name, "csv" if csv else "tsv", columns, records, bom + header, 0, "," if csv else "\t", csv)
