"""The self-contained HTML page that `--report` writes."""

from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from jodi.filtering.summary import Summary


def render_page(summary: Summary, corpus_name: str) -> bytes:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["commas"] = "{:,}".format
    template = environment.from_string(files("jodi.filtering").joinpath("page.html.jinja").read_text("utf-8"))
    bins = list(zip(summary.kept_histogram, summary.rejected_histogram, strict=True))
    page = template.render(
        summary=summary,
        name=corpus_name,
        style=files("jodi").joinpath("page.css").read_text("utf-8"),
        bins=bins,
        tallest=max(kept + rejected for kept, rejected in bins),
    )
    return page.encode("utf-8", "replace")
