"""`jodi score` and `jodi filter` as Python calls. Each argument is the flag of the same name."""

from collections.abc import Callable, Sequence
from os import PathLike

from jodi.corpus.sources import FileName, listed, path_of, source_of
from jodi.errors import JodiError
from jodi.filtering.destinations import Destination, kept_rows, rejected_rows, scored_rows
from jodi.filtering.job import run_job
from jodi.filtering.request import Request, read_options
from jodi.filtering.selection import Top
from jodi.filtering.summary import Summary
from jodi.scoring.verdicts import Judge


def score_corpus(
    source: FileName,
    source2: FileName | None = None,
    *,
    output: FileName | None = None,
    model: FileName | Judge | None = None,
    language: str | None = None,
    src_column: str | int | None = None,
    tgt_column: str | int | None = None,
    checks: bool = True,
    threshold: float | None = None,
    report: FileName | None = None,
    sample: int | None = None,
    restart: bool = False,
) -> Summary:
    """Write every row with `score`, `keep` and `reason`. `model` may also be a `Scorer` that is loaded."""
    if threshold == 0:
        raise JodiError("--threshold 0 would keep even the broken rows, which score 0. Give a higher one.")
    request = Request(
        source_of(source, source2),
        read_options(language, src_column, tgt_column),
        _judge_maker(model, language, checks, threshold),
        [Destination([path_of(output)], scored_rows)],
        checks=checks,
        threshold=threshold,
        report=None if report is None else path_of(report),
        sample=sample,
        restart=restart,
    )
    return run_job(request)


def filter_corpus(
    source: FileName,
    source2: FileName | None = None,
    *,
    output: FileName | Sequence[FileName] | None = None,
    rejected: FileName | None = None,
    model: FileName | Judge | None = None,
    language: str | None = None,
    src_column: str | int | None = None,
    tgt_column: str | int | None = None,
    checks: bool = True,
    threshold: float | None = None,
    keep_top: str | float | None = None,
    keep_duplicates: bool = False,
    exclude: FileName | Sequence[FileName] = (),
    rescore: bool = False,
    report: FileName | None = None,
    sample: int | None = None,
    restart: bool = False,
) -> Summary:
    """Write the rows worth keeping, to one file or to one for each language."""
    destinations = [Destination([path_of(name) for name in listed(output or "-")], kept_rows)]
    if rejected is not None:
        destinations.append(Destination([path_of(rejected)], rejected_rows))
    request = Request(
        source_of(source, source2),
        read_options(language, src_column, tgt_column),
        _judge_maker(model, language, checks, threshold),
        destinations,
        checks=checks,
        threshold=threshold,
        top=None if keep_top is None else Top.parse(keep_top),
        deduplicate=not keep_duplicates,
        exclude=[source_of(name) for name in listed(exclude)],
        trust_stored=model is None and checks and not rescore,
        report=None if report is None else path_of(report),
        sample=sample,
        restart=restart,
    )
    return run_job(request)


def _judge_maker(
    model: FileName | Judge | None, language: str | None, checks: bool, threshold: float | None
) -> Callable[[], Judge]:
    def make() -> Judge:
        if model is not None and not isinstance(model, str | PathLike):
            return model
        from jodi.scoring.scorer import Scorer

        name = None if model is None else str(model)
        return Scorer(name, language=language, checks=checks, threshold=threshold)

    return make
