"""Turn each SOURCE (a file, a folder, a Hub dataset or the bundled sample) into files on disk."""

import logging
import re
from collections.abc import Sequence, Set
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from jodi.corpus.formats import CONLL_SUFFIXES, DATA_SUFFIXES, STANDARD_INPUT
from jodi.corpus.table import suffix_of
from jodi.errors import JodiError, suggestion

logger = logging.getLogger(__name__)

SAMPLE = "jodi:sample"
SAMPLE_FILE = Path(__file__).parent.parent / "data" / "sample.en-hi.tsv"
_HUB_SOURCE = re.compile(r"\w[\w.-]*/\w[\w.-]*(:[^:/]*){0,2}")


@dataclass(frozen=True)
class AlignedFiles:
    src: Path
    tgt: Path


Source = str | Path | AlignedFiles
Part = Path | AlignedFiles
FileName = str | PathLike[str]


def source_of(first: FileName, second: FileName | None = None) -> Source:
    if second is None:
        return first if isinstance(first, str) else Path(first)
    return AlignedFiles(path_of(first), path_of(second))


def listed(names: FileName | Sequence[FileName]) -> Sequence[FileName]:
    return [names] if isinstance(names, str | PathLike) else names


def path_of(name: FileName | None) -> Path:
    """No name stands for `-`, the standard stream."""
    return Path("-" if name is None else name).expanduser()


def paths_of(parts: Sequence[Part]) -> list[Path]:
    return [path for part in parts for path in ([part] if isinstance(part, Path) else [part.src, part.tgt])]


def with_aligned(
    sources: list[Source], src_file: str | Path | None, tgt_file: str | Path | None
) -> list[Source]:
    if src_file is None and tgt_file is None:
        return sources
    if src_file is None or tgt_file is None:
        raise JodiError("--src-file and --tgt-file go together: give both.")
    return [*sources, AlignedFiles(Path(src_file), Path(tgt_file))]


def is_hub_dataset(source: Source) -> bool:
    """Anything that looks like a path is one, so a mistyped file name is never sent to the Hub."""
    if not isinstance(source, str) or not _HUB_SOURCE.fullmatch(source):
        return False
    path = Path(source)
    return (
        not path.exists()
        and not path.parent.is_dir()
        and suffix_of(path) not in DATA_SUFFIXES | CONLL_SUFFIXES
    )


def resolve(source: Source, language: str | None = None, suffixes: Set[str] = DATA_SUFFIXES) -> list[Part]:
    """`suffixes` are those of the files to take from a folder."""
    if isinstance(source, AlignedFiles):
        return [source]
    if source == SAMPLE:
        return [SAMPLE_FILE]
    if is_hub_dataset(source):
        from jodi.corpus.hub_datasets import download_dataset

        return list(download_dataset(str(source), language))
    path = Path(source).expanduser()
    if path.is_dir():
        return list(_files_in(path, suffixes))
    if path != STANDARD_INPUT and not path.exists():
        nearby = [str(other) for other in path.parent.glob("*")]
        raise JodiError(f"{source}: no such file or folder.{suggestion(str(path), nearby)}")
    return [path]


def visible_files(folder: Path) -> list[Path]:
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
    ]


def _files_in(folder: Path, suffixes: Set[str]) -> list[Path]:
    visible = visible_files(folder)
    files = [
        path
        for path in visible
        if suffix_of(path) in suffixes and path.stem.lower() not in {"readme", "license", "licence"}
    ]
    if not files:
        raise JodiError(f"{folder} holds no data file ({', '.join(sorted(suffixes))}).")
    if others := sorted(set(visible) - set(files)):
        logger.info("Not read, as they are not data files: %s", ", ".join(path.name for path in others[:10]))
    return files
