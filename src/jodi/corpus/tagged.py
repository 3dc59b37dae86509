"""Read tagging data: CoNLL, CoNLL-U, or rows that hold a list of words and a list of tags."""

import ast
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

from jodi.corpus.columns import ReadOptions, chosen_column, peek
from jodi.corpus.conll import CONLL, TAG_NAMES, WORD_NAMES, read_conll, sentence_column, sentences_in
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
_LITERAL = r"""(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|-?\d++)"""
# A list as pandas, numpy or JSON writes it into one cell.
_WRITTEN_LIST = re.compile(rf"\[(?:\s*+{_LITERAL}\s*+,?)++\]")
_ENTITY_TAG = re.compile(r"O|[BIESLU]-\S+")


def read_tagged(parts: Sequence[Part], options: ReadOptions, dropped: Counter[str]) -> Iterator[Item]:
    for part in parts:
        if isinstance(part, AlignedFiles):
            yield from _from_lists(open_aligned(part.src, part.tgt), 0, 1, options, dropped)
            continue
        table = open_with(part, read_conll)
        if table.columns == [] or not peek(table):
            refuse_unreadable(table)
            continue
        word, tag = _columns(table, options)
        has_lines = table.format == CONLL or sentence_column(table) is not None
        read = _from_lines if has_lines and not _has_lists(table, word) else _from_lists
        yield from read(table, word, tag, options, dropped)


TAGGED = Reader(
    "tagged sentence", Item, read_tagged, labelled_keys, frozenset(DATA_SUFFIXES | CONLL_SUFFIXES)
)


def joined(words: Iterable[Any]) -> str:
    """A space inside a word, which CoNLL-U allows, must not part it. An empty word becomes `_`."""
    return " ".join(_NO_BREAK_SPACE.join(text_of(word).split()) or "_" for word in words)


def listed_in(cell: Any) -> list[Any]:
    """A cell's words or tags: a list, a list written out, or text with spaces between them."""
    if isinstance(cell, list):
        return cell
    if _WRITTEN_LIST.fullmatch(text := text_of(cell)):
        with suppress(SyntaxError, ValueError):
            found = [ast.literal_eval(each) for each in re.findall(_LITERAL, text)]
            # JSON writes an emoji as two halves.
            return [str(each).encode("utf-16", "surrogatepass").decode("utf-16") for each in found]
    return text.split()


def word_column(table: Table, options: ReadOptions) -> int:
    """Of a CoNLL file: the first column that numbers neither the sentences nor the words."""
    head = peek(table)
    names = [name.casefold() for name in table.columns or []]
    width = len(head[0].cells) if head else 1
    for column in (chosen_column(table, options.src_column, names, width), column_named(table, WORD_NAMES)):
        if column is not None:
            return column
    first = int(sentence_column(table) == 0)
    cells = [record.cells[first] for record in head]
    is_numbered = width > first + 1 and all(cell.isdecimal() for cell in cells)
    return first + (is_numbered and all(int(now) in (0, 1, int(last) + 1) for last, now in pairwise(cells)))


def _has_lists(table: Table, column: int) -> bool:
    cells = [record.cells[column] for record in peek(table)]
    return sum(isinstance(cell, list) or len(listed_in(cell)) > 1 for cell in cells) * 2 > len(cells)


def _columns(table: Table, options: ReadOptions) -> tuple[int, int]:
    names, width = [name.casefold() for name in table.columns or []], len(peek(table)[0].cells)
    tag = chosen_column(table, options.label_column, names, width)
    tag = column_named(table, TAG_NAMES) if tag is None else tag
    word: int | None
    if table.format == CONLL:
        word, tag = word_column(table, options), _unnamed_tags(table, width) if tag is None else tag
        if word == tag or (_has_lists(table, word) and not _has_lists(table, tag)):
            raise JodiError(
                f"{table.name} is not tagging data. That has a word and its tag on each line, and a blank line "
                "after each sentence."
            )
    else:
        word = chosen_column(table, options.src_column, names, width)
        word = column_named(table, WORD_NAMES) if word is None else word
    if word is None or tag is None or word == tag:
        raise JodiError(
            f"{table.name} has {describe_columns(table)}, and Jodi cannot tell which hold the words and their tags. "
            "Name them `tokens` and `tags`, or give --src-column and --label-column."
        )
    return word, tag


def _unnamed_tags(table: Table, width: int) -> int:
    """The last column of entity tags, or else the last."""
    head = peek(table)
    marked = [
        column for column in range(width) if all(_ENTITY_TAG.fullmatch(row.cells[column]) for row in head)
    ]
    return max(marked, default=width - 1)


def _from_lines(
    table: Table, word: int, tag: int, options: ReadOptions, dropped: Counter[str]
) -> Iterator[Item]:
    names = class_names(table, tag)
    for records in sentences_in(table):
        rows = [record.cells for record in records if record.cells and not record.is_blank]
        if broken := next((record for record in records if record.problem), None):
            count_broken(table.name, broken.line, broken.problem, options, dropped)
        elif rows and all(row[tag] == "_" for row in rows):
            dropped["sentence without tags"] += 1
        elif rows:
            yield Item(joined(row[word] for row in rows), joined(label_text(row[tag], names) for row in rows))


def _from_lists(
    table: Table, word: int, tag: int, options: ReadOptions, dropped: Counter[str]
) -> Iterator[Item]:
    names = class_names(table, tag)
    for record in sound_records(table, options, dropped):
        words, tags = listed_in(record.cells[word]), listed_in(record.cells[tag])
        if len(words) != len(tags):
            problem = f"malformed: {len(words)} words and {len(tags)} tags"
            count_broken(table.name, record.line, problem, options, dropped)
        elif words:
            yield Item(joined(words), joined(label_text(cell, names) for cell in tags))
        else:
            dropped["empty cell"] += 1
