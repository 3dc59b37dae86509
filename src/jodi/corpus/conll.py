"""CoNLL and CoNLL-U: a word on each line, and a blank line after each sentence."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from jodi.corpus.items import plain_name
from jodi.corpus.quoting import is_spreadsheet_quoted, split_quoted
from jodi.corpus.table import BOM, NOT_UTF8, Record, Table, is_undecodable, split_bom, without_ending
from jodi.errors import JodiError

CONLL = "conll"
WORD_NAMES = ("tokens", "words", "token", "word", "form")
TAG_NAMES = (
    "tags", "tag", "labels", "label", "nertags", "ner", "upos", "postags", "pos", "lid", "langs", "lang", "language",
)  # fmt: skip
_CONLLU_COLUMNS = ["id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc"]
# A multiword token such as 3-4, and an empty node such as 5.1, are not words of the sentence.
_CONLLU_ID = re.compile(r"\d+([-.]\d+)?")
_METADATA = re.compile(r"# ?[\w.]+( \w+)? = |# ?new(doc|par)\b|-DOCSTART-")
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
    for place, line in enumerate(head[:5]):
        if _is_header(cells := _split(line, delimiter, quoted)):
            start, columns, width = place + 1, cells, len(cells)
    shape = _Shape(delimiter, quoted, width, is_conllu, columns)
    if is_conllu and not columns:
        columns = [*_CONLLU_COLUMNS, *(f"column {number}" for number in range(11, width + 1))]
    records = (shape.record(number, raw) for number, raw in enumerate(chain(head[start:], rest), start + 1))
    preamble = bom + "".join(head[:start])
    return Table(name, CONLL, columns, records, preamble, delimiter=delimiter, quoted=quoted)


def looks_like_conll(head: list[str]) -> bool:
    """For a file whose name does not say: each line has one word and no more text, in sentences or with tags."""
    table = read_conll("", head)
    records = [record for record in table.records if not record.origin]
    words = [record for record in records if not record.is_blank]
    if not words or sum(bool(record.problem) or " " in record.cells[0] for record in words) * 10 > len(words):
        return False
    if table.columns:
        return True
    rows = [record.cells for record in words if record.cells]
    if len(rows[0]) == 1:
        return 1 < len(words) < len(records) and len(records[0].raw.split()) == 1
    tags = [row[-1] for row in rows]
    # Two sentences of the same length split at their spaces too, but only tags repeat.
    return not any(" " in tag for tag in tags) and (table.delimiter == "\t" or len(set(tags)) * 2 < len(tags))


def sentences_in(table: Table) -> Iterator[list[Record]]:
    """Each sentence's records, with the comments before it and the blank line after it."""
    sentence: list[Record] = []
    for record in table.records:
        sentence.append(record)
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


def _is_header(cells: list[str]) -> bool:
    names = {plain_name(cell) for cell in cells}
    return not names.isdisjoint(WORD_NAMES) and not names.isdisjoint(TAG_NAMES)
