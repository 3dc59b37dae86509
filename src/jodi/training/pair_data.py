"""A corpus of sentence pairs, as true and false examples."""

from pathlib import Path
from typing import Any

import numpy as np
from datasets import Dataset

from jodi.corpus.pairs import Pair
from jodi.corpus.store import PairStore
from jodi.errors import JodiError
from jodi.tasks.pairs.classifier import LABELS, PairClassifier
from jodi.tasks.pairs.kinds import SHUFFLED_ONLY, SWAP_KINDS
from jodi.tasks.pairs.negatives import ExampleMaker
from jodi.tasks.pairs.tokenized import tokenized_examples
from jodi.tasks.task import Head
from jodi.tasks.tokenizer_check import check_tokenizer
from jodi.training.data import TrainingData, language_of
from jodi.training.pair_results import measure_run, write_examples
from jodi.training.recipe import Recipe
from jodi.training.run import EXAMPLE_FILES


class PairData(TrainingData[Pair]):
    head, sides = Head("SEQ_CLS", list(LABELS.values())), 2
    store: PairStore

    def __init__(self, store: PairStore, recipe: Recipe, fold: int | None) -> None:
        self.language = language_of(store, recipe.language)
        if self.language is None and recipe.negatives.keys() - SWAP_KINDS:
            raise JodiError("Cannot tell the data's language, which these negatives need. Give --language.")
        super().__init__(store, recipe, fold)
        labels = set(np.unique(store.keys["label"][self.split.rows["train"]]).tolist())
        if labels in ({0}, {1}):
            raise JodiError(
                f"Every training row has the label {labels.pop()}, so there is nothing to learn. Add rows of the "
                "other label, or remove the `label` column and Jodi will make false pairs itself."
            )

    def prepare_tokenizer(self, tokenizer: Any) -> None:
        sample, model = self.store.sample(), self.recipe.model
        language = self.language.name if self.language else "target"
        check_tokenizer(tokenizer, model, [pair.tgt for pair in sample], language)
        check_tokenizer(tokenizer, model, [pair.src for pair in sample], "English")

    def maker(self, part: str) -> ExampleMaker:
        """Held-out pairs are always set against shuffled ones, so that every recipe sits the same test."""
        mix = SHUFFLED_ONLY if part == "test" else self.recipe.negatives
        return ExampleMaker(self.store, self.split.rows[part], self.recipe.split_seed, self.language, mix)

    def tokenized(self, part: str, tokenizer: Any) -> Dataset:
        maker = self.maker(part)
        identity = [*self.identity_of(part), maker.seed, maker.mix, maker.language and maker.language.code]
        return tokenized_examples(maker, identity, tokenizer, self.recipe.max_tokens)

    def measure(self, model: Any, tokenizer: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        classifier = PairClassifier(model, tokenizer, self.recipe.precision)
        threshold, results = measure_run(classifier, self.maker("validation"), self.maker("test"))
        return {"threshold": threshold}, results

    def describe(self, results: dict[str, Any]) -> str:
        return "Held-out accuracy {accuracy:.4f} and F1 {f1:.4f} on {examples} examples.".format(
            **results["test"]
        )

    def write_files(self, folder: Path) -> None:
        for part, name in EXAMPLE_FILES.items():
            write_examples(self.maker(part), folder / name)
