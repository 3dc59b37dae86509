"""A report as a list of blocks, written out as one self-contained HTML page and as Markdown."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, NamedTuple

from jinja2 import Environment, PackageLoader

from jodi import markdown


class Number(NamedTuple):
    """A table cell that aligns right, with small print such as an interval under it."""

    text: str
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.text} ({self.detail})" if self.detail else self.text


def number(value: float | None, layout: str = ".4f", detail: str = "") -> Number:
    return Number("–" if value is None else format(value, layout), detail)


@dataclass
class Heading:
    text: str
    level: int = 2


@dataclass
class Paragraph:
    text: str
    is_note: bool = False


@dataclass
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str | Number]]


@dataclass
class Picture:
    name: str
    image: bytes
    caption: str
    kind: Literal["png", "svg"] = "png"


Block = Heading | Paragraph | Table | Picture


def as_chapters(reports: Sequence[tuple[str, list[Block]]]) -> list[Block]:
    """Several reports as one, each under its title, and with names of its own for its pictures."""
    blocks: list[Block] = []
    for place, (title, own) in enumerate(reports, 1):
        blocks.append(Heading(title))
        for block in own:
            if isinstance(block, Heading):
                block = replace(block, level=block.level + 1)
            elif isinstance(block, Picture) and place > 1:
                block = replace(block, name=f"group-{place}-{block.name}")
            blocks.append(block)
    return blocks


def write_document(title: str, blocks: list[Block], folder: Path) -> None:
    pages = Environment(
        loader=PackageLoader("jodi", "."), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    pages.filters["base64"] = lambda image: base64.b64encode(image).decode()
    pages.filters["kind"] = lambda value: type(value).__name__
    page = pages.get_template("report/page.html").render(title=title, blocks=blocks)
    (folder / "report.html").write_text(page, encoding="utf-8")

    (folder / "figures").mkdir(exist_ok=True)
    for block in blocks:
        if isinstance(block, Picture):
            (folder / "figures" / f"{block.name}.{block.kind}").write_bytes(block.image)
    text = "\n\n".join(map(_as_markdown, [Heading(title, 1), *blocks]))
    (folder / "report.md").write_text(text + "\n", encoding="utf-8")


def _as_markdown(block: Block) -> str:
    match block:
        case Heading():
            return f"{'#' * block.level} {markdown.escape(block.text)}"
        case Paragraph():
            return markdown.escape(block.text)
        case Table():
            return markdown.table(block.header, block.rows)
        case Picture():
            return f"![{block.name}](figures/{block.name}.{block.kind})\n\n{markdown.escape(block.caption)}"
