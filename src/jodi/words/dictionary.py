"""Bilingual word lists: any table of pairs, or two words a line with a space between."""

from collections.abc import Iterator
from pathlib import Path

from jodi.corpus.columns import Columns, ReadOptions, find_columns
from jodi.corpus.formats import open_table
from jodi.corpus.pairs import sentences_of
from jodi.corpus.plain_text import text_lines
from jodi.corpus.table import OneColumnError, Table
from jodi.errors import JodiError
from jodi.text.keys import word_key
from jodi.words.vectors import WordVectors

WordPair = tuple[str, str]
_HEADINGS = {"word", "term", "headword", "translation", "meaning", "gloss", "english", "hindi"}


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
    return {word: list(own) for word, own in listed.items()}


def _pairs(path: Path) -> Iterator[WordPair]:
    try:
        table = open_table(path, _is_header)
    except OneColumnError:
        yield from _spaced_pairs(path)
        return
    columns = _columns(table)
    for record in table.records:
        first, second, problem = sentences_of(record, columns)
        spaced = record.raw.split()
        if problem.startswith("malformed: 1 cell") and len(spaced) == 2:
            yield spaced[0], spaced[1]
        elif problem:
            raise JodiError(f"{path}, line {record.line}: {problem}. Mend the row.")
        else:
            yield first, second


def _is_header(cells: list[str]) -> bool:
    return ReadOptions().is_header(cells) or (
        len(cells) > 1 and {cell.casefold() for cell in cells[:2]} <= _HEADINGS
    )


def _columns(table: Table) -> Columns:
    """In the file's order. Further columns, such as a part of speech, are passed over."""
    try:
        named = find_columns(table, ReadOptions())
    except JodiError:
        if table.columns is not None and len(table.columns) < 2:
            raise
        return Columns(0, 1)
    return Columns(*sorted((named.src, named.tgt)))


def _spaced_pairs(path: Path) -> Iterator[WordPair]:
    for number, line in enumerate(text_lines(path), 1):
        words = line.split()
        if len(words) not in (0, 2):
            raise JodiError(
                f"{path}, line {number}: expected a word and its translation. "
                "If an entry has several words, put a tab between the two languages on every line."
            )
        if words and not (number == 1 and _is_header(words)):
            yield words[0], words[1]
