"""Everything that a user asked of one job, checked before any work is done."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from jodi.corpus.columns import ReadOptions
from jodi.corpus.sources import Source
from jodi.corpus.writers import check_formats
from jodi.errors import JodiError
from jodi.filtering.destinations import Destination
from jodi.filtering.selection import Top
from jodi.languages import find_language
from jodi.scoring.verdicts import Judge


@dataclass(frozen=True)
class Request:
    """With `trust_stored`, the output of `score` is not scored again."""

    source: Source
    options: ReadOptions
    make_judge: Callable[[], Judge]
    destinations: list[Destination]
    checks: bool = True
    threshold: float | None = None
    top: Top | None = None
    deduplicate: bool = False
    exclude: Sequence[Source] = ()
    trust_stored: bool = False
    report: Path | None = None
    sample: int | None = None
    restart: bool = False

    def __post_init__(self) -> None:
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise JodiError(f"--threshold is a score from 0 to 1, not {self.threshold:g}.")
        if self.sample is not None and self.sample < 1:
            raise JodiError(f"--sample is a number of rows, such as 500, not {self.sample}.")
        if self.options.language:
            find_language(self.options.language)
        for destination in self.destinations:
            check_formats(destination.paths)

    @property
    def outputs(self) -> list[Path]:
        """Every file to be written, the main one first. A preview writes no rows."""
        tables = [] if self.sample else [path for each in self.destinations for path in each.paths]
        return tables + ([self.report] if self.report else [])


def read_options(
    language: str | None, src_column: str | int | None, tgt_column: str | int | None
) -> ReadOptions:
    src, tgt = (None if column is None else str(column) for column in (src_column, tgt_column))
    return ReadOptions(language, src, tgt)
