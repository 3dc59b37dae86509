"""What each command writes, and where."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jodi.corpus.corpus import Corpus
from jodi.corpus.reader import Row
from jodi.corpus.verdicts import SCORE_NAMES
from jodi.corpus.writing.layout import Added, free_names
from jodi.scoring.verdicts import Assessment

# The cells to add to a row, or None if the row does not belong in this output.
AddedCells = Callable[[Row, Assessment], Sequence[Any] | None]


@dataclass(frozen=True)
class Destination:
    """`plan` gives the added columns, whose names depend on those that the corpus has taken.

    With no `paths`, the rows stay in memory.
    """

    paths: list[Path]
    plan: Callable[[Corpus], tuple[list[Added], AddedCells]]


def kept_rows(corpus: Corpus) -> tuple[list[Added], AddedCells]:
    return [], lambda row, verdict: () if verdict.keep else None


def rejected_rows(corpus: Corpus) -> tuple[list[Added], AddedCells]:
    columns = [Added("file"), Added("line", "int64"), Added("score", "float64"), Added("reason")]
    # One file needs no column to name it.
    skipped = 1 if len(corpus.file_names) == 1 else 0

    def cells(row: Row, verdict: Assessment) -> Sequence[Any] | None:
        if verdict.keep:
            return None
        return (corpus.file_names[row.part], row.record.line, verdict.score, verdict.reason)[skipped:]

    return _renamed(columns[skipped:], corpus), cells


def scored_rows(corpus: Corpus) -> tuple[list[Added], AddedCells]:
    def cells(row: Row, verdict: Assessment) -> Sequence[Any]:
        where = f" ({corpus.place(row.part, row.record.line)})" if row.problem else ""
        return verdict.score, int(verdict.keep), verdict.reason + where

    score, keep, reason = SCORE_NAMES
    return _renamed([Added(score, "float64"), Added(keep, "int64"), Added(reason)], corpus), cells


def _renamed(columns: list[Added], corpus: Corpus) -> list[Added]:
    names = free_names([column.name for column in columns], corpus.layout.names)
    return [column._replace(name=name) for column, name in zip(columns, names, strict=True)]
