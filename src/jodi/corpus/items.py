"""The rows of tagging, classification and translation data, and what their readers share."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import xxhash

from jodi.corpus.columns import ReadOptions
from jodi.corpus.pairs import MAX_CHARACTERS, count_broken, text_of
from jodi.corpus.sources import Source
from jodi.corpus.store import UNLABELLED, Keys, Reader, Store, group_hash
from jodi.corpus.table import BOM, Record, Table
from jodi.text.keys import sentence_hash

_TOPIC_SHARE = 0.1


class Item(NamedTuple):
    """`answer` is a label, a translation, or a tag for each word. Single spaces part the words and the tags."""

    text: str
    answer: str = ""
    text_pair: str = ""
    group: str = ""


def open_items(sources: Sequence[Source], options: ReadOptions, reader: Reader[Item]) -> Store[Item]:
    """Where one text of a pair has few values, such as a topic, it does not tie rows together."""
    store = Store(sources, options, reader)
    keys = store.keys
    if ((keys["document"] != 0) & (keys["document"] != keys["tgt"])).all():
        for side in ("src", "tgt"):
            if len(np.unique(keys[side])) < _TOPIC_SHARE * len(keys):
                keys[side] = keys["document"]
    return store


def labelled_keys(item: Item) -> Keys:
    """`document` hashes the exact row. Only that makes one text a duplicate, since a smiley can decide a label."""
    exact = xxhash.xxh3_64_intdigest("\0".join(item[:3]).casefold().encode())
    second = sentence_hash(item.text_pair) if item.text_pair else exact
    return sentence_hash(item.text), second, group_hash(item.group), exact, UNLABELLED


def translation_keys(item: Item) -> Keys:
    return sentence_hash(item.text), sentence_hash(item.answer), group_hash(item.group), 0, UNLABELLED


def plain_name(name: str) -> str:
    """A column's name without its letter case, spaces and punctuation."""
    return re.sub(r"[\s_#.:-]+", "", name.casefold())


def column_named(table: Table, wanted: Sequence[str]) -> int | None:
    """The column with the first of these plain names that the table has."""
    names = [plain_name(name) for name in table.columns or []]
    return next((names.index(name) for name in wanted if name in names), None)


def label_text(cell: Any, class_names: Sequence[str] = ()) -> str:
    """Spreadsheets write 1 as `1.0`, and `datasets` writes a missing label as -1."""
    if class_names and isinstance(cell, int):
        return class_names[cell] if 0 <= cell < len(class_names) else ""
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", " ".join(text_of(cell).split()))


def sound_records(table: Table, options: ReadOptions, dropped: Counter[str]) -> Iterator[Record]:
    """The records that hold a row. The others are counted in `dropped`, or are an error."""
    if table.title_rows:
        dropped["title above the header"] += table.title_rows
    for record in table.records:
        if record.problem:
            count_broken(table.name, record.line, record.problem, options, dropped)
        elif record.is_blank:
            dropped["blank row"] += 1
        elif [text_of(cell).removeprefix(BOM) for cell in record.cells] == table.columns:
            dropped["repeated header"] += 1
        else:
            yield record


def items_in(
    table: Table, columns: Sequence[int], options: ReadOptions, dropped: Counter[str]
) -> Iterator[tuple[Record, Item]]:
    """`columns` are those of the text, the answer and, if there is one, the second text."""
    group = column_named(table, ["group"])
    for record in sound_records(table, options, dropped):
        cells = [record.cells[column] for column in columns]
        texts = [text_of(cell) for cell in cells]
        if any(isinstance(cell, list | dict | bytes) for cell in cells):
            count_broken(table.name, record.line, "malformed: a cell is not text", options, dropped)
        elif not all(texts):
            dropped["empty cell"] += 1
        elif max(map(len, texts)) > MAX_CHARACTERS:
            dropped[f"text over {MAX_CHARACTERS:,} characters"] += 1
        else:
            yield record, Item(*texts)._replace(group="" if group is None else text_of(record.cells[group]))
