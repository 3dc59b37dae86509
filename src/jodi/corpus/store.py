"""A corpus read once into the cache: its text stays on disk, and only hashed keys enter memory."""

import json
import shutil
import sqlite3
import uuid
import weakref
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Self

import numpy as np
import xxhash
from filelock import FileLock

from jodi.corpus.pairs import Pair, ReadOptions, read_pairs
from jodi.corpus.sources import AlignedFiles, Source, resolve
from jodi.corpus.table import reading
from jodi.errors import JodiError
from jodi.files import cache_folder, fingerprint, fingerprint_code, fingerprint_files, write_json
from jodi.progress import progress
from jodi.text.keys import sentence_hash

KEY_FIELDS = ("src", "tgt", "group", "document", "label")
UNLABELLED = 2


class PairStore:
    """`keys` has a row for each pair, with the hashes of KEY_FIELDS and the label (0, 1 or UNLABELLED)."""

    def __init__(self, folder: Path) -> None:
        summary = json.loads((folder / "summary.json").read_text())
        self.fingerprint: str = summary["fingerprint"]
        self.dropped = Counter[str](summary["dropped"])
        self.keys = np.fromfile(folder / "keys.bin", dtype=[(field, np.uint64) for field in KEY_FIELDS])
        self._database = sqlite3.connect(
            f"{(folder / 'pairs.sqlite').resolve().as_uri()}?immutable=1", uri=True, check_same_thread=False
        )
        weakref.finalize(self, self._database.close)

    @classmethod
    def open(cls, sources: Sequence[Source], options: ReadOptions) -> Self:
        parts = [part for source in sources for part in resolve(source, options.language)]
        key = fingerprint(
            [_identity(part) for part in parts], asdict(options), fingerprint_code("corpus", "text")
        )
        folder = cache_folder() / "corpora" / key
        with FileLock(f"{folder}.lock"):
            if not (folder / "summary.json").exists():
                try:
                    _fill(folder, parts, options)
                except BaseException:
                    shutil.rmtree(folder, ignore_errors=True)
                    raise
        return cls(folder)

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, row: int) -> Pair:
        return Pair(
            *self._database.execute("SELECT * FROM pairs WHERE rowid = ?", (int(row) + 1,)).fetchone()
        )

    def sample(self, count: int = 500) -> list[Pair]:
        """Pairs from all over the corpus."""
        return [self[row] for row in range(0, len(self), max(1, len(self) // count))]


def _identity(part: Path | AlignedFiles) -> list[str]:
    paths = [part.src, part.tgt] if isinstance(part, AlignedFiles) else [part]
    if not all(path.is_file() for path in paths):
        return [uuid.uuid4().hex]
    with reading(paths[0]):
        return [fingerprint_files(paths), *("".join(path.suffixes) for path in paths)]


def _fill(folder: Path, parts: Sequence[Source], options: ReadOptions) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True, mode=0o700)
    dropped: Counter[str] = Counter()
    keys, content = array("Q"), xxhash.xxh3_128()

    def keyed() -> Iterator[Pair]:
        for pair in progress("Reading", None, "rows", iterable=read_pairs(parts, options, dropped)):
            group = xxhash.xxh3_64_intdigest(pair.group.encode()) if pair.group else 0
            document = xxhash.xxh3_64_intdigest(pair.document.encode())
            label = UNLABELLED if pair.label is None else pair.label
            keys.extend((sentence_hash(pair.src), sentence_hash(pair.tgt), group, document, label))
            content.update(repr(tuple(pair)).encode())
            yield pair

    with closing(sqlite3.connect(folder / "pairs.sqlite")) as database, database:
        database.execute("PRAGMA journal_mode = OFF")
        database.execute('CREATE TABLE pairs (src, tgt, label, "group", document, kind)')
        database.executemany("INSERT INTO pairs VALUES (?, ?, ?, ?, ?, ?)", keyed())
    if not keys:
        reasons = f" ({describe_dropped(dropped)})" if dropped else ""
        raise JodiError(f"No sentence pair was found in {', '.join(map(str, parts))}{reasons}.")
    with (folder / "keys.bin").open("wb") as stream:
        keys.tofile(stream)
    write_json(folder / "summary.json", {"fingerprint": content.hexdigest(), "dropped": dropped})


def describe_dropped(dropped: dict[str, int]) -> str:
    return ", ".join(f"{reason}: {count:,}" for reason, count in dropped.items() if count) or "none"
