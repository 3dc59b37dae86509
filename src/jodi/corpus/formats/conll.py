"""CoNLL and CoNLL-U: a word on each line, and a blank line after each sentence."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby
from typing import Any

from jodi.corpus.columns.contents import Contents
from jodi.corpus.columns.names import SENTENCE_NUMBER_NAMES, WORD_NAMES, plain_name
from jodi.corpus.formats.delimited import TsvWriter
from jodi.corpus.formats.quoting import is_spreadsheet_quoted, split_quoted
from jodi.corpus.streams import BOM, problem_of, split_bom, take_head, without_ending
from jodi.corpus.table import HeaderFinder, Record, Table, broken_record, text_of

CONLL = "conll"
# How SentiMix and LinCE give a sentence's label, above its words.
LABELLED_SENTENCE = re.compile(r"\ufeff?(?:meta\t|# sent_enum = )\d+\t(\S+)\s*")
_CONLLU_COLUMNS = ["id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc"]
_DECLARED_COLUMNS = "# global.columns ="
# A multiword token such as 3-4, and an empty node such as 5.1, are not words of the sentence.
_CONLLU_ID = re.compile(r"\d+([-.]\d+)?")
_METADATA = re.compile(r"# ?[\w.]+( \w+)? = |# ?new(doc|par)\b|# id \S+\s|meta\t\d+\s|-DOCSTART-")
# A file without blank lines is cut into sentences of this many lines.
_MOST_LINES = 5000


def read_conll(name: str, lines: Iterable[str], find_header: HeaderFinder) -> Table:
    """Every line is a record. One that is neither a word nor blank, such as a comment, has `origin` True."""
    bom, rest = split_bom(lines)
    head = take_head(rest)
    sample = [
        line for line in head if line.strip() and not line.startswith("#") and not _METADATA.match(line)
    ]
    delimiter = _delimiter(sample or head)
    quoted = delimiter in ",;" or (delimiter == "\t" and is_spreadsheet_quoted(sample, delimiter))
    rows = [cells for line in sample or head if (cells := _split(line, delimiter, quoted))]
    width = max(widths := Counter(map(len, rows)), key=widths.__getitem__, default=1)
    is_conllu = width >= 10 and sum(bool(_CONLLU_ID.fullmatch(row[0])) for row in rows) * 2 > len(rows)

    top = [[] if _METADATA.match(line) else _split(line, delimiter, quoted) for line in head]
    # Spaces can part a title into as many cells as a row has, or more.
    place = find_header([cells if delimiter != " " or len(cells) == width else [] for cells in top])
    is_named = place is not None and not set(map(plain_name, top[place])).isdisjoint(WORD_NAMES)
    start, header = (place + 1, top[place]) if place is not None and is_named else (0, None)
    columns = header
    if head and head[0].startswith(_DECLARED_COLUMNS):
        columns = head[0].removeprefix(_DECLARED_COLUMNS).split()
        is_conllu = columns[:1] == ["ID"]
    elif is_conllu and not header:
        columns = [*_CONLLU_COLUMNS, *(f"column {number}" for number in range(11, width + 1))]
    shape = _Shape(delimiter, quoted, len(columns) if columns else width, is_conllu, header)
    records = (shape.record(number, raw) for number, raw in enumerate(chain(head[start:], rest), start + 1))
    return Table(
        name, CONLL, columns, records, bom + "".join(head[:start]), delimiter=delimiter, quoted=quoted
    )


def has_word_rows(table: Table) -> bool:
    """Whether each row holds one word, and not a sentence's words."""
    column = _named(table, WORD_NAMES)
    place = int(sentence_column(table) == 0) if column is None else column
    return bool(table.head) and not Contents([record.cells[place] for record in table.head]).has_lists


def looks_like_conll(table: Table) -> bool:
    """Where the file may also be plain text: it has single words, in sentences or with tags, and no prose."""
    rows = [record.cells for record in table.head]
    if not has_word_rows(table) or sum(bool(record.problem) for record in table.first) > len(rows) / 9:
        return False
    if table.columns:
        return table.width > 1
    numbers = sentence_column(table)
    if any(
        sum(" " in row[at] for row in rows) * 10 > len(rows) for at in range(table.width) if at != numbers
    ):
        return False
    is_parted = any(record.is_blank and not record.origin for record in table.first)
    if table.width == 1:
        return is_parted and len(rows) > 1
    # Sentences of the same length split at their spaces too, but only tags repeat.
    return table.delimiter == "\t" or (is_parted and len({row[-1] for row in rows}) < len(rows))


def by_sentence(table: Table) -> Table:
    """A record for each sentence, with a list in each cell and its lines' records as `origin`."""
    numbers = sentence_column(table)
    return replace(table, records=(_sentence(lines, numbers) for lines in _sentences(table.records, numbers)))


def with_sentence_labels(table: Table) -> Table:
    """A SentiMix or LinCE file, as a text and a label for each sentence."""

    def labelled(sentence: Record) -> Record:
        labels = [found[1] for line in sentence.origin if (found := LABELLED_SENTENCE.fullmatch(line.raw))]
        cells = [" ".join(sentence.cells[0]), "".join(labels[-1:])] if sentence.cells else []
        return Record(sentence.line, cells, problem=sentence.problem)

    return Table(table.name, CONLL, ["text", "label"], map(labelled, by_sentence(table).records))


def _named(table: Table, wanted: Sequence[str]) -> int | None:
    names = list(map(plain_name, table.columns or ()))
    return next((names.index(name) for name in wanted if name in names), None)


def sentence_column(table: Table) -> int | None:
    """The column that numbers the sentences, as some files have in place of blank lines."""
    if table.columns:
        column = _named(table, SENTENCE_NUMBER_NAMES)
        return None if column == _named(table, WORD_NAMES) else column
    runs = [value for value, _ in groupby(text_of(record.cells[0]) for record in table.head)]
    is_number = table.width > 2 and all(any(map(str.isdigit, value)) for value in runs)
    return 0 if is_number and len(set(runs)) == len(runs) <= len(table.head) / 2 else None


def _sentences(records: Iterable[Record], column: int | None) -> Iterator[list[Record]]:
    """Each sentence's lines, with the comments before it and the blank lines after it."""
    lines: list[Record] = []
    number, has_words, has_ended = "", False, False
    for record in records:
        is_gap = record.is_blank and record.origin is not True
        new_number = text_of(record.cells[column]) if column is not None and record.cells else ""
        is_next = (has_ended and not is_gap) or (
            has_words and new_number not in ("", number) and bool(number)
        )
        if is_next or len(lines) == _MOST_LINES:
            yield lines
            lines, has_words, has_ended = [], False, False
        lines.append(record)
        number, has_ended = new_number or number, has_ended or (has_words and is_gap)
        has_words = has_words or not record.is_blank
    if lines:
        yield lines


def _sentence(lines: list[Record], numbers: int | None) -> Record:
    raw = "".join(line.raw for line in lines)
    if broken := next((line for line in lines if line.problem), None):
        return Record(broken.line, [], raw, broken.problem, origin=lines)
    words = [line for line in lines if not line.is_blank]
    columns = enumerate(zip(*(line.cells for line in words), strict=True))
    cells = [column[0] if place == numbers else list(column) for place, column in columns]
    return Record((words or lines)[0].line, cells, raw, origin=lines)


@dataclass(frozen=True)
class _Shape:
    delimiter: str
    quoted: bool
    width: int
    is_conllu: bool
    header: list[str] | None

    def record(self, line: int, raw: str) -> Record:
        if problem := problem_of(raw):
            return broken_record(line, raw, problem)
        text = raw.removeprefix(BOM)
        cells = _split(text, self.delimiter, self.quoted)
        if not cells:
            return Record(line, [], raw)
        if self._is_no_word(text, cells):
            return Record(line, [], raw, origin=True)
        if self.width == 2 and len(cells) > 2 and self.delimiter in ",;|" and not cells[0]:
            # The word is the delimiter itself, without quotes.
            cells = [cell.strip() for cell in without_ending(text).rsplit(self.delimiter, 1)]
        if len(cells) != self.width:
            found = "1 column" if len(cells) == 1 else f"{len(cells)} columns"
            return Record(line, [], raw, f"malformed: {found} where {self.width} are expected")
        return Record(line, cells, raw)

    def _is_no_word(self, text: str, cells: list[str]) -> bool:
        if self.is_conllu:
            is_part = bool(_CONLLU_ID.fullmatch(cells[0])) and not cells[0].isdecimal()
            return is_part or cells[0].startswith("#") or cells == self.header
        # `#` and `#hashtag` are words.
        is_comment = text.startswith("# ") and (len(cells) != self.width or self.width == 1)
        return is_comment or bool(_METADATA.match(text)) or cells == self.header


def _delimiter(lines: list[str]) -> str:
    """The first that nearly every line has, or else a tab."""
    filled = [line.rstrip("\r\n ") for line in lines if line.strip()]
    shares = {mark: sum(mark in line for line in filled) / max(1, len(filled)) for mark in "\t;,| "}
    return next((mark for mark, share in shares.items() if share > (0.5 if mark == "\t" else 0.8)), "\t")


def _split(line: str, delimiter: str, quoted: bool) -> list[str]:
    """The cells, without empty ones at the end."""
    text = without_ending(line)
    if delimiter == " ":
        return re.findall(r"[^ \t]+", text)
    cells = [cell.strip(" ") for cell in (quoted and split_quoted(text, delimiter)) or text.split(delimiter)]
    while cells and not cells[-1].strip():
        cells.pop()
    return cells


class ConllWriter(TsvWriter):
    """Adds a column to each word's line. An added value has a tag for each word, with spaces between them."""

    _last_line = 0

    def write(self, record: Record, values: Sequence[Any] = ()) -> None:
        if record.line <= self._last_line:
            # Another file begins, and its first sentence must not continue the last.
            self._put_line("\n")
        self._last_line = record.origin[-1].line
        tags = zip(*(value.split(" ") for value in values if value), strict=True)
        for line in record.origin:
            if line.cells:
                added: Sequence[str] = next(tags, ())
            else:
                added = ["_"] * len(values) if line.origin and line.raw[0].isdecimal() else ()
            if line.raw.startswith(_DECLARED_COLUMNS):
                text = without_ending(line.raw)
                line = line._replace(
                    raw=" ".join([text, *map(str.upper, self.added_names)]) + line.raw[len(text) :]
                )
            super().write(line, added)

    def _held(self, cell: str) -> str:
        return super()._held(cell) if self.quoted else cell
