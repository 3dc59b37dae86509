"""Two files with one sentence a line."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Any

from jodi.corpus.formats.recognition import text_lines_of
from jodi.corpus.formats.writer import LINE_BREAK, Changes, Writer
from jodi.corpus.parts import AlignedFiles, File
from jodi.corpus.streams import problem_of, read_lines, split_bom, take_head, without_ending
from jodi.corpus.table import Record, Table, shortened
from jodi.corpus.writing.layout import cell_text
from jodi.errors import JodiError
from jodi.languages import ENGLISH


def read_aligned(part: AlignedFiles) -> Table:
    """Their lengths are compared before any row is given."""
    files = [part.src, part.tgt]
    for file in files:
        if not file.is_file():
            raise JodiError(f"{file}: no such file. Line-aligned input is two files on disk.")
    if all(has_columns(file, least_lines=3) for file in files):
        raise JodiError(
            f"{part} both have columns, but two files are the two sides of one corpus. "
            "To read several tables, give the folder that holds them."
        )
    lengths, filled = zip(*map(_lengths, files), strict=True)
    if lengths[0] != lengths[1] and filled[0] != filled[1]:
        raise JodiError(
            f"{part.src} has {lengths[0]:,} lines and {part.tgt} has {lengths[1]:,}, so line {min(lengths) + 1:,} "
            "has no partner. Line-aligned files need the same number of lines."
        )
    marks, sides = zip(*(split_bom(text_lines_of(file)) for file in files), strict=True)
    return Table(str(part), "aligned", None, _records(files, sides), origin=marks)


def has_columns(file: File, least_lines: int = 0) -> bool:
    head = take_head(read_lines(file), 3)
    return len(head) >= least_lines and all("\t" in line for line in head)


def _lengths(file: File) -> tuple[int, int]:
    """The number of lines, and that number less the blank lines at the end."""
    lines = filled = 0
    for lines, line in enumerate(text_lines_of(file), 1):
        if not line.isspace():
            filled = lines
    return lines, filled


def _records(files: list[File], sides: Iterable[Iterable[str]]) -> Iterator[Record]:
    for number, (src, tgt) in enumerate(zip_longest(*sides, fillvalue=""), 1):
        if problem := problem_of(src) or problem_of(tgt):
            problem += f" in {files[not problem_of(src)].name}"
            src, tgt = shortened(src), shortened(tgt)
        # `raw` is never written, but it tells how much memory the record holds.
        yield Record(
            number, [without_ending(src), without_ending(tgt)], src + tgt, problem, origin=(src, tgt)
        )


class AlignedWriter(Writer):
    """Where one file is named for English, as `clean.en` is, it gets each row's English whatever the input's order."""

    english_file: int | None = None

    def start(self) -> None:
        self.needs_languages = self.english_file is not None
        for side, mark in enumerate(self.layout.table.origin if self.copy else ()):
            self._put(mark, side)

    def write(self, record: Record, values: Sequence[Any] = ()) -> None:
        lines = record.origin if self.copy else self._lines(record)
        is_reversed = (
            self.english_file is not None and record.languages[1 - self.english_file] == ENGLISH.code
        )
        for side, line in enumerate(lines[::-1] if is_reversed else lines):
            self._put_line(line, side)

    def _copy_of(self, record: Record, changes: Changes) -> Record:
        lines = zip(record.cells, record.origin, strict=True)
        return record._replace(
            origin=[LINE_BREAK.sub(" ", new) + old[len(without_ending(old)) :] for new, old in lines]
        )

    def _lines(self, record: Record) -> list[str]:
        cells = [cell_text(self.layout.cells(record)[place]) for place in (self.layout.src, self.layout.tgt)]
        self.altered += any("\n" in cell for cell in cells)
        return [LINE_BREAK.sub(" ", cell) + "\n" for cell in cells]
