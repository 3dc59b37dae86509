"""The things that can be opened as one table."""

import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

File = Path | zipfile.Path


@dataclass(frozen=True)
class AlignedFiles:
    """Two files with one sentence a line."""

    src: File
    tgt: File

    def __str__(self) -> str:
        return f"{self.src} and {self.tgt}"


@dataclass(frozen=True)
class Sheet:
    """One of a workbook's several sheets."""

    workbook: File
    name: str

    def __str__(self) -> str:
        return f"{self.workbook}, sheet {self.name}"


@dataclass(frozen=True, eq=False)
class InMemory:
    """A pandas DataFrame, a `datasets` Dataset or IterableDataset, or a list of pairs, dicts or texts."""

    data: Any = field(repr=False)

    def __str__(self) -> str:
        return f"the {type(self.data).__name__}"


Part = File | AlignedFiles | Sheet | InMemory


def files_of(part: Part) -> list[File]:
    if isinstance(part, AlignedFiles):
        return [part.src, part.tgt]
    if isinstance(part, Sheet):
        return [part.workbook]
    return [] if isinstance(part, InMemory) else [part]


def folder_of(file: File) -> File:
    return cast("File", file.parent)


def paths_of(parts: Sequence[Part]) -> list[Path]:
    """What the parts read on disk, which for a file in a zip archive is the archive."""
    files = (file for part in parts for file in files_of(part))
    paths = (file if isinstance(file, Path) else Path(str(file.root.filename)) for file in files)
    return list(dict.fromkeys(paths))
