"""The sentences of the test sets that a corpus must not overlap."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from jodi.corpus.columns import ReadOptions, find_columns
from jodi.corpus.pairs import open_part, sentences_of
from jodi.corpus.plain_text import text_lines
from jodi.corpus.sources import Part, paths_of
from jodi.corpus.table import (
    OneColumnError,
    Table,
    suffix_of,
)
from jodi.errors import JodiError
from jodi.text.keys import sentence_hash

_MEND = "Mend the row, so that its sentences can be excluded."


def excluded_sentences(parts: Sequence[Part], options: ReadOptions) -> dict[int, str]:
    """Each sentence's hash, with the name of the file that has it."""
    return {sentence_hash(text): name for name, text in held_out_sentences(parts, options)}


def held_out_sentences(parts: Sequence[Part], options: ReadOptions) -> Iterator[tuple[str, str]]:
    """Each file's name with each of its sentences."""
    for path in paths_of(parts):
        if not path.is_file():
            raise JodiError(f"--exclude needs files on disk, and {path} is not one.")
        texts = [text for text in _sentences(path, options) if text.strip()]
        if not texts:
            raise JodiError(f"{path} holds no sentence, so --exclude would drop nothing. Check the file.")
        yield from ((path.name, text) for text in texts)


def _sentences(path: Path, options: ReadOptions) -> Iterator[str]:
    try:
        table = open_part(path, options)
    except OneColumnError:
        return text_lines(path)
    # A few lines of plain text that each have a comma would pass for a table.
    if table.columns is None and table.delimiter != "\t" and suffix_of(path) != ".csv":
        return text_lines(path)
    return _both_sides(table, options) if table.columns != [] else iter(())


def _both_sides(table: Table, options: ReadOptions) -> Iterator[str]:
    # The column flags describe the corpus, so they serve only where a test set's own layout is unclear.
    try:
        columns = find_columns(table, ReadOptions(options.language))
    except JodiError:
        columns = find_columns(table, options)
    for record in table.records:
        src, tgt, problem = sentences_of(record, columns)
        if problem:
            raise JodiError(f"{table.name}, line {record.line}: {problem}. {_MEND}")
        yield from (src, tgt)
