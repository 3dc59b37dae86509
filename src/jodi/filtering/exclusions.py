"""The sentences of the test sets that a corpus must not overlap."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from jodi.corpus.columns.finder import find_columns
from jodi.corpus.columns.names import SRC, TGT, role_of
from jodi.corpus.options import ReadOptions
from jodi.corpus.pairs import PAIR_TEXTS
from jodi.corpus.parts import InMemory, Part, files_of
from jodi.corpus.reader import open_part
from jodi.corpus.sources import can_be_read_twice
from jodi.corpus.table import Table, text_of
from jodi.corpus.verdicts import find_verdict_columns
from jodi.errors import JodiError

# A test set may also be plain text, with one sentence a line.
_TEST_SET = replace(PAIR_TEXTS.inputs("src", optional=("tgt",)), languages=None)


def held_out_sentences(parts: Sequence[Part], options: ReadOptions) -> Iterator[tuple[str, str]]:
    """Each file's name with each of its sentences, whatever their labels and verdicts."""
    for part in parts:
        if not can_be_read_twice(part):
            raise JodiError(f"--exclude needs files on disk, and {part} is not one.")
        table = open_part(part, _TEST_SET, options)
        name = str(part) if isinstance(part, InMemory) else " and ".join(file.name for file in files_of(part))
        texts = list(filter(None, _sentences(table, options)))
        if not texts:
            raise JodiError(f"{part} holds no sentence, so --exclude would drop nothing. Check the file.")
        yield from ((name, text) for text in texts)


def _sentences(table: Table, options: ReadOptions) -> Iterator[str]:
    places = _places(table, options)
    for record in table.records:
        if record.problem:
            raise JodiError(
                f"{table.name}, line {record.line}: {record.problem}. "
                "Mend the row, so that its sentences can be excluded."
            )
        yield from (text_of(record.cells[place]) for place in places if record.cells)


def _places(table: Table, options: ReadOptions) -> Sequence[int]:
    languages = [
        place for place, name in enumerate(table.columns or ()) if role_of(name) not in (None, SRC, TGT)
    ]
    if table.width < 2 or len(languages) > 2:
        return languages or range(table.width)
    ignored = find_verdict_columns(table) or ()
    # The column flags describe the corpus, so they serve only where a test set's own layout is unclear.
    try:
        columns = find_columns(table, PAIR_TEXTS, ReadOptions(options.language), ignored)
    except JodiError:
        columns = find_columns(table, PAIR_TEXTS, options, ignored)
    return [found[0].place for found in columns.values()]
