"""Content hashes, and writes that a kill cannot leave half done."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import xxhash


def fingerprint(*values: Any) -> str:
    """A stable hash of values that JSON can hold."""
    return xxhash.xxh3_128_hexdigest(json.dumps(values, sort_keys=True).encode())


def fingerprint_files(paths: Iterable[Path]) -> str:
    """A hash of the files' bytes, whatever their names and dates."""
    digests = []
    for path in paths:
        digest = xxhash.xxh3_128()
        with path.open("rb") as stream:
            while block := stream.read(1 << 20):
                digest.update(block)
        digests.append(digest.hexdigest())
    return fingerprint(digests)


@cache
def fingerprint_code() -> str:
    """A hash of all of Jodi's code and data tables, so that no cache outlives what filled it."""
    files = sorted(Path(__file__).parent.rglob("*"))
    return fingerprint_files(path for path in files if path.is_file() and "__pycache__" not in path.parts)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft path that takes the name `path` only when the block has finished."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_json(path: Path, value: Any) -> None:
    with replacing(path) as draft:
        draft.write_text(json.dumps(value, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")


def cache_folder() -> Path:
    """Where Jodi keeps what it can rebuild: `$JODI_CACHE`, or `jodi` under the Hugging Face home."""
    from huggingface_hub.constants import HF_HOME

    folder = Path(os.environ.get("JODI_CACHE") or Path(HF_HOME) / "jodi")
    folder.mkdir(parents=True, exist_ok=True)
    return folder
