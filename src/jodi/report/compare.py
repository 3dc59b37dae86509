"""`jodi evaluate`: score runs on the same examples and write the report."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from jodi.corpus.columns import ReadOptions
from jodi.corpus.sources import Source, with_aligned
from jodi.corpus.store import describe_dropped
from jodi.errors import JodiError
from jodi.files import fingerprint_files, write_json
from jodi.report.document import Block, as_chapters, write_document
from jodi.report.embeddings import embedding_views, write_cosines
from jodi.report.entrants import Entrant, find_entrants
from jodi.report.exam import Exam, set_exam
from jodi.report.sections import sections
from jodi.report.summary import summarise
from jodi.report.systems import score_systems
from jodi.report.task_exam import TaskExam, set_task_exam
from jodi.report.task_sections import task_sections
from jodi.report.task_summary import summarise_task
from jodi.runtime.hardware import choose_device, describe, float_precision, inference_precision, use_all_cores
from jodi.training.run import EXAMPLE_FILES

logger = logging.getLogger(__name__)

METRICS_FORMAT = 1
Names = str | Path | Sequence[str | Path]
# What `metrics.json` holds of one group of runs, the group's title, and what the report says of it.
Comparison = tuple[dict[str, Any], str, list[Block]]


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
    label_column: str | None = None,
    source_language: str | None = None,
    target_language: str | None = None,
    skip_broken_rows: bool = False,
) -> dict[str, Any]:
    """Write `report.html`, `report.md` and `metrics.json`, and return what the last one holds."""
    if max_rows is not None and max_rows < 2:
        raise JodiError(f"--max-rows is {max_rows}, and a report needs at least 2 rows.")
    use_all_cores()
    sources = with_aligned([*_listed(data)], src_file, tgt_file)
    groups = _comparable(find_entrants(_listed(runs)), sources)
    options = ReadOptions(
        language, src_column, tgt_column, skip_broken_rows, label_column, source_language, target_language
    )
    exams = [
        (set_exam if group[0].task == "pairs" else set_task_exam)(group, sources, options, max_rows)
        for group in groups
    ]
    folder = Path(output_dir)
    folder.mkdir(parents=True, exist_ok=True)

    comparisons = []
    for group, exam in zip(groups, exams, strict=True):
        logger.info(
            "Testing on %d examples. Left out: %s.",
            exam.about["examples"],
            describe_dropped(exam.about["dropped"]),
        )
        comparisons.append(
            _of_pairs(group, exam, folder) if isinstance(exam, Exam) else _of_task(group, exam)
        )
    first, *others = (figures for figures, _, _ in comparisons)
    summary = {"format": METRICS_FORMAT, "jodi": version("jodi"), **first, "other_groups": others}
    write_json(folder / "metrics.json", summary)
    chapters = [comparison[1:] for comparison in comparisons]
    write_document(*(("Jodi runs", as_chapters(chapters)) if others else chapters[0]), folder)
    return summary


def _comparable(entrants: list[Entrant], sources: list[Source]) -> list[list[Entrant]]:
    """The runs in groups that can sit one test, with the pair models first."""
    tasks = {entrant.task: entrant.name for entrant in entrants}
    if sources and len(tasks) > 1:
        listing = ", ".join(f"{name} ({task})" for task, name in tasks.items())
        raise JodiError(
            f"One test set cannot serve different tasks: {listing}. Name the runs that --data is for."
        )
    groups = defaultdict(list)
    for entrant in sorted(entrants, key=lambda entrant: entrant.task != "pairs"):
        test = ""
        if entrant.task != "pairs" and not sources:
            if entrant.record is None:
                raise JodiError(
                    f"{entrant.name} has no run folder, so its held-out split is not known. "
                    "Give a test file with --data."
                )
            test = fingerprint_files(member.file(EXAMPLE_FILES["test"]) for member in entrant.members)
        groups[entrant.task, test, *entrant.members[0].languages.values()].append(entrant)
    return list(groups.values())


def _of_pairs(entrants: list[Entrant], exam: Exam, folder: Path) -> Comparison:
    systems, baseline_notes = score_systems(entrants, exam)
    views, embedding_notes = embedding_views(entrants, exam)
    device = choose_device()
    summary = {
        "task": "pairs",
        "hardware": f"{describe(device)}, {inference_precision(device)}",
        **summarise(systems, exam),
        "embeddings": [view.summary() for view in views],
        "notes": baseline_notes + embedding_notes,
    }
    write_cosines(views, folder / "cosines.csv")
    title = f"English-{exam.about['language'] or 'Indic'} pair classifiers"
    return summary, title, sections(summary, systems, exam.labels, views)


def _of_task(entrants: list[Entrant], exam: TaskExam) -> Comparison:
    device = choose_device()
    summary = summarise_task(entrants, exam) | {"hardware": f"{describe(device)}, {float_precision(device)}"}
    names = ", ".join(entrant.name for entrant in entrants[:3]) + " and others" * (len(entrants) > 3)
    return summary, f"{exam.task.title}: {names}", task_sections(summary, exam.task)


def _listed(names: Names) -> list[str | Path]:
    return [names] if isinstance(names, str | Path) else list(names)
