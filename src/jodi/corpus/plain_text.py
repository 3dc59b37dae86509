"""Text files that are not tables: documents, and lists of sentences or words."""

import logging
import sys
from collections.abc import Iterator
from pathlib import Path

from jodi.corpus.formats import STANDARD_INPUT
from jodi.corpus.sources import visible_files
from jodi.corpus.table import (
    NOT_UTF8,
    SAVE_AS_UTF8,
    decode_lines,
    is_undecodable,
    read_lines,
    split_bom,
    suffix_of,
)
from jodi.errors import JodiError, suggestion
from jodi.languages import language_named

logger = logging.getLogger(__name__)

_TEXT_SUFFIXES = {"", ".txt", ".text", ".md"}


def text_lines(path: Path) -> Iterator[str]:
    """The lines with their endings. One that is not UTF-8 is an error."""
    is_piped = path == STANDARD_INPUT
    name = "standard input" if is_piped else path
    lines = decode_lines("standard input", sys.stdin.buffer) if is_piped else read_lines(path)
    for number, line in enumerate(split_bom(lines)[1], 1):
        if is_undecodable(line):
            raise JodiError(f"{name}, line {number}: {NOT_UTF8}. {SAVE_AS_UTF8}")
        if number == 1 and not line.endswith("\n") and "\r" in line.strip():
            raise JodiError(
                f"{name}, line 1: lines end with a bare CR. Save the file with LF or CRLF endings."
            )
        yield line


def text_files(source: str | Path) -> list[Path]:
    """The file itself, or a folder's text files in name order."""
    path = Path(source).expanduser()
    if path.is_file():
        return [path]
    if (path.exists() and not path.is_dir()) or str(source) == "-":
        raise JodiError(f"{source} is read more than once, so it cannot be a pipe. Save it as a file.")
    if not path.is_dir():
        nearby = map(str, path.parent.glob("*"))
        raise JodiError(f"{source}: no such file or folder.{suggestion(str(path), nearby)}")
    visible = visible_files(path)
    files = [
        file for file in visible if suffix_of(file) in _TEXT_SUFFIXES or language_named(suffix_of(file)[1:])
    ]
    if not files:
        raise JodiError(f"{path} holds no text file (.txt, .md, or a language code such as .hi).")
    if others := sorted(set(visible) - set(files)):
        names = ", ".join(file.name for file in others[:10])
        logger.info("Not read, as they are not plain text: %s (%d in all).", names, len(others))
    return files
