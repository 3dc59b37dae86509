"""Rows that come as dicts. A nested `translation` object becomes one column for each language."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

from jodi.corpus.streams import take_head
from jodi.corpus.table import Record, Table

Entry = tuple[Record, Mapping[str, Any]]


def keyed_table(
    name: str, kind: str, entries: Iterator[Entry], rescan: Iterable[Entry] | None = None, **details: Any
) -> Table:
    """`rescan` gives the same entries again, since a key such as `label` may first appear late in a file."""
    head = take_head(entries, size=lambda entry: len(entry[0].raw))
    keys: dict[str, None] = {}
    nested: dict[str, None] = {}
    for _, values in head if rescan is None else rescan:
        keys.update(dict.fromkeys(_flattened(values)))
        if isinstance(inner := values.get("translation"), dict):
            nested.update(dict.fromkeys(inner))
    columns = [key for key in keys if not (nested and key == "translation")]
    records = _records(chain(head, entries), columns)
    return Table(name, kind, list(map(str, columns)), records, nested=list(nested), **details)


def class_names_in(features: Mapping[str, Any]) -> dict[str, list[str]]:
    """What the numbers of each ClassLabel stand for, in features as `datasets` writes them."""
    inner = {
        name: each[0] if isinstance(each, list) else each.get("feature", each)
        for name, each in features.items()
    }
    return {
        name: feature["names"] for name, feature in inner.items() if isinstance(feature.get("names"), list)
    }


def _records(entries: Iterable[Entry], columns: list[str]) -> Iterator[Record]:
    for record, values in entries:
        yield record if record.problem else record._replace(cells=list(map(_flattened(values).get, columns)))


def _flattened(values: Mapping[str, Any]) -> Mapping[str, Any]:
    inner = values.get("translation")
    if not isinstance(inner, dict):
        return values
    flat: dict[str, Any] = {}
    for key, value in values.items():
        flat.update(inner if key == "translation" else {key: value})
    return flat
