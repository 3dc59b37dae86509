"""JSON Lines, Parquet and TMX. Nested `translation` objects become one column for each language."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any
from xml.sax.saxutils import quoteattr

from jodi.corpus.table import NOT_UTF8, Record, Table, is_undecodable, open_bytes, reading, split_bom
from jodi.errors import JodiError
from jodi.languages import language_named

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
# These TMX elements hold the source format's own codes, not text.
_TMX_CODES = ("{*}bpt", "{*}ept", "{*}it", "{*}ph", "{*}ut")
# A `prop` element is the column `prop:TYPE`, unless Jodi wrote it from a column of any other name.
TMX_PROP = "prop:"
TMX_OWN_PROP = "x-jodi-"
_Entry = tuple[Record, dict[str, Any]]


def read_json_lines(name: str, lines: Iterable[str], rescan: Iterable[str] | None) -> Table:
    bom, lines = split_bom(lines)
    entries = _json_entries(lines)
    head = list(islice(entries, 1000))
    if head and head[0][0].raw.lstrip().startswith("[") and not any(values for _, values in head[:2]):
        raise JodiError(f"{name} is one JSON array. Give one object a line, as `jq -c '.[]'` writes.")
    # A key such as `label` may first appear late in the file.
    columns = _columns(head if rescan is None else _json_entries(rescan))
    return Table(name, "jsonl", columns, _records(chain(head, entries), columns), preamble=bom)


def read_parquet(path: Path) -> Table:
    with _parquet_file(path) as file:
        schema = file.schema_arrow
    entries = _parquet_entries(path)
    head = list(islice(entries, 1000))
    columns = _columns(head) or schema.names
    return Table(str(path), "parquet", columns, _records(chain(head, entries), columns), origin=schema)


def class_names(table: Table, column: int) -> list[str]:
    """What a Parquet column's numbers stand for, where `datasets` wrote it from a ClassLabel."""
    if table.format != "parquet" or not table.columns:
        return []
    described = json.loads((table.origin.metadata or {}).get(b"huggingface", "{}"))
    feature = described.get("info", {}).get("features", {}).get(table.columns[column], {})
    feature = feature[0] if isinstance(feature, list) else feature.get("feature", feature)
    return feature.get("names", [])


def read_tmx(path: Path) -> Table:
    columns = _columns(_tmx_entries(path))
    return Table(str(path), "tmx", columns, _records(_tmx_entries(path), columns), _tmx_preamble(path))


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
        # An escape such as \ud83d can also stand for half a character.
        texts = [raw, *(value for value in values.values() if isinstance(value, str))]
        broken = any(map(is_undecodable, texts))
        yield Record(line, [], raw, NOT_UTF8 if broken else ""), values


@contextmanager
def _parquet_file(path: Path) -> Iterator[Any]:
    import pyarrow
    from pyarrow.parquet import ParquetFile

    try:
        with reading(path), open_bytes(path) as stream:
            yield ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
    except pyarrow.ArrowException as error:
        raise JodiError(f"{path} is not a readable Parquet file: {error}") from error


def _parquet_entries(path: Path) -> Iterator[_Entry]:
    line = 0
    with _parquet_file(path) as file:
        for batch in file.iter_batches(2048, use_threads=False):
            for place, values in enumerate(_parquet_rows(batch)):
                line += 1
                problem = NOT_UTF8 if values is None else ""
                yield Record(line, [], problem=problem, origin=(batch, place)), _flattened(values or {})


def _parquet_rows(batch: Any) -> list[dict[str, Any] | None]:
    try:
        return batch.to_pylist()
    except UnicodeDecodeError:
        if len(batch) == 1:
            return [None]
        return [row for place in range(len(batch)) for row in _parquet_rows(batch.slice(place, 1))]


@contextmanager
def _tmx_events(path: Path, **wanted: Any) -> Iterator[Any]:
    from lxml import etree

    try:
        with reading(path), open_bytes(path) as stream:
            yield etree.iterparse(stream, resolve_entities="internal", no_network=True, **wanted)
    except etree.XMLSyntaxError as error:
        raise JodiError(f"{path}, line {error.lineno}: not well-formed TMX ({error.msg}).") from error


def _tmx_preamble(path: Path) -> str:
    from lxml import etree

    with _tmx_events(path, events=["start"], tag="{*}body") as events:
        for _, body in events:
            root = body.getroottree().getroot()
            namespace = f" xmlns={quoteattr(root.nsmap[None])}" if None in root.nsmap else ""
            header = "".join(etree.tostring(part, encoding="unicode") for part in root.iterfind("{*}header"))
            return (
                '<?xml version="1.0" encoding="UTF-8"?>\n'
                f"<tmx version={quoteattr(root.get('version', '1.4'))}{namespace}>{header}<body>\n"
            )
    raise JodiError(f"{path} is not a TMX file: it has no body element.")


def _tmx_entries(path: Path) -> Iterator[_Entry]:
    from lxml import etree

    with _tmx_events(path, tag="{*}tu") as events:
        for _, unit in events:
            raw = etree.tostring(unit, encoding="unicode", with_tail=False) + "\n"
            etree.strip_elements(unit, *_TMX_CODES, etree.Comment, with_tail=False)
            yield Record(unit.sourceline, [], raw), _tmx_values(unit)
            unit.clear()
            while unit.getprevious() is not None:
                del unit.getparent()[0]


def _tmx_values(unit: Any) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for variant in unit.iterfind("{*}tuv"):
        tag = variant.get(XML_LANG) or variant.get("lang") or ""
        language = language_named(tag.split("-")[0])
        text = "".join(text for seg in variant.iterfind("{*}seg") for text in seg.itertext())
        values.setdefault(language.short_code if language else tag, text)
    if "tuid" in unit.attrib:
        values["tuid"] = unit.get("tuid")
    for prop in unit.iterfind("{*}prop"):
        kind = prop.get("type", "")
        name = kind.removeprefix(TMX_OWN_PROP) if kind.startswith(TMX_OWN_PROP) else TMX_PROP + kind
        values.setdefault(name, prop.text or "")
    return values
