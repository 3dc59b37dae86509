"""A corpus for tagging, classification or translation, as examples."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow
from datasets import Dataset
from pyarrow import parquet

from jodi.corpus.items import Item
from jodi.corpus.splits import Rows, sample_rows
from jodi.corpus.store import Store
from jodi.errors import JodiError
from jodi.languages import language_named
from jodi.tasks.answering import answers_of, respelled
from jodi.tasks.blend import Blend
from jodi.tasks.examples import cached_examples, plain_backend
from jodi.tasks.labelling import Labeller, LabellingTask
from jodi.tasks.linear import LINEAR
from jodi.tasks.task import Answerer, Columns, figure_layout, task_class
from jodi.training.data import TrainingData
from jodi.training.recipe import Recipe
from jodi.training.run import BASELINE_FILE, EXAMPLE_FILES, MODEL_FOLDER

logger = logging.getLogger(__name__)

# A large corpus's held-out part would take a translator hours, and add no digit to its figures.
MOST_MEASURED = 5000
_BASELINE_WORDS = 200_000
_SCHEMA = pyarrow.schema(dict.fromkeys(Item._fields, "string"))


class ItemData(TrainingData[Item]):
    blend: Blend | None = None

    def __init__(self, store: Store[Item], recipe: Recipe, fold: int | None) -> None:
        super().__init__(store, recipe, fold)
        # In seeded order, so that the first few stand for the whole.
        rows = np.random.default_rng(0).permutation(np.concatenate(list(self.split.rows.values())))
        self.task = task_class(recipe.task).for_items(self._items(rows), recipe.read_options)
        self.head, self.headline = self.task.head, self.task.headline
        self.sides = 2 if self.task.about.get("text_pairs") else 1
        self.language = language_named(recipe.language or "")

    def prepare_tokenizer(self, tokenizer: Any) -> None:
        logger.info("%s", self.task)
        self.task.prepare_tokenizer(tokenizer, self.recipe.model, self._sample("train", 1000))

    def tokenized(self, part: str, tokenizer: Any) -> Dataset:
        rows, seed = self.split.rows[part], self.recipe.split_seed
        copies = self.recipe.spelling_variants if part == "train" else 0

        def encode(positions: list[int]) -> Columns:
            items = list(self._items(rows[positions]))
            variants = [respelled(item, f"{seed} {copy}") for copy in range(copies) for item in items]
            return self.task.encode(items + variants, tokenizer)

        settings = [
            plain_backend(tokenizer).to_str(),
            tokenizer.model_max_length,
            self.task.about,
            copies,
            seed,
        ]
        examples = cached_examples(len(rows), encode, [*self.identity_of(part), self.recipe.task, settings])
        if not len(examples):
            raise JodiError(f"Every {part} pair is longer than --max-tokens, or has no word in its target.")
        if too_long := max(0, len(rows) * (1 + copies) - len(examples)):
            self.split.dropped[
                f"{part} examples over {self.recipe.max_tokens} tokens or with no word in the target"
            ] = too_long
        return examples

    def measure(self, model: Any, tokenizer: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        task = self.task
        if self.recipe.task == "translation":
            _set_generation(model, tokenizer, self.recipe)
        predictor = task.predictor(model, tokenizer, task.about, self.recipe.precision)
        items = self._sample("test", MOST_MEASURED)
        about = {key: value for key, value in task.about.items() if key != "labels"}
        tally = task.tally(items, answers_of(predictor.answers, items, "Testing on the held-out split"))
        results = {}
        if self.recipe.blend_linear and isinstance(task, LabellingTask) and isinstance(predictor, Labeller):
            logger.info("Blending with a linear model.")
            self.blend = predictor.blend = task.blend_for(predictor, *self._linear_items())
        if self.blend:
            about["blend"], results["encoder_alone"] = self.blend.about, tally.figures()
            tally = task.tally(items, answers_of(predictor.answers, items, "Testing the blend"))
        baseline, answerer = self._strongest_baseline()
        return about, results | {
            "test": tally.figures() | {"examples": len(items)},
            "baseline": {"name": baseline} | task.tally(items, answerer(items)).figures(),
            "notes": tally.notes,
        }

    def describe(self, results: dict[str, Any]) -> str:
        own, baseline, layout = results["test"], results["baseline"], figure_layout(self.headline)
        alone = f"; encoder alone: {results['encoder_alone'][self.headline]:{layout}}" if self.blend else ""
        return (
            f"{self.task.metric_names[self.headline]} on {own['examples']:,} held-out rows: "
            f"{own[self.headline]:{layout}} ({baseline['name']}: {baseline[self.headline]:{layout}}{alone})."
        )

    def write_files(self, folder: Path) -> None:
        for part, name in EXAMPLE_FILES.items():
            _write(self._sample(part, MOST_MEASURED), folder / name)
        if self.task.baseline_learns:
            _write(self._baseline_items(), folder / BASELINE_FILE)
        if self.blend:
            self.blend.save(folder / MODEL_FOLDER)

    def _items(self, rows: Rows) -> Iterator[Item]:
        return (self.store[row] for row in rows)

    def _sample(self, part: str, count: int) -> list[Item]:
        return list(
            self._items(sample_rows(self.store.keys, self.split.rows[part], count, self.recipe.split_seed))
        )

    def _strongest_baseline(self) -> tuple[str, Answerer]:
        if self.blend and isinstance(self.task, LabellingTask):
            # A blend's SVM has learned from the baseline's very rows.
            return LINEAR, self.task.answerer_of(self.blend.linear)
        return self.task.baselines(self._baseline_items()).popitem()

    def _baseline_items(self) -> list[Item]:
        if not self.task.baseline_learns:
            return []
        training, validation = self._linear_items()
        # The baseline gets every row that a blend learns from.
        return training + validation if self.recipe.blend_linear else training

    def _linear_items(self) -> tuple[list[Item], list[Item]]:
        """As many training and validation rows as a linear model is given."""
        words = np.mean(
            [len(f"{item.text} {item.text_pair}".split()) for item in self._sample("train", 1000)]
        )
        rows = max(4, int(_BASELINE_WORDS / max(1.0, float(words))))
        return self._sample("train", rows), self._sample("validation", min(rows // 4, MOST_MEASURED))


def read_items(path: Path) -> list[Item]:
    """What `write_files` wrote."""
    return [Item(**row) for row in parquet.read_table(path).to_pylist()]


def _write(items: Sequence[Item], path: Path) -> None:
    parquet.write_table(pyarrow.Table.from_pylist([item._asdict() for item in items], _SCHEMA), path)


def _set_generation(model: Any, tokenizer: Any, recipe: Recipe) -> None:
    """Saved with the model, so that plain `generate` translates as Jodi does."""
    settings = model.generation_config
    settings.num_beams, settings.max_length = recipe.generation_num_beams, tokenizer.model_max_length
    settings.early_stopping = settings.num_beams > 1
    settings._from_model_config = False
    if language := getattr(tokenizer, "tgt_lang", None):
        settings.forced_bos_token_id = tokenizer.convert_tokens_to_ids(language)
    # T5's prompts for the tasks that it was pretrained on no longer apply.
    vars(model.config).pop("task_specific_params", None)
