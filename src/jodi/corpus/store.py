"""A corpus read once into the cache: its text stays on disk, and only hashed keys enter memory."""

import json
import shutil
import sqlite3
import uuid
import weakref
from array import array
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

import numpy as np
import xxhash
from filelock import FileLock

from jodi.corpus.formats import DATA_SUFFIXES
from jodi.corpus.pairs import Pair, ReadOptions, read_pairs
from jodi.corpus.sources import AlignedFiles, Part, Source, resolve
from jodi.corpus.table import reading
from jodi.errors import JodiError
from jodi.files import cache_folder, fingerprint, fingerprint_code, fingerprint_files, write_json
from jodi.progress import progress
from jodi.text.keys import sentence_hash

KEY_FIELDS = ("src", "tgt", "group", "document", "label")
UNLABELLED = 2


Row = TypeVar("Row", bound=tuple[Any, ...])
Keys = tuple[int, int, int, int, int]


@dataclass(frozen=True)
class Reader(Generic[Row]):
    """`noun` names a row in messages, and tells readers apart in the cache. `keys` gives a row's KEY_FIELDS."""

    noun: str
    row_type: Any
    read: Callable[[Sequence[Part], ReadOptions, Counter[str]], Iterator[Row]]
    keys: Callable[[Row], Keys]
    suffixes: frozenset[str] = frozenset(DATA_SUFFIXES)


class Store(Generic[Row]):
    """`keys` has the hashes of KEY_FIELDS for each row, and a pair's label (0, 1 or UNLABELLED)."""

    def __init__(self, sources: Sequence[Source], options: ReadOptions, reader: Reader[Row]) -> None:
        parts = [part for source in sources for part in resolve(source, options.language, reader.suffixes)]
        identities = [_identity(part) for part in parts]
        key = fingerprint(identities, asdict(options), reader.noun, fingerprint_code())
        folder = cache_folder() / "corpora" / key
        with FileLock(f"{folder}.lock"):
            if not (folder / "summary.json").exists():
                try:
                    _fill(folder, parts, options, reader)
                except BaseException:
                    shutil.rmtree(folder, ignore_errors=True)
                    raise
        summary = json.loads((folder / "summary.json").read_text())
        self.fingerprint: str = summary["fingerprint"]
        self.dropped = Counter[str](summary["dropped"])
        self.keys = np.fromfile(folder / "keys.bin", dtype=[(field, np.uint64) for field in KEY_FIELDS])
        self._row_type = reader.row_type
        self._database = sqlite3.connect(
            f"{(folder / 'rows.sqlite').resolve().as_uri()}?immutable=1", uri=True, check_same_thread=False
        )
        weakref.finalize(self, self._database.close)

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, row: int) -> Row:
        return self._row_type(
            *self._database.execute("SELECT * FROM data WHERE rowid = ?", (int(row) + 1,)).fetchone()
        )

    def sample(self, count: int = 500) -> list[Row]:
        """Rows from all over the corpus."""
        return [self[row] for row in range(0, len(self), max(1, len(self) // count))]


class PairStore(Store[Pair]):
    @classmethod
    def open(cls, sources: Sequence[Source], options: ReadOptions) -> Self:
        return cls(sources, options, Reader("sentence pair", Pair, read_pairs, _pair_keys))


def group_hash(group: str) -> int:
    return xxhash.xxh3_64_intdigest(group.encode()) if group else 0


def _pair_keys(pair: Pair) -> Keys:
    document = xxhash.xxh3_64_intdigest(pair.document.encode())
    label = UNLABELLED if pair.label is None else pair.label
    return sentence_hash(pair.src), sentence_hash(pair.tgt), group_hash(pair.group), document, label


def _identity(part: Path | AlignedFiles) -> list[str]:
    paths = [part.src, part.tgt] if isinstance(part, AlignedFiles) else [part]
    if not all(path.is_file() for path in paths):
        return [uuid.uuid4().hex]
    with reading(paths[0]):
        return [fingerprint_files(paths), *("".join(path.suffixes) for path in paths)]


def _fill(folder: Path, parts: Sequence[Part], options: ReadOptions, reader: Reader[Row]) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True, mode=0o700)
    dropped: Counter[str] = Counter()
    keys, content = array("Q"), xxhash.xxh3_128()

    def keyed() -> Iterator[Row]:
        for row in progress("Reading", None, "rows", iterable=reader.read(parts, options, dropped)):
            keys.extend(reader.keys(row))
            content.update(repr(tuple(row)).encode())
            yield row

    fields = [f'"{field}"' for field in reader.row_type._fields]
    with closing(sqlite3.connect(folder / "rows.sqlite")) as database, database:
        database.execute("PRAGMA journal_mode = OFF")
        database.execute(f"CREATE TABLE data ({', '.join(fields)})")
        database.executemany(f"INSERT INTO data VALUES ({', '.join('?' * len(fields))})", keyed())
    if not keys:
        reasons = f" ({describe_dropped(dropped)})" if dropped else ""
        raise JodiError(f"No {reader.noun} was found in {', '.join(map(str, parts))}{reasons}.")
    with (folder / "keys.bin").open("wb") as stream:
        keys.tofile(stream)
    write_json(folder / "summary.json", {"fingerprint": content.hexdigest(), "dropped": dropped})


def describe_dropped(dropped: dict[str, int]) -> str:
    return ", ".join(f"{reason}: {count:,}" for reason, count in dropped.items() if count) or "none"
