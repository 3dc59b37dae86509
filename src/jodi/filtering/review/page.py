"""Render the page as one file, whose policy lets it run only its own script and reach nothing."""

import base64
import hashlib
from importlib.resources import files
from typing import Any

from jinja2 import Environment, StrictUndefined

from jodi.filtering.summary import Summary


def render_page(summary: Summary, corpus_name: str, data: dict[str, Any]) -> bytes:
    """`data` is for the page's script."""
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"commas": "{:,}".format, "digest": _digest}
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    bins = list(zip(summary.kept_histogram, summary.rejected_histogram, strict=True))
    page = environment.from_string(_text_of("page.html.jinja")).render(
        summary=summary,
        name=corpus_name,
        data=data,
        style=files("jodi").joinpath("page.css").read_text("utf-8") + _text_of("page.css"),
        script=_text_of("marks.js") + _text_of("rows.js") + _text_of("page.js"),
        bins=bins,
        tallest=max(kept + rejected for kept, rejected in bins),
    )
    return page.encode("utf-8", "replace")


def _text_of(name: str) -> str:
    return files("jodi.filtering.review").joinpath(name).read_text("utf-8")


def _digest(source: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
