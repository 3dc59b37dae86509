"""Which format a file has, by its extension or its first lines, including those that Jodi refuses."""

import re
from collections.abc import Iterator
from itertools import chain

from jodi.corpus.parts import File
from jodi.corpus.streams import BOM, SAVE_AS_UTF8, name_of, read_lines, suffix_of, take_head
from jodi.errors import JodiError

FORMATS = {
    ".tsv": "tsv", ".tab": "tsv", ".csv": "csv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl",
    ".parquet": "parquet", ".arrow": "arrow", ".tmx": "tmx",
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), "workbook"),
}  # fmt: skip
CONLL_SUFFIXES = frozenset({".conll", ".conllu", ".conllup", ".iob", ".iob2", ".bio"})
DATA_SUFFIXES = frozenset({*FORMATS, ".txt", ".zip"})

_EXPORT = "Export its sentences as TSV, TMX or plain text."
_UNPACK = "Unpack it, and give the folder."
# Each format's name, its extensions, how its text starts, and what to do about it.
_OTHER_FORMATS = (
    ("XLIFF", ".xlf .xliff .sdlxliff .mqxliff .mxliff", r"(?:<[?!][^>]*>\s*)*<xliff\b", _EXPORT),
    ("a gettext PO file", ".po .pot .mo", r'(?:#.*\n\s*)*msg(?:id|ctxt) "', _EXPORT),
    ("SRT subtitles", ".srt", r"\d+\s+\d\d:\d\d:\d\d[,.]\d+ *-->", _EXPORT),
    ("subtitles", ".vtt .ssa", r"WEBVTT\b|\[Script Info\]", _EXPORT),
    ("SGML", ".sgm .sgml", r"(?:<[?!][^>]*>\s*)*<(?:srcset|refset|tstset|mteval)\b", _EXPORT),
    ("HTML", ".html .htm", r"(?i:<!doctype html)[^\t]*$", _EXPORT),
    ("XML other than TMX", ".xml .tbx", r"<\?xml\b[^\t\n]*\n", _EXPORT),
    ("a PDF", ".pdf", r"%PDF-", _EXPORT),
    ("a word processor's document", ".doc .docx .odt .rtf", r"\{\\rtf", _EXPORT),
    ("a pickle or a database", ".pkl .pickle .db .sqlite .h5 .feather", r"SQLite format 3", _EXPORT),
    ("an archive", ".tar .tgz .7z .rar", r"(?s:.{257})ustar", _UNPACK),
    (
        "a zip archive or a workbook",
        ".zip",
        r"PK\x03\x04",
        "Unpack it, or give a file that ends in .zip or .xlsx.",
    ),
    ("a Git LFS pointer", "", r"version https://git-lfs\.", "Fetch the file itself with `git lfs pull`."),
    ("Parquet", "", r"PAR1\x15", "Give a file that ends in .parquet."),
    ("not UTF-8 text", "", r"(?:.\0){3}|(?:\0.){3}|\0.\0.", SAVE_AS_UTF8),
)
_TMX = re.compile(r"(?:<[?!][^>]*>\s*)*<tmx\b")
_JSON = re.compile(r'(?:\[\s*)?\{\s*"[^"]*"\s*:')


def other_format(file: File, start: str = "") -> tuple[str, str] | None:
    """The name of a format that Jodi neither reads nor writes, and what to do about it."""
    for name, suffixes, opening, fix in _OTHER_FORMATS:
        if re.match(opening, start) or (suffix_of(file) in suffixes.split() and not _has_opening(start)):
            return name, fix
    return None


def recognise(file: File) -> tuple[str, Iterator[str]]:
    """The format, which is "" for any other text, and the lines, as a pipe cannot be opened again."""
    named = FORMATS.get(suffix_of(file), "")
    if named in ("parquet", "arrow", "workbook", "tmx"):
        return named, iter(())
    lines = read_lines(file)
    head = take_head(lines, 30)
    start = "".join(line[:500] for line in head).removeprefix(BOM).lstrip().replace("\r", "\n")
    if _TMX.match(start):
        named = "tmx"
    elif other := other_format(file, start):
        raise JodiError(f"{name_of(file)} is {other[0]}, which Jodi does not read. {other[1]}")
    return named or ("jsonl" if _JSON.match(start) else ""), chain(head, lines)


def text_lines_of(file: File) -> Iterator[str]:
    """The lines of a file that must be plain text."""
    kind, lines = recognise(file)
    if kind not in ("", "tsv", "csv"):
        raise JodiError(
            f"{name_of(file)} is a table ({kind}), where Jodi expects plain text, a sentence on each line."
        )
    return lines


def _has_opening(start: str) -> bool:
    return any(re.match(opening, start) for _, _, opening, _ in _OTHER_FORMATS)
