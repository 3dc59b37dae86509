"""The Python arguments that `score_corpus`, `filter_corpus` and `predict` share."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from jodi.corpus.options import ReadOptions
from jodi.corpus.parts import InMemory
from jodi.corpus.sources import FileName, Source, listed, path_of
from jodi.corpus.writing.writers import check_formats
from jodi.languages import find_language

# A file, a folder or a Hub dataset, or else rows in memory: a DataFrame, a Dataset or a list.
Input = FileName | Iterable[Any]


def read_options(
    language: str | Sequence[str] | None, src_column: str | int | None, tgt_column: str | int | None
) -> ReadOptions:
    src, tgt = (None if column is None else str(column) for column in (src_column, tgt_column))
    options = ReadOptions(language if isinstance(language, str | None) else ",".join(language), src, tgt)
    for name in options.languages:
        find_language(name)
    return options


def output_paths(output: FileName | Sequence[FileName] | None, source: Source) -> list[Path]:
    """With no output, the rows of a file go to standard output, and rows in memory to no file at all."""
    if not output and isinstance(source, InMemory):
        return []
    paths = [path_of(name) for name in listed(output or "-")]
    check_formats(paths)
    return paths
