"""The JSON record of a job, which says how a corpus was cleaned and can be handed on with it."""

import json
import platform
from contextlib import suppress
from pathlib import Path
from typing import Any

from jodi.filtering.request import Request
from jodi.filtering.summary import RowCounts, Summary
from jodi.jobs.runner import short_name

RECORD_FORMAT = 1
_MODEL_LIBRARIES = ("torch", "transformers", "tokenizers")


def render_record(
    request: Request, summary: Summary, corpus_name: str, model_fingerprint: str | None
) -> bytes:
    """Files go by their names alone. `model_fingerprint` is None where the scores were read from the input."""
    record = {
        "format": RECORD_FORMAT,
        "command": request.command,
        "input": corpus_name,
        "versions": _versions(),
        "model": model_fingerprint and {"name": model_name(request), "fingerprint": model_fingerprint},
        "settings": settings_of(request),
        "threshold": summary.threshold,
        **_counts(summary),
        "exceptions": dict(summary.exceptions.most_common()),
        "languages": {code or "und": _counts(counts) for code, counts in sorted(summary.languages.items())},
    }
    return (json.dumps(record, indent=2, ensure_ascii=False) + "\n").encode("utf-8", "replace")


def _versions() -> dict[str, str]:
    from importlib.metadata import PackageNotFoundError, version

    versions = {"python": platform.python_version()}
    for name in ("jodi", *_MODEL_LIBRARIES):
        with suppress(PackageNotFoundError):
            versions[name] = version(name)
    return versions


def model_name(request: Request) -> str:
    model = request.scoring.model
    if request.scoring.loaded is not None:
        return "loaded in Python"
    if model is None:
        return "built-in"
    # Anything but a local folder is a Hub id.
    return short_name(str(model)) if Path(str(model)).expanduser().exists() else str(model)


def settings_of(request: Request) -> dict[str, Any]:
    scoring, options = request.scoring, request.options
    settings = {
        "language": options.language,
        "src_column": options.src_column,
        "tgt_column": options.tgt_column,
        "checks": scoring.checks,
        "threshold": scoring.threshold,
        "fast": scoring.fast,
        "allow": scoring.allow,
        "unjudged": scoring.unjudged,
        "repair": request.repair,
        "sample": request.sample,
    }
    if request.command == "score":
        return settings
    return settings | {
        "keep_top": request.top and str(request.top),
        "keep_duplicates": not request.deduplicate,
        "best_translation": request.best_translation,
        "exclude": [short_name(source) for source in request.exclude],
        "labels": None if request.labels is None else short_name(request.labels),
    }


def _counts(counts: RowCounts) -> dict[str, Any]:
    return {"rows": counts.rows, "kept": counts.kept, "reasons": dict(counts.reasons.most_common())}
