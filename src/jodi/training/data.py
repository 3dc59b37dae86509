"""A recipe's corpus, read and split, and what each task must be able to do with it."""

from abc import ABC, abstractmethod
from collections import Counter
from pathlib import Path
from typing import Any, Generic

import numpy as np
import xxhash
from datasets import Dataset
from numpy.typing import NDArray

from jodi.corpus.sources import Source, with_aligned
from jodi.corpus.splits import split_corpus
from jodi.corpus.store import PairStore, Row, Store
from jodi.errors import JodiError
from jodi.languages import Language, find_language
from jodi.tasks.task import Head
from jodi.text.identify import detect_language
from jodi.training.recipe import Recipe


def sources_of(recipe: Recipe) -> list[Source]:
    sources = with_aligned(list(recipe.data), recipe.src_file, recipe.tgt_file)
    if not sources and recipe.data_origin:
        raise JodiError(
            f"The Hub has no copy of this recipe's data. {recipe.data_origin} Then give it as --data FILE."
        )
    if not sources:
        raise JodiError("The recipe names no data. Give --data SOURCE, or --src-file and --tgt-file.")
    return sources


def language_of(store: PairStore, given: str | None) -> Language | None:
    return (
        find_language(given)
        if given
        else detect_language([pair.tgt for pair in store.sample() if pair.label != 0])
    )


class TrainingData(ABC, Generic[Row]):
    """`fold` is the one to hold out. `sides` is the number of texts that the model reads at once."""

    head: Head
    sides: int
    language: Language | None
    # The metric that sums a run up.
    headline = "accuracy"

    def __init__(self, store: Store[Row], recipe: Recipe, fold: int | None) -> None:
        self.store, self.recipe = store, recipe
        self.split = split_corpus(
            store.keys,
            seed=recipe.split_seed,
            test_size=recipe.test_size,
            validation_size=recipe.validation_size,
            max_rows=recipe.max_rows,
            fold=None if fold is None or recipe.folds is None else (fold, recipe.folds),
        )

    @property
    def dropped(self) -> Counter[str]:
        return self.store.dropped + self.split.dropped

    def seen(self) -> NDArray[np.uint64]:
        keys = self.store.keys[np.concatenate([self.split.rows["train"], self.split.rows["validation"]])]
        return np.union1d(keys["src"], keys["tgt"])

    def identity_of(self, part: str) -> list[str]:
        return [self.store.fingerprint, xxhash.xxh3_128_hexdigest(self.split.rows[part].tobytes())]

    @abstractmethod
    def prepare_tokenizer(self, tokenizer: Any) -> None:
        """Set it up for the data, or refuse it."""

    @abstractmethod
    def tokenized(self, part: str, tokenizer: Any) -> Dataset: ...

    @abstractmethod
    def measure(self, model: Any, tokenizer: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """What the model's config should record, and the results."""

    @abstractmethod
    def describe(self, results: dict[str, Any]) -> str: ...

    @abstractmethod
    def write_files(self, folder: Path) -> None: ...
