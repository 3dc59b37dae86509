"""`jodi evaluate`: score runs and scorers on the same examples and write the report."""

import logging
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, cast

import jodi
from jodi.corpus.options import ReadOptions
from jodi.corpus.reader import describe_dropped
from jodi.corpus.sources import listed, source_of, with_aligned
from jodi.document import Block, Heading, Table
from jodi.errors import JodiError
from jodi.files import write_json
from jodi.report.compared import find_runs
from jodi.report.rendering import as_chapters, write_document
from jodi.report.sections import sections
from jodi.report.significance import BOOTSTRAP_SEED
from jodi.report.summary import summarise
from jodi.report.systems import tested_systems
from jodi.report.test_set import find_tests
from jodi.runs.record import library_versions
from jodi.runtime.hardware import use_all_cores
from jodi.tasks.evaluation import SEED, ReportEntry

logger = logging.getLogger(__name__)

METRICS_FORMAT = 1
Names = str | Path | Sequence[str | Path]


def evaluate(
    runs: Names = (),
    data: Names | Iterable[Any] = (),
    *,
    output_dir: str | Path = "reports",
    max_rows: int | None = None,
    precision: float | None = None,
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
    """Write the report's files, and return what `metrics.json` holds."""
    if max_rows is not None and max_rows < 2:
        raise JodiError(f"--max-rows is {max_rows}, and a report needs at least 2 rows.")
    if precision is not None and not 0 < precision <= 1:
        raise JodiError(
            f"--precision is the share of kept pairs that must be true, such as 0.98, not {precision}."
        )
    use_all_cores()
    options = ReadOptions(
        language, src_column, tgt_column, skip_broken_rows, label_column, source_language, target_language
    )
    names, given = list(map(str, listed(runs))), [source_of(each) for each in listed(cast(Names, data))]
    sources = with_aligned(given, src_file, tgt_file)
    # Every test is made ready first, so that data that does not fit is refused before any model runs.
    compared = find_runs(names, bool(sources))
    if precision and not any(run.task.judges_pairs for run in compared):
        raise JodiError(
            "--precision finds a threshold for a scorer or a pair model, and these runs are neither."
        )
    tests = find_tests(compared, sources, options, max_rows)
    evaluations = [
        group[0].task.evaluation_class()(group[0].task, replace(test, wanted_precision=precision), group)
        for group, test in tests
    ]
    folder = Path(output_dir)
    folder.mkdir(parents=True, exist_ok=True)

    summaries, chapters = [], []
    for (group, test), evaluation in zip(tests, evaluations, strict=True):
        logger.info(
            "Testing on %d examples. Left out: %s.", len(evaluation.examples), describe_dropped(test.dropped)
        )
        systems = tested_systems(group, evaluation)
        summaries.append(summarise(group, systems, evaluation))
        chapters.append((evaluation.title, sections(summaries[-1], systems, evaluation)))
    flags = {"data": given, "src_file": src_file, "tgt_file": tgt_file, "max_rows": max_rows}
    summary = {
        "format": METRICS_FORMAT,
        "jodi": jodi.__version__,
        "command": _command(names, flags | {"precision": precision} | asdict(options)),
        "versions": library_versions(),
        "seeds": {"test": SEED, "bootstrap": BOOTSTRAP_SEED},
        **summaries[0],
        "other_groups": summaries[1:],
    }
    write_json(folder / "metrics.json", summary)
    title, blocks = ("Jodi runs", as_chapters(chapters)) if len(chapters) > 1 else chapters[0]
    write_document(title, [*blocks, *_provenance(summary)], folder)
    return summary


def _command(runs: list[str], flags: dict[str, Any]) -> str:
    """The command that makes this report again."""
    words = ["jodi", "evaluate", *runs]
    for key, value in flags.items():
        if value:
            words += [
                f"--{key}".replace("_", "-"),
                *([] if value is True else value if isinstance(value, list) else [value]),
            ]
    return shlex.join(map(str, words))


def _provenance(summary: ReportEntry) -> list[Block]:
    seeds = "{test} for the sample and the false pairs, and {bootstrap} for the bootstrap".format(
        **summary["seeds"]
    )
    versions = ", ".join(f"{library} {number}" for library, number in summary["versions"].items())
    files = (
        "metrics.json has every figure, predictions.csv each example's predictions, results.tex the main tables, "
        "and figures/ each figure as PNG and PDF"
    )
    rows = [["Seeds", seeds], ["Versions", versions], ["Beside this page", files]]
    return [Heading("How this report was made"), Table(["Command", summary["command"]], rows)]
