"""The one card writer. A template passes users' text through `text` or `table`, so that it stays text."""

from pathlib import Path
from typing import Any

from huggingface_hub import CardData
from jinja2 import Environment, PackageLoader, StrictUndefined

from jodi import markdown


def render_card(template: Path | str, metadata: CardData, repo_id: str, /, **variables: Any) -> str:
    """`template` is a file, or the name of one in the package. It follows the metadata and the title."""
    pages = Environment(
        loader=PackageLoader("jodi", "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    pages.filters |= {
        "text": markdown.escape,
        "table": lambda table: markdown.table(table.header, table.rows),
        "commas": "{:,}".format,
    }
    page = (
        pages.from_string(template.read_text(encoding="utf-8"))
        if isinstance(template, Path)
        else pages.get_template(template)
    )
    body = page.render(variables, repo_id=repo_id, license=metadata.get("license"))
    return f"---\n{metadata.to_yaml()}\n---\n\n# {markdown.escape(repo_id)}\n\n{body}"
