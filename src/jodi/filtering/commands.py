"""`jodi score` and `jodi filter` as Python calls. Each argument is the flag of the same name.

Given rows in memory and no `output`, the summary's `data` has the result, as the same kind of object.
"""

from collections.abc import Sequence

from jodi.corpus.sources import FileName, listed, path_of, source_of
from jodi.errors import JodiError
from jodi.filtering.destinations import Destination, kept_rows, rejected_rows, scored_rows
from jodi.filtering.job import run_request
from jodi.filtering.request import Request, Scoring, Unjudged, allowed_reasons
from jodi.filtering.selection import Top
from jodi.filtering.summary import Summary
from jodi.jobs.arguments import Input, output_paths, read_options
from jodi.scoring.verdicts import Assessor


def score_corpus(
    source: Input,
    source2: FileName | None = None,
    *,
    output: FileName | None = None,
    model: FileName | Assessor | None = None,
    language: str | Sequence[str] | None = None,
    src_column: str | int | None = None,
    tgt_column: str | int | None = None,
    checks: bool = True,
    threshold: float | None = None,
    fast: bool = False,
    allow: str | Sequence[str] = (),
    unjudged: Unjudged = "error",
    repair: bool = False,
    report: FileName | None = None,
    record: FileName | None = None,
    sample: int | None = None,
    restart: bool = False,
) -> Summary:
    """Write every row with `score`, `keep` and `reason`. `model` may also be a `Scorer` that is loaded."""
    if threshold == 0:
        raise JodiError("--threshold 0 would keep even the broken rows, which score 0. Give a higher one.")
    rows = source_of(source, source2)
    request = Request(
        "score",
        rows,
        read_options(language, src_column, tgt_column),
        Scoring(model, checks, threshold, fast, allowed_reasons(allow)[0], unjudged),
        [Destination(output_paths(output, rows), scored_rows)],
        repair=repair,
        report=None if report is None else path_of(report),
        record=None if record is None else path_of(record),
        sample=sample,
        restart=restart,
    )
    return run_request(request)


def filter_corpus(
    source: Input,
    source2: FileName | None = None,
    *,
    output: FileName | Sequence[FileName] | None = None,
    rejected: FileName | None = None,
    model: FileName | Assessor | None = None,
    language: str | Sequence[str] | None = None,
    src_column: str | int | None = None,
    tgt_column: str | int | None = None,
    checks: bool = True,
    threshold: float | None = None,
    fast: bool = False,
    allow: str | Sequence[str] = (),
    unjudged: Unjudged = "error",
    repair: bool = False,
    keep_top: str | float | None = None,
    keep_duplicates: bool = False,
    best_translation: bool = False,
    exclude: FileName | Sequence[FileName] = (),
    labels: Input | None = None,
    rescore: bool = False,
    report: FileName | None = None,
    record: FileName | None = None,
    sample: int | None = None,
    restart: bool = False,
) -> Summary:
    """Write the rows worth keeping, to one file or to one for each side."""
    rows = source_of(source, source2)
    destinations = [Destination(output_paths(output, rows), kept_rows)]
    if rejected is not None:
        destinations.append(Destination(output_paths(rejected, rows), rejected_rows))
    allowed, allows_duplicates = allowed_reasons(allow)
    scoring = Scoring(model, checks, threshold, fast, allowed, unjudged)
    request = Request(
        "filter",
        rows,
        read_options(language, src_column, tgt_column),
        scoring,
        destinations,
        repair=repair,
        top=None if keep_top is None else Top.parse(keep_top),
        deduplicate=not (keep_duplicates or allows_duplicates),
        best_translation=best_translation,
        exclude=[source_of(name) for name in listed(exclude)],
        labels=None if labels is None else source_of(labels),
        trust_stored=scoring.is_default and not (rescore or repair),
        report=None if report is None else path_of(report),
        record=None if record is None else path_of(record),
        sample=sample,
        restart=restart,
    )
    return run_request(request)
