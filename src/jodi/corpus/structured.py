"""JSON Lines, Parquet and TMX. Nested `translation` objects become one column for each language."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from jodi.corpus.table import NOT_UTF8, Record, Table, is_undecodable, open_bytes, reading
from jodi.errors import JodiError
from jodi.text.languages import language_named

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
# These TMX elements hold the source format's own codes, not text.
_TMX_CODES = ("{*}bpt", "{*}ept", "{*}it", "{*}ph", "{*}ut")
_Entry = tuple[Record, dict[str, Any]]


def read_json_lines(name: str, lines: Iterable[str], rescan: Iterable[str] | None) -> Table:
    entries = _json_entries(lines)
    head = list(islice(entries, 1000))
    # A key such as `label` may first appear late in the file.
    columns = _columns(head if rescan is None else _json_entries(rescan))
    return Table(name, "jsonl", columns, _records(chain(head, entries), columns))


def read_parquet(path: Path) -> Table:
    entries = _parquet_entries(path)
    head = list(islice(entries, 1000))
    columns = _columns(head)
    return Table(str(path), "parquet", columns, _records(chain(head, entries), columns))


def read_tmx(path: Path) -> Table:
    columns = _columns(_tmx_entries(path))
    return Table(str(path), "tmx", columns, _records(_tmx_entries(path), columns))


def _columns(entries: Iterable[_Entry]) -> list[str]:
    return list({key: None for _, values in entries for key in values})


def _records(entries: Iterable[_Entry], columns: list[str]) -> Iterator[Record]:
    for record, values in entries:
        yield record if record.problem else record._replace(cells=[values.get(key) for key in columns])


def _flattened(values: dict[str, Any]) -> dict[str, Any]:
    nested = values.get("translation")
    if not isinstance(nested, dict):
        return values
    return nested | {key: value for key, value in values.items() if key != "translation"}


def _json_entries(lines: Iterable[str]) -> Iterator[_Entry]:
    for line, raw in enumerate(lines, 1):
        try:
            values = json.loads(raw.removeprefix("\ufeff").strip() or "{}")
        except (ValueError, RecursionError):
            values = None
        if not isinstance(values, dict):
            problem = NOT_UTF8 if is_undecodable(raw) else "malformed: not one JSON object on one line"
            yield Record(line, [], raw, problem), {}
            continue
        values = _flattened(values)
        broken = any(isinstance(value, str) and is_undecodable(value) for value in values.values())
        yield Record(line, [], raw, NOT_UTF8 if broken else ""), values


def _parquet_entries(path: Path) -> Iterator[_Entry]:
    import pyarrow
    from pyarrow.parquet import ParquetFile

    try:
        with reading(path), open_bytes(path) as stream:
            batches = ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False).iter_batches(2048)
            for line, values in enumerate((row for batch in batches for row in batch.to_pylist()), 1):
                yield Record(line, []), _flattened(values)
    except (pyarrow.ArrowException, UnicodeDecodeError) as error:
        raise JodiError(f"{path} is not a readable Parquet file: {error}") from error


def _tmx_entries(path: Path) -> Iterator[_Entry]:
    from lxml import etree

    try:
        with reading(path), open_bytes(path) as stream:
            for _, unit in etree.iterparse(stream, tag="{*}tu", resolve_entities="internal", no_network=True):
                raw = etree.tostring(unit, encoding="unicode", with_tail=False) + "\n"
                etree.strip_elements(unit, *_TMX_CODES, with_tail=False)
                values: dict[str, Any] = {}
                for variant in unit.iterfind("{*}tuv"):
                    tag = variant.get(_XML_LANG) or variant.get("lang") or ""
                    language = language_named(tag.split("-")[0])
                    text = "".join(text for seg in variant.iterfind("{*}seg") for text in seg.itertext())
                    values.setdefault(language.short_code if language else tag, text)
                yield Record(unit.sourceline, [], raw), values
                unit.clear()
                while unit.getprevious() is not None:
                    del unit.getparent()[0]
    except etree.XMLSyntaxError as error:
        raise JodiError(f"{path}, line {error.lineno}: not well-formed TMX ({error.msg}).") from error
