"""The command that repeats a job with another threshold."""

import shlex
from pathlib import Path

from jodi.corpus.parts import AlignedFiles, InMemory
from jodi.corpus.sources import SAMPLE, Source, is_hub_dataset
from jodi.corpus.writing.outputs import is_stream
from jodi.filtering.record import model_name, settings_of
from jodi.filtering.request import Request
from jodi.jobs.runner import short_name

# The page stands in for the first three. The others are a flag's absence, or its opposite.
_NOT_FLAGS = ("threshold", "keep_top", "sample", "checks", "unjudged")
_USUAL_OUTPUT = "clean.tsv"


def threshold_command(request: Request, is_scored: bool) -> str | None:
    """It ends where the threshold goes. Files go by their names alone, since a page may be passed around.

    None if the rows or the scorer exist only in Python. With `is_scored`, the input has scores of its own.
    """
    scoring = request.scoring
    if isinstance(request.source, InMemory) or isinstance(request.labels, InMemory):
        return None
    outputs = [_file_name(path) for path in request.destinations[0].paths if not is_stream(path)]
    if request.command == "score" and outputs and not request.sample:
        # Its output needs no model again. `score` counts every copy of a pair.
        words = [*outputs, "-o", _USUAL_OUTPUT, "--keep-duplicates"]
    elif scoring.loaded is not None:
        return None
    else:
        kept = outputs if request.command == "filter" else []
        words = [*_source_names(request.source), "-o", *(kept or [_USUAL_OUTPUT]), *_flags(request)]
        if request.command == "score":
            words.append("--keep-duplicates")
        elif is_scored and not request.trust_stored:
            words.append("--rescore")
    return shlex.join(["jodi", "filter", *words, "--threshold"])


def _flags(request: Request) -> list[str]:
    scoring = request.scoring
    flags = [] if scoring.model is None else ["--model", model_name(request)]
    for name, value in settings_of(request).items():
        if value and name not in _NOT_FLAGS:
            values = [] if value is True else [value] if isinstance(value, str) else value
            flags += [f"--{name.replace('_', '-')}", *values]
    if not scoring.checks:
        flags.append("--no-checks")
    return flags if scoring.unjudged == "error" else [*flags, "--unjudged", scoring.unjudged]


def _source_names(source: Source) -> list[str]:
    if isinstance(source, AlignedFiles):
        return [_file_name(source.src), _file_name(source.tgt)]
    return [str(source) if str(source) in ("-", SAMPLE) or is_hub_dataset(source) else _file_name(source)]


def _file_name(source: Source | Path) -> str:
    name = short_name(source)
    return f"./{name}" if name.startswith("-") else name
