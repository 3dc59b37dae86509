"""Write a report's blocks as one self-contained HTML page, as Markdown, and as the files beside them."""

import base64
import csv
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader

from jodi import markdown
from jodi.document import Block, Heading, Number, Paragraph, Picture, Spreadsheet, Table

_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "–": "--"}
    # A row that starts with one of these would be read as part of the line break before it.
    | {"[": "{[}", "*": "{*}"}
)


def as_chapters(reports: Sequence[tuple[str, list[Block]]]) -> list[Block]:
    """Several reports as one, each under its title, and with names of its own for its files."""
    # Each chapter opens with its conclusion, and the page opens with them all.
    blocks: list[Block] = [chapter[0] for _, chapter in reports]
    for place, (title, chapter) in enumerate(reports, 1):
        blocks.append(Heading(title))
        for block in chapter:
            if isinstance(block, Heading):
                block = replace(block, level=block.level + 1)
            elif isinstance(block, Picture | Spreadsheet) and place > 1:
                block = replace(block, name=f"group-{place}-{block.name}")
            blocks.append(block)
    return blocks


def write_document(title: str, blocks: list[Block], folder: Path) -> None:
    pages = Environment(
        loader=PackageLoader("jodi", "."), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    pages.filters["base64"] = lambda image: base64.b64encode(image).decode()
    pages.filters["kind"] = lambda value: type(value).__name__
    shown = [block for block in blocks if not isinstance(block, Spreadsheet)]
    page = pages.get_template("report/page.html").render(title=title, blocks=shown)
    (folder / "report.html").write_text(page, encoding="utf-8")
    text = "\n\n".join(map(_as_markdown, [Heading(title, 1), *shown]))
    (folder / "report.md").write_text(text + "\n", encoding="utf-8")
    if tables := [_as_latex(block) for block in blocks if isinstance(block, Table) and block.caption]:
        (folder / "results.tex").write_text(
            "\n".join(["% Needs \\usepackage{booktabs}.", *tables]), encoding="utf-8"
        )

    (folder / "figures").mkdir(exist_ok=True)
    for block in blocks:
        if isinstance(block, Spreadsheet):
            _write_csv(block, folder / f"{block.name}.csv")
        elif isinstance(block, Picture):
            (folder / "figures" / f"{block.name}.{block.kind}").write_bytes(block.image)
            if block.pdf:
                (folder / "figures" / f"{block.name}.pdf").write_bytes(block.pdf)


def _as_markdown(block: Heading | Paragraph | Table | Picture) -> str:
    match block:
        case Heading():
            return f"{'#' * block.level} {markdown.escape(block.text)}"
        case Paragraph():
            return markdown.escape(block.text)
        case Table():
            return markdown.table(block.header, block.rows)
        case Picture():
            return f"![{block.name}](figures/{block.name}.{block.kind})\n\n{markdown.escape(block.caption)}"


def _as_latex(table: Table) -> str:
    """Without the small print, which would not fit a page."""

    def cell(value: str | Number) -> str:
        text = " ".join((value.text if isinstance(value, Number) else value).split()).translate(_LATEX)
        return rf"\textbf{{{text}}}" if isinstance(value, Number) and value.is_best else text

    header, *rows = (" & ".join(map(cell, row)) + r" \\" for row in (table.header, *table.rows))
    columns = "".join("r" if isinstance(value, Number) else "l" for value in table.rows[0])
    tabular = [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", header, r"\midrule", *rows, r"\bottomrule"]
    caption = rf"\caption{{{cell(table.caption)}}}"
    return "\n".join(
        [r"\begin{table*}", r"\centering\small", *tabular, r"\end{tabular}", caption, r"\end{table*}", ""]
    )


def _write_csv(sheet: Spreadsheet, path: Path) -> None:
    def cell(value: Any) -> Any:
        if isinstance(value, float):
            return f"{value:.6f}"
        # A spreadsheet would run such text as a formula.
        return (
            f"'{value}"
            if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))
            else value
        )

    # The byte-order mark is what makes a spreadsheet read the file as UTF-8.
    with path.open("w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(map(cell, sheet.header))
        writer.writerows(map(cell, row) for row in sheet.rows)
