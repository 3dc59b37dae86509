"""Open any part as a table. Each format's module has its reader and its writer."""

from itertools import chain
from typing import Any

from jodi.corpus.formats import conll
from jodi.corpus.formats.aligned import read_aligned
from jodi.corpus.formats.delimited import R_HEADER, read_delimited
from jodi.corpus.formats.json_rows import read_json
from jodi.corpus.formats.memory import read_memory
from jodi.corpus.formats.recognition import CONLL_SUFFIXES, recognise
from jodi.corpus.formats.workbook import read_workbook
from jodi.corpus.parts import AlignedFiles, File, InMemory, Part, Sheet, files_of
from jodi.corpus.schema import Kind, Schema
from jodi.corpus.streams import STANDARD_INPUT, name_of, read_blocks, read_lines, suffix_of, take_head
from jodi.corpus.table import HeaderFinder, Table
from jodi.errors import JodiError


def open_table(part: Part, schema: Schema[Any], find_header: HeaderFinder) -> Table:
    if isinstance(part, AlignedFiles):
        table = read_aligned(part)
    elif isinstance(part, InMemory):
        table = read_memory(part)
    elif isinstance(part, Sheet):
        table = read_workbook(part, find_header)
    else:
        table = _read_file(part, schema, find_header)
    table.files = files_of(part)
    # Any table may have a word in each row, but only CoNLL can be written back so.
    may_have_words = (
        schema.of_kind(Kind.TAGS) and table.format != "aligned" and not isinstance(part, InMemory)
    )
    is_conll = table.format == conll.CONLL and schema.of_kind(Kind.WORDS)
    return conll.by_sentence(table) if is_conll or (may_have_words and _has_sentence_breaks(table)) else table


def estimate_rows(table: Table) -> int | None:
    """A quick count that is close enough for a progress bar. A pipe cannot be read twice, so has none."""
    if table.format == "memory":
        return len(table.origin) if hasattr(table.origin, "__len__") else None
    file = table.files[0]
    if file == STANDARD_INPUT or not file.is_file() or table.format in ("json", "workbook", conll.CONLL):
        return None
    if table.format == "parquet":
        from jodi.corpus.formats.arrow import count_rows

        return count_rows(file)
    end, above = (b"</tu>", 0) if table.format == "tmx" else (b"\n", table.preamble.count("\n"))
    return max(0, sum(block.count(end) for block in read_blocks(file)) - above) or None


def _read_file(file: File, schema: Schema[Any], find_header: HeaderFinder) -> Table:
    kind, lines = recognise(file)
    # pyarrow and lxml are slow to import.
    if kind in ("parquet", "arrow"):
        from jodi.corpus.formats.arrow import read_arrow

        return read_arrow(file)
    if kind == "tmx":
        from jodi.corpus.formats.tmx import read_tmx

        return read_tmx(file)
    if kind == "workbook":
        return read_workbook(file, find_header)
    # A pipe can be read only once.
    rescan = read_lines(file) if file != STANDARD_INPUT and file.is_file() else None
    if kind == "jsonl":
        return read_json(file, lines, rescan)
    name, head = name_of(file), take_head(lines)
    if schema.of_kind(Kind.WORDS) and not (head and R_HEADER.fullmatch(head[0])):
        trial = conll.read_conll(name, head, find_header)
        is_conll = conll.has_word_rows if schema.of_kind(Kind.TAGS) else conll.looks_like_conll
        if suffix_of(file) in CONLL_SUFFIXES or is_conll(trial):
            return conll.read_conll(name, chain(head, lines), find_header)
    elif schema.of_kind(Kind.LABEL) and head and conll.LABELLED_SENTENCE.fullmatch(head[0]):
        return conll.with_sentence_labels(conll.read_conll(name, chain(head, lines), lambda rows: None))
    elif schema.languages and suffix_of(file) in CONLL_SUFFIXES:
        raise JodiError(
            f"{name} is CoNLL, which holds tagged words, and here each row must be a {schema.noun}."
        )
    may_be_plain = sum(field.required for field in schema.fields) == 1
    return read_delimited(
        name, chain(head, lines), rescan, find_header, csv=kind == "csv", may_be_plain=may_be_plain
    )


def _has_sentence_breaks(table: Table) -> bool:
    return conll.has_word_rows(table) and (
        conll.sentence_column(table) is not None or len(table.head) < len(table.first)
    )
