"""A recipe's corpus: read, split, checked against the tokenizer and turned into examples."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import xxhash
from datasets import Dataset
from numpy.typing import NDArray

from jodi.corpus.columns import ReadOptions
from jodi.corpus.sources import Source, with_aligned
from jodi.corpus.splits import Split, split_corpus
from jodi.corpus.store import PairStore
from jodi.errors import JodiError
from jodi.tasks.pairs.kinds import SHUFFLED_ONLY, SWAP_KINDS
from jodi.tasks.pairs.negatives import ExampleMaker
from jodi.tasks.pairs.tokenized import tokenized_examples
from jodi.tasks.tokenizer_check import check_tokenizer
from jodi.text.identify import detect_language
from jodi.text.languages import Language, find_language
from jodi.training.recipe import Recipe


def sources_of(recipe: Recipe) -> list[Source]:
    sources = with_aligned(list(recipe.data), recipe.src_file, recipe.tgt_file)
    if not sources:
        raise JodiError("The recipe names no data. Give --data SOURCE, or --src-file and --tgt-file.")
    return sources


def open_corpus(recipe: Recipe) -> PairStore:
    options = ReadOptions(recipe.language, recipe.src_column, recipe.tgt_column, recipe.skip_broken_rows)
    return PairStore.open(sources_of(recipe), options)


def language_of(store: PairStore, given: str | None) -> Language | None:
    return (
        find_language(given)
        if given
        else detect_language([pair.tgt for pair in store.sample() if pair.label != 0])
    )


def check_readable(store: PairStore, tokenizer: Any, model: str, language: Language | None) -> None:
    sample = store.sample()
    check_tokenizer(tokenizer, model, [pair.tgt for pair in sample], language.name if language else "target")
    check_tokenizer(tokenizer, model, [pair.src for pair in sample], "English")


@dataclass
class TrainingData:
    store: PairStore
    split: Split
    recipe: Recipe
    language: Language | None

    @classmethod
    def of(cls, store: PairStore, recipe: Recipe, language: Language | None, fold: int | None) -> Self:
        if language is None and recipe.negatives.keys() - SWAP_KINDS:
            raise JodiError("Cannot tell the data's language, which these negatives need. Give --language.")
        split = split_corpus(
            store.keys,
            seed=recipe.split_seed,
            test_size=recipe.test_size,
            validation_size=recipe.validation_size,
            max_rows=recipe.max_rows,
            fold=None if fold is None or recipe.folds is None else (fold, recipe.folds),
        )
        labels = set(np.unique(store.keys["label"][split.rows["train"]]).tolist())
        if labels in ({0}, {1}):
            raise JodiError(
                f"Every training row has the label {labels.pop()}, so there is nothing to learn. Add rows of the "
                "other label, or remove the `label` column and Jodi will make false pairs itself."
            )
        return cls(store, split, recipe, language)

    @property
    def dropped(self) -> Counter[str]:
        return self.store.dropped + self.split.dropped

    def maker(self, part: str) -> ExampleMaker:
        """Held-out pairs are always set against shuffled ones, so that every recipe sits the same test."""
        mix = SHUFFLED_ONLY if part == "test" else self.recipe.negatives
        return ExampleMaker(self.store, self.split.rows[part], self.recipe.split_seed, self.language, mix)

    def tokenized(self, part: str, tokenizer: Any) -> Dataset:
        rows = xxhash.xxh3_128_hexdigest(self.split.rows[part].tobytes())
        maker = self.maker(part)
        identity = [
            self.store.fingerprint,
            rows,
            maker.seed,
            maker.mix,
            maker.language and maker.language.code,
        ]
        return tokenized_examples(maker, identity, tokenizer, self.recipe.max_tokens)

    def seen(self) -> NDArray[np.uint64]:
        keys = self.store.keys[np.concatenate([self.split.rows["train"], self.split.rows["validation"]])]
        return np.union1d(keys["src"], keys["tgt"])
