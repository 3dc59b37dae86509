"""Bilingual word lists: any table of pairs, or two words a line with a space between."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from jodi.corpus.columns.finder import find_columns
from jodi.corpus.columns.headers import HeaderTest
from jodi.corpus.options import ReadOptions
from jodi.corpus.pairs import PAIR_TEXTS
from jodi.corpus.reader import open_part
from jodi.corpus.schema import Field, Kind
from jodi.corpus.table import Record, Table, text_of
from jodi.errors import JodiError
from jodi.text.keys import word_key
from jodi.words.vectors import WordVectors

WordPair = tuple[str, str]
_WORD_LIST = replace(
    PAIR_TEXTS,
    fields=(
        Field("word", Kind.TEXT, ("term", "headword")),
        Field("translation", Kind.TEXT, ("meaning", "gloss")),
    ),
)


def read_dictionary(name: str | Path) -> list[WordPair]:
    """The distinct pairs, in the order of the file's rows and columns."""
    path = Path(name).expanduser()
    pairs = list(dict.fromkeys(pair for pair in _pairs(path) if all(pair)))
    if not pairs:
        raise JodiError(f"{path} holds no pair of words.")
    return pairs


def is_backwards(pairs: list[WordPair], src: WordVectors, tgt: WordVectors) -> bool:
    """Whether the list's first column is in the language of `tgt`."""
    return len(known_rows(pairs, tgt, src)) > len(known_rows(pairs, src, tgt))


def known_rows(pairs: list[WordPair], src: WordVectors, tgt: WordVectors) -> list[tuple[int, int]]:
    rows = ((src.row(first), tgt.row(second)) for first, second in pairs)
    return [(first, second) for first, second in rows if first is not None and second is not None]


def translations(pairs: list[WordPair]) -> dict[str, list[str]]:
    """Each word's translations in the order listed, all as keys."""
    listed: dict[str, dict[str, None]] = {}
    for word, translation in pairs:
        listed.setdefault(word_key(word), {})[word_key(translation)] = None
    return {word: list(keys) for word, keys in listed.items()}


def _pairs(path: Path) -> Iterator[WordPair]:
    table = open_part(path, _WORD_LIST, ReadOptions())
    first, second = _places(table)
    rows = [record.raw.split() for record in table.first] if table.width == 1 else []
    header_at = HeaderTest(_WORD_LIST, ()).find(rows)
    for record in islice(table.records, 0 if header_at is None else header_at + 1, None):
        if record.is_blank:
            continue
        if len(record.cells) > 1:
            yield text_of(record.cells[first]), text_of(record.cells[second])
        else:
            yield _spaced_pair(path, record)


def _places(table: Table) -> list[int]:
    """In the file's order. Further columns, such as a part of speech, are passed over."""
    if table.width > 2:
        with suppress(JodiError):
            return sorted(found[0].place for found in find_columns(table, _WORD_LIST, ReadOptions()).values())
    return [0, 1]


def _spaced_pair(path: Path, record: Record) -> WordPair:
    words = (text_of(record.cells[0]) if record.cells else record.raw).split()
    if record.problem and not record.problem.startswith("malformed: 1 cell"):
        raise JodiError(f"{path}, line {record.line}: {record.problem}. Mend the row.")
    if len(words) != 2:
        raise JodiError(
            f"{path}, line {record.line}: expected a word and its translation. "
            "If an entry has several words, put a tab between the two languages on every line."
        )
    return words[0], words[1]
