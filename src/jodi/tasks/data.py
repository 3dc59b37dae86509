"""A recipe's corpus in its three parts, and the examples that a run folder keeps of them."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np
import pyarrow
import xxhash
from pyarrow import parquet

from jodi.batched import batched
from jodi.corpus.splits import Hashes, Rows, sample_rows, split_corpus
from jodi.corpus.store import Store
from jodi.errors import JodiError
from jodi.tasks.recipe import Recipe

RowT = TypeVar("RowT", bound=tuple[Any, ...])
TEST_FILE, VALIDATION_FILE, BASELINE_FILE = "test.parquet", "validation.parquet", "baseline.parquet"
_ROW_GROUP = 2000


class SplitCorpus(Generic[RowT]):
    """`rows` has the row numbers of `train`, `validation` and `test`. `fold` is the one to hold out."""

    def __init__(self, store: Store[RowT], recipe: Recipe, fold: int | None = None) -> None:
        self.store, self.recipe = store, recipe
        split = split_corpus(
            store.keys,
            seed=recipe.split_seed,
            test_size=recipe.test_size,
            validation_size=recipe.validation_size,
            max_rows=recipe.max_rows,
            fold=None if fold is None or recipe.folds is None else (fold, recipe.folds),
        )
        self.rows, self.dropped = split.rows, store.dropped + split.dropped

    def at(self, rows: Rows) -> Iterator[RowT]:
        return (self.store[row] for row in rows)

    def shuffled(self) -> Iterator[RowT]:
        """The rows of all parts, in a seeded order in which the first few stand for the whole."""
        return self.at(np.random.default_rng(0).permutation(np.concatenate(list(self.rows.values()))))

    def sample(self, part: str, count: int) -> list[RowT]:
        return list(self.at(sample_rows(self.store.keys, self.rows[part], count, self.recipe.split_seed)))

    def seen(self) -> Hashes:
        """The sentences that shape the model or its threshold."""
        keys = self.store.keys[np.concatenate([self.rows["train"], self.rows["validation"]])]
        return np.union1d(keys["src"], keys["tgt"])

    def fingerprint(self, part: str) -> list[str]:
        return [self.store.fingerprint, xxhash.xxh3_128_hexdigest(self.rows[part].tobytes())]


def write_examples(examples: Iterable[Any], path: Path, fields: Sequence[str] | None = None) -> None:
    """Named tuples as Parquet, a few at a time. There must be at least one."""
    rows = ({name: getattr(example, name) for name in fields or example._fields} for example in examples)
    tables = map(pyarrow.Table.from_pylist, batched(rows, _ROW_GROUP))
    first = next(tables)
    with parquet.ParquetWriter(path, first.schema) as writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table)


def read_examples(path: Path, row_type: Any) -> list[Any]:
    try:
        rows = parquet.read_table(path).to_pylist()
    except pyarrow.ArrowInvalid:
        raise JodiError(f"{path} is damaged. Restore the file, or train the run again.") from None
    # Examples are hashed, and Parquet gives a tuple back as a list.
    return [
        row_type(**{name: tuple(cell) if isinstance(cell, list) else cell for name, cell in row.items()})
        for row in rows
    ]
