"""CoNLL and CoNLL-U: a word on each line, and a blank line after each sentence."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, groupby, islice

from jodi.corpus.columns import first_records, peek
from jodi.corpus.headers import share_of_broken_rows
from jodi.corpus.items import column_named, plain_name
from jodi.corpus.pairs import text_of
from jodi.corpus.quoting import is_spreadsheet_quoted, split_quoted
from jodi.corpus.table import BOM, NOT_UTF8, Record, Table, is_undecodable, split_bom, without_ending
from jodi.errors import JodiError

CONLL = "conll"
WORD_NAMES = ("tokens", "words", "token", "word", "form", "text", "sentence")
TAG_NAMES = (
    "tags", "tag", "labels", "label", "nertags", "ner", "entity", "lid", "langs", "lang", "language", "upos",
    "postags", "pos",
)  # fmt: skip
_SENTENCE_NAMES = ("sentenceid", "sentid", "sentenceidx", "sentence", "sent")
_CONLLU_COLUMNS = ["id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc"]
# A multiword token such as 3-4, and an empty node such as 5.1, are not words of the sentence.
_CONLLU_ID = re.compile(r"\d+([-.]\d+)?")
_METADATA = re.compile(r"# ?[\w.]+( \w+)? = |# ?new(doc|par)\b|# id \S+\s|meta\t\d+\s|-DOCSTART-")
_HEAD_LINES = 1000


def read_conll(name: str, lines: Iterable[str], rescan: Iterable[str] | None = None) -> Table:
    """Every line is a record. One that is neither a word nor blank, such as a comment, has `origin` True."""
    bom, rest = split_bom(lines)
    head = list(islice(rest, _HEAD_LINES))
    if len(head) == 1 and "\r" in without_ending(head[0]):
        raise JodiError(f"{name}, line 1: lines end with a bare CR. Save the file with LF or CRLF endings.")
    sample = [
        line for line in head if line.strip() and not line.startswith("#") and not _METADATA.match(line)
    ]
    delimiter = _delimiter(sample or head)
    quoted = delimiter in ",;" or (delimiter == "\t" and is_spreadsheet_quoted(sample, delimiter))
    rows = [cells for line in sample or head if (cells := _split(line, delimiter, quoted))]
    width = max(widths := Counter(map(len, rows)), key=widths.__getitem__, default=1)
    is_conllu = width >= 10 and sum(bool(_CONLLU_ID.fullmatch(row[0])) for row in rows) * 2 > len(rows)

    start, columns = 0, None
    for place, cells in enumerate(_split(line, delimiter, quoted) for line in head[:5]):
        if _is_header(cells, rows, delimiter):
            start, columns, width = place + 1, cells, len(cells)
        # Only a title may stand above the header. Spaces can part one into as many cells as a row has.
        if columns or (len(cells) == width and delimiter != " "):
            break
    shape = _Shape(delimiter, quoted, width, is_conllu, columns)
    if is_conllu and not columns:
        columns = [*_CONLLU_COLUMNS, *(f"column {number}" for number in range(11, width + 1))]
    records = (shape.record(number, raw) for number, raw in enumerate(chain(head[start:], rest), start + 1))
    preamble = bom + "".join(head[:start])
    return Table(name, CONLL, columns, records, preamble, delimiter=delimiter, quoted=quoted)


def looks_like_conll(head: list[str]) -> bool:
    """For a file whose name does not say: it has single words, in sentences or with tags, and no prose."""
    table = read_conll("", head)
    rows = [record.cells for record in peek(table)]
    if not rows or share_of_broken_rows(table) > 0.1:
        return False
    if table.columns:
        return not _has_spaces(rows, column_named(table, WORD_NAMES) or 0)
    if any(_has_spaces(rows, column) for column in range(len(rows[0])) if column != sentence_column(table)):
        return False
    is_parted = any(record.is_blank and not record.origin for record in first_records(table))
    if len(rows[0]) == 1:
        return is_parted and len(rows) > 1
    # Sentences of the same length split at their spaces too, but only tags repeat.
    return table.delimiter == "\t" or (is_parted and len({row[-1] for row in rows}) < len(rows))


def sentence_column(table: Table) -> int | None:
    """The column that numbers the sentences, as some files have in place of blank lines."""
    if table.columns:
        column = column_named(table, _SENTENCE_NAMES)
        return None if column == column_named(table, WORD_NAMES) else column
    rows = [record.cells for record in peek(table)]
    runs = [value for value, _ in groupby(row[0] for row in rows if len(row) > 2)]
    is_number = all(any(map(str.isdigit, value)) for value in runs)
    return 0 if runs and is_number and len(set(runs)) == len(runs) <= len(rows) / 2 else None


def sentences_in(table: Table) -> Iterator[list[Record]]:
    """Each sentence's records, with the comments before it and the blank line after it."""
    column, number = sentence_column(table), ""
    sentence: list[Record] = []
    for record in table.records:
        own = text_of(record.cells[column]) if column is not None and record.cells else ""
        if own and number and own != number:
            yield sentence
            sentence = []
        sentence.append(record)
        number = own or number
        if record.is_blank and not record.origin:
            yield sentence
            sentence = []
    if sentence:
        yield sentence


@dataclass(frozen=True)
class _Shape:
    delimiter: str
    quoted: bool
    width: int
    is_conllu: bool
    header: list[str] | None

    def record(self, line: int, raw: str) -> Record:
        if is_undecodable(raw):
            return Record(line, [], raw, NOT_UTF8)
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


def _has_spaces(rows: list[list[str]], column: int) -> bool:
    return sum(" " in row[column] for row in rows) * 10 > len(rows)


def _is_header(cells: list[str], rows: list[list[str]], delimiter: str) -> bool:
    """It names the words, and ends in no tag that other words have."""
    names = [plain_name(cell) for cell in cells]
    known = [name in WORD_NAMES + TAG_NAMES + _SENTENCE_NAMES for name in names]
    if set(names).isdisjoint(WORD_NAMES) or (delimiter == " " and not all(known)):
        return False
    is_tag = any(row[-1] == cells[-1] and row != cells for row in rows)
    return len(cells) > 1 and not is_tag and (sum(known) > 1 or len(rows) > 20)
