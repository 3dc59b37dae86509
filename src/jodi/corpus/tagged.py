"""Read tagging data: CoNLL, CoNLL-U, or rows that hold a list of words and a list of tags."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from jodi.corpus.columns import ReadOptions, chosen_column, peek
from jodi.corpus.conll import CONLL, TAG_NAMES, WORD_NAMES, read_conll, sentences_in
from jodi.corpus.formats import CONLL_SUFFIXES, DATA_SUFFIXES, open_aligned, open_with
from jodi.corpus.items import Item, column_named, label_text, labelled_keys, sound_records
from jodi.corpus.labelled import describe_columns
from jodi.corpus.pairs import count_broken, refuse_unreadable, text_of
from jodi.corpus.sources import AlignedFiles, Part
from jodi.corpus.store import Reader
from jodi.corpus.structured import class_names
from jodi.corpus.table import Table
from jodi.errors import JodiError

_NO_BREAK_SPACE = "\u00a0"


def read_tagged(parts: Sequence[Part], options: ReadOptions, dropped: Counter[str]) -> Iterator[Item]:
    for part in parts:
        is_aligned = isinstance(part, AlignedFiles)
        table = (
            open_aligned(part.src, part.tgt)
            if isinstance(part, AlignedFiles)
            else open_with(part, read_conll)
        )
        if table.columns == [] or not peek(table):
            refuse_unreadable(table)
            continue
        word, tag = (0, 1) if is_aligned else _columns(table, options)
        read = _from_lines if table.format == CONLL and not _has_sentences(table, word) else _from_lists
        yield from read(table, word, tag, options, dropped)


TAGGED = Reader(
    "tagged sentence", Item, read_tagged, labelled_keys, frozenset(DATA_SUFFIXES | CONLL_SUFFIXES)
)


def joined(words: Iterable[Any]) -> str:
    """A space inside a word, which CoNLL-U allows, must not part it. An empty word becomes `_`."""
    return " ".join(_NO_BREAK_SPACE.join(text_of(word).split()) or "_" for word in words)


def word_column(table: Table, options: ReadOptions) -> int:
    """Of a CoNLL file: the first column, or the second where the first numbers the words."""
    head = peek(table)
    names = [name.casefold() for name in table.columns or []]
    width = len(head[0].cells) if head else 1
    for column in (chosen_column(table, options.src_column, names, width), column_named(table, WORD_NAMES)):
        if column is not None:
            return column
    firsts = [record.cells[0] for record in head]
    is_numbered = width > 1 and all(first.isdecimal() for first in firsts)
    return int(is_numbered and all(int(now) in (0, 1, int(last) + 1) for last, now in pairwise(firsts)))


def _has_sentences(table: Table, column: int) -> bool:
    head = peek(table)
    return sum(" " in record.cells[column] for record in head) * 2 > len(head)


def _columns(table: Table, options: ReadOptions) -> tuple[int, int]:
    names, width = [name.casefold() for name in table.columns or []], len(peek(table)[0].cells)
    tag = chosen_column(table, options.label_column, names, width)
    tag = column_named(table, TAG_NAMES) if tag is None else tag
    word: int | None
    if table.format == CONLL:
        word, tag = word_column(table, options), width - 1 if tag is None else tag
        tags_are_lists = _has_sentences(table, tag) and all(
            record.cells[tag].isascii() for record in peek(table)
        )
        if word == tag or (_has_sentences(table, word) and not tags_are_lists):
            raise JodiError(
                f"{table.name} is not tagging data. That has a word and its tag on each line, and a blank line "
                "after each sentence."
            )
    else:
        word = chosen_column(table, options.src_column, names, width)
        word = column_named(table, (*WORD_NAMES, "text", "sentence")) if word is None else word
    if word is None or tag is None or word == tag:
        raise JodiError(
            f"{table.name} has {describe_columns(table)}, and Jodi cannot tell which hold the words and their tags. "
            "Name them `tokens` and `tags`, or give --src-column and --label-column."
        )
    return word, tag


def _from_lines(
    table: Table, word: int, tag: int, options: ReadOptions, dropped: Counter[str]
) -> Iterator[Item]:
    for records in sentences_in(table):
        rows = [record.cells for record in records if record.cells]
        if broken := next((record for record in records if record.problem), None):
            count_broken(table.name, broken.line, broken.problem, options, dropped)
        elif rows and all(row[tag] == "_" for row in rows):
            dropped["sentence without tags"] += 1
        elif rows:
            yield Item(joined(row[word] for row in rows), joined(row[tag] for row in rows))


def _from_lists(
    table: Table, word: int, tag: int, options: ReadOptions, dropped: Counter[str]
) -> Iterator[Item]:
    names = class_names(table, tag)
    for record in sound_records(table, options, dropped):
        words, tags = (
            cell if isinstance(cell, list) else text_of(cell).split()
            for cell in (record.cells[word], record.cells[tag])
        )
        if len(words) != len(tags):
            problem = f"malformed: {len(words)} words and {len(tags)} tags"
            count_broken(table.name, record.line, problem, options, dropped)
        elif words:
            yield Item(joined(words), joined(label_text(cell, names) for cell in tags))
        else:
            dropped["empty cell"] += 1
