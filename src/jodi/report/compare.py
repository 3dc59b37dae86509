"""`jodi evaluate`: score runs on the same examples and write the report."""

import logging
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from jodi.corpus.columns import ReadOptions
from jodi.corpus.sources import with_aligned
from jodi.corpus.store import describe_dropped
from jodi.errors import JodiError
from jodi.files import write_json
from jodi.report.document import write_document
from jodi.report.embeddings import embedding_views, write_cosines
from jodi.report.entrants import find_entrants
from jodi.report.exam import set_exam
from jodi.report.sections import sections
from jodi.report.summary import summarise
from jodi.report.systems import score_systems
from jodi.runtime.hardware import choose_device, describe, inference_precision, use_all_cores

logger = logging.getLogger(__name__)

METRICS_FORMAT = 1
Names = str | Path | Sequence[str | Path]


def evaluate(
    runs: Names = (),
    data: Names = (),
    *,
    output_dir: str | Path = "reports",
    max_rows: int | None = None,
    src_file: str | Path | None = None,
    tgt_file: str | Path | None = None,
    language: str | None = None,
    src_column: str | None = None,
    tgt_column: str | None = None,
    skip_broken_rows: bool = False,
) -> dict[str, Any]:
    """Write `report.html`, `report.md` and `metrics.json`, and return what the last one holds."""
    if max_rows is not None and max_rows < 2:
        raise JodiError(f"--max-rows is {max_rows}, and a report needs at least 2 rows.")
    use_all_cores()
    entrants = find_entrants(_listed(runs))
    sources = with_aligned([*_listed(data)], src_file, tgt_file)
    exam = set_exam(
        entrants, sources, ReadOptions(language, src_column, tgt_column, skip_broken_rows), max_rows
    )
    logger.info(
        "Testing on %d examples. Left out: %s.", len(exam.examples), describe_dropped(exam.about["dropped"])
    )
    folder = Path(output_dir)
    folder.mkdir(parents=True, exist_ok=True)

    systems, baseline_notes = score_systems(entrants, exam)
    views, embedding_notes = embedding_views(entrants, exam)
    device = choose_device()
    summary = {
        "format": METRICS_FORMAT,
        "jodi": version("jodi"),
        "hardware": f"{describe(device)}, {inference_precision(device)}",
        **summarise(systems, exam),
        "embeddings": [view.summary() for view in views],
        "notes": baseline_notes + embedding_notes,
    }
    write_json(folder / "metrics.json", summary)
    write_cosines(views, folder / "cosines.csv")
    title = f"English-{exam.about['language'] or 'Indic'} pair classifiers"
    write_document(title, sections(summary, systems, exam.labels, views), folder)
    return summary


def _listed(names: Names) -> list[str | Path]:
    return [names] if isinstance(names, str | Path) else list(names)
