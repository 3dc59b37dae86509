"""Markdown in which users' text stays text."""

import re
from collections.abc import Iterable, Sequence

from jodi.document import Number

_MARKUP = re.compile(r"[\\`*\[\]|~$]|(?<!\w)_|_(?!\w)|^[#=]|(?<=\w):(?=//)|(?<=www)\.|@")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def escape(text: object) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(str(text).split())).translate(_ENTITIES)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [map(escape, header), ["---"] * len(header), *(map(_cell, row) for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _cell(value: object) -> str:
    return f"**{escape(value)}**" if isinstance(value, Number) and value.is_best else escape(value)
