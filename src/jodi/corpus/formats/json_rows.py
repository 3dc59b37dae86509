"""JSON Lines, and whole JSON documents: an array of rows, or a table as pandas writes it."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, zip_longest
from typing import Any

from jodi.corpus.formats.keyed import Entry, keyed_table
from jodi.corpus.formats.writer import Changes, Writer, changed
from jodi.corpus.parts import File
from jodi.corpus.streams import (
    BOM,
    MAX_LINE,
    NOT_UTF8,
    is_undecodable,
    name_of,
    problem_of,
    read_blocks,
    split_bom,
    take_head,
    without_ending,
)
from jodi.corpus.table import Record, Table, broken_record
from jodi.corpus.writing.layout import encodable, free_names
from jodi.errors import JodiError

MAX_DOCUMENT_BYTES = 200_000_000
# How an array starts, and how pandas starts a table by columns, by index, in parts, or with a schema.
_DOCUMENT = re.compile(
    r'\[\s*[\[{\]]|\{\s*("[^"]*"\s*:\s*\{\s*"\d+"\s*:|"\d+"\s*:\s*\{|"(columns|data)"\s*:\s*\[|"schema"\s*:\s*\{)'
)
# An array of rows under a name, perhaps after a few notes such as "version": 2.
_TABLE_IN_OBJECT = re.compile(r'\s*\{(?:\s*"\w+"\s*:[ -+\--Z_-z]{0,80},){0,20}\s*"\w+"\s*:\s*\[\s*\{')


def read_json(file: File, lines: Iterable[str], rescan: Iterable[str] | None) -> Table:
    bom, lines = split_bom(lines)
    head = take_head(lines)
    filled = [line for line in head if line.strip()]
    if not filled or not _is_document(filled):
        entries = _line_entries(chain(head, lines))
        return keyed_table(
            name_of(file), "jsonl", entries, None if rescan is None else _line_entries(rescan), preamble=bom
        )
    # A document may be one line of any length, so a file is read again, as bytes.
    blocks = (
        (line.encode("utf-8", "surrogateescape") for line in chain(head, lines))
        if rescan is None
        else read_blocks(file)
    )
    rows = _rows_in(name_of(file), _document(name_of(file), blocks))
    if rows and all(isinstance(row, list) and len(row) == len(rows[0]) for row in rows):
        rows = [
            dict(zip(("src", "tgt") if len(row) == 2 else map(str, range(len(row))), row, strict=True))
            for row in rows
        ]
    array = [_entry(number, "", row) for number, row in enumerate(rows, 1)]
    return keyed_table(name_of(file), "json", iter(array), array)


def _is_document(lines: list[str]) -> bool:
    if any(isinstance(_parsed(line), dict) for line in lines[1:3]) and not lines[0].lstrip().startswith("["):
        return False
    start, row = "".join(line[:200] for line in lines[:4]).lstrip(), _parsed(lines[0])
    has_columns = len(lines) == 1 and isinstance(row, dict) and "tokens" not in row and _are_columns(row)
    has_table = len(lines) == 1 and _TABLE_IN_OBJECT.match(lines[0]) is not None
    return bool(_DOCUMENT.match(start)) or lines[0].strip() in ("{", "[") or has_columns or has_table


def _are_columns(row: dict[str, Any]) -> bool:
    """As `json.dump` writes a dict of lists of sentences."""
    are_lists = len(row) > 1 and all(isinstance(cells, list) for cells in row.values())
    return are_lists and any(" " in str(cell) for cells in row.values() for cell in cells)


def _parsed(line: str) -> Any:
    try:
        return json.loads(line.removeprefix(BOM).strip() or "{}") if len(line) <= MAX_LINE else None
    except (ValueError, RecursionError):
        return None


def _document(name: str, blocks: Iterable[bytes]) -> Any:
    data = bytearray()
    for block in blocks:
        data += block
        if len(data) > MAX_DOCUMENT_BYTES:
            raise JodiError(
                f"{name} is one JSON document of over {MAX_DOCUMENT_BYTES // 10**6} MB, which would have to be read "
                "whole. Write one object on each line, as `jq -c '.[]'` and pandas' `lines=True` do."
            )
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        raise JodiError(
            f"{name} is neither one JSON document nor one object on each line: {error}."
        ) from error


def _rows_in(name: str, document: Any) -> list[Any]:
    if not isinstance(document, dict):
        return list(document)
    if isinstance(rows := document.get("data"), list):
        names = document.get("columns")
        return [
            dict(zip(names, row, strict=False)) if names and isinstance(row, list) else row for row in rows
        ]
    parts = list(document.values())
    lists = [part for part in parts if isinstance(part, list)]
    tables = [part for part in lists if part and all(isinstance(row, dict) for row in part)]
    if len(tables) == len(parts) > 1:
        raise JodiError(
            f"{name} holds several tables: {', '.join(list(document)[:8])}. Give each its own file."
        )
    if len(lists) == len(parts) > 1:
        return [dict(zip(document, cells, strict=True)) for cells in zip_longest(*parts)]
    if len(tables) == 1 or len(lists) == len(parts) == 1:
        return (tables or lists)[0]
    if not all(isinstance(part, dict) for part in parts) or (
        "translation" in document and not _is_indexed(parts)
    ):
        return [document]
    if not _is_indexed(parts):
        return parts
    index = dict.fromkeys(key for part in parts for key in part)
    return [{column: cells.get(key) for column, cells in document.items()} for key in index]


def _is_indexed(columns: list[dict[str, Any]]) -> bool:
    return all(key.isdecimal() for key in columns[0])


def _line_entries(lines: Iterable[str]) -> Iterator[Entry]:
    for line, raw in enumerate(lines, 1):
        if problem := problem_of(raw):
            yield broken_record(line, raw, problem), {}
        else:
            yield _entry(line, raw, _parsed(raw))


def _entry(line: int, raw: str, values: Any) -> Entry:
    if not isinstance(values, dict):
        return Record(line, [], raw or json.dumps(values), "malformed: not one JSON object"), {}
    # An escape such as \ud83d can stand for half a character.
    if (not raw or "\\ud" in raw.lower()) and is_undecodable(json.dumps(values, ensure_ascii=False)):
        return Record(line, [], raw or json.dumps(values), NOT_UTF8), values
    return Record(line, [], raw), values


class JsonLinesWriter(Writer):
    def start(self) -> None:
        if self.copy:
            self._put(self.layout.table.preamble)

    def write(self, record: Record, values: Sequence[Any] = ()) -> None:
        added = dict(zip(self.added_names, values, strict=True))
        if not self.copy:
            self._put_line(self._composed(record, added) + "\n")
        elif not added:
            self._put_line(record.raw)
        elif not record.raw.strip() or (record.problem and not isinstance(_parsed(record.raw), dict)):
            text = without_ending(record.raw)
            row = {free_names(["raw"], self.layout.names)[0]: text}
            self._put_line(_json(row | added) + record.raw[len(text) :])
        else:
            body, _, ending = record.raw.rpartition("}")
            comma = "" if body.rstrip().endswith("{") else ", "
            self._put_line(body + comma + _json(added)[1:] + ending)

    def _composed(self, record: Record, added: dict[str, Any]) -> str:
        row = dict(zip(self.layout.names, self.layout.typed_cells(record), strict=True))
        return _json(self.layout.nested(row) | added)

    def _copy_of(self, record: Record, changes: Changes) -> Record:
        ending = record.raw[len(without_ending(record.raw)) :]
        return record._replace(raw=_json(changed(_parsed(record.raw), changes)) + ending)


class JsonArrayWriter(JsonLinesWriter):
    def start(self) -> None:
        self.copy, self._comma = False, ""
        self._put("[")

    def write(self, record: Record, values: Sequence[Any] = ()) -> None:
        self._put(
            f"{self._comma}\n{self._composed(record, dict(zip(self.added_names, values, strict=True)))}"
        )
        self._comma = ","

    def finish(self) -> None:
        self._put("\n]\n")


def _json(row: dict[str, Any]) -> str:
    text = json.dumps(row, ensure_ascii=False, default=str)
    if is_undecodable(text):
        row = {name: encodable(cell) if isinstance(cell, str) else cell for name, cell in row.items()}
        return json.dumps(row, default=str)
    return text
