"""`jodi train`: from a recipe to a finished run folder."""

import logging
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from statistics import mean, stdev
from typing import Any

import numpy as np
import torch
from accelerate.utils import release_memory
from datasets import Dataset

from jodi.corpus.items import open_items
from jodi.corpus.sources import is_hub_dataset
from jodi.corpus.store import UNLABELLED, PairStore, describe_dropped
from jodi.errors import JodiError
from jodi.files import write_json
from jodi.runtime.hardware import choose_device, choose_precision, describe, without_overflow
from jodi.runtime.pretrained import load_config
from jodi.runtime.processes import gathered, join_processes, on_first_process, rank, world_size
from jodi.tasks.examples import collator
from jodi.tasks.task import Head, task_class
from jodi.training import folder as folders
from jodi.training.checkpoints import History
from jodi.training.data import TrainingData, sources_of
from jodi.training.item_data import ItemData
from jodi.training.loop import fit
from jodi.training.model import merged, starting_model
from jodi.training.pair_data import PairData
from jodi.training.recipe import Recipe, load_recipe, recipe_name
from jodi.training.run import (
    CHECKPOINTS,
    FOLDS_FILE,
    MODEL_FOLDER,
    MODEL_FORMAT,
    RUN_FILE,
    RUN_FORMAT,
    SEEN_FILE,
    read_record,
)
from jodi.training.start import Start, find_start

logger = logging.getLogger(__name__)

_LIBRARIES = ("jodi", "torch", "transformers", "datasets", "accelerate", "peft", "evaluate", "scikit-learn")


def train(recipe: str | Path, **overrides: Any) -> Path:
    """Train or resume a recipe, with any of its keys overridden, and return the run folder."""
    settings = load_recipe(recipe, **overrides)
    device = choose_device(settings.use_cpu)
    join_processes(device)
    # The data comes first, so that a gated dataset fails before a model is downloaded.
    splits = _splits(settings)
    start = find_start(settings, splits[0].sides)
    for data in splits:
        data.prepare_tokenizer(start.tokenizer)

    hub_datasets = [source for source in settings.data if is_hub_dataset(source)]
    job = _Job(recipe_name(recipe), settings, splits, hub_datasets, start, device)
    folder = Path(settings.output_dir).expanduser()
    inputs = [Path(name) for name in (start.model, *settings.data) if Path(name).exists()]
    with folders.locked(folder):
        if not on_first_process(lambda: folders.claim(folder, job.identity, inputs, settings.overwrite)):
            logger.info("%s is already finished. To train it again, give --overwrite.", folder)
        elif settings.folds:
            job.cross_validate(folder)
        else:
            job.train_one(folder, splits[0])
        on_first_process(lambda: folders.tidy(folder))
    return folder


def _splits(recipe: Recipe) -> Sequence[TrainingData[Any]]:
    """One, or one for each fold."""
    sources, folds = sources_of(recipe), range(recipe.folds) if recipe.folds else [None]
    if recipe.task == "pairs":
        pairs = PairStore.open(sources, recipe.read_options)
        return [PairData(pairs, recipe, fold) for fold in folds]
    items = open_items(sources, recipe.read_options, task_class(recipe.task).reader)
    return [ItemData(items, recipe, fold) for fold in folds]


@dataclass
class _Job:
    name: str
    recipe: Recipe
    splits: Sequence[TrainingData[Any]]
    hub_datasets: list[str]
    start: Start
    device: torch.device

    @property
    def identity(self) -> dict[str, Any]:
        data = self.splits[0]
        return {
            "data": data.store.fingerprint,
            "model": self.start.fingerprint,
            "language": data.language and data.language.code,
            **self.recipe.model_dump(include={"source_language", "target_language"}),
            **self.recipe.decisive_settings(),
        }

    def cross_validate(self, folder: Path) -> None:
        count, metric = len(self.splits), self.splits[0].headline
        names = [f"fold-{number}" for number in range(1, count + 1)]
        for name, data in zip(names, self.splits, strict=True):
            if not gathered((folder / name / RUN_FILE).exists())[0]:
                logger.info("Fold %s of %d", name.removeprefix("fold-"), count)
                self.train_one(folder / name, data)
            if rank() == 0:
                folders.tidy(folder / name)
        figures = [read_record(folder / name / RUN_FILE)["results"]["test"][metric] for name in names]
        record = {"format": RUN_FORMAT, "identity": self.identity, "folds": names}
        on_first_process(lambda: write_json(folder / FOLDS_FILE, record))
        logger.info("Held-out %s over %d folds: %.4f ± %.4f", metric, count, mean(figures), stdev(figures))

    def train_one(self, folder: Path, data: TrainingData[Any]) -> None:
        recipe, tokenizer = self.recipe, self.start.tokenizer
        examples = {part: data.tokenized(part, tokenizer) for part in ("train", "validation")}
        truncated = sum(int(part.data["truncated"].to_numpy().sum()) for part in examples.values())
        rows = {part: len(numbers) for part, numbers in data.split.rows.items()}
        logger.info(
            "Rows: %s. Dropped: %s. Examples cut to %d tokens a side: %d.",
            ", ".join(f"{count:,} {part}" for part, count in rows.items()),
            describe_dropped(data.dropped),
            recipe.max_tokens,
            truncated,
        )
        precision = choose_precision(self.device, recipe.precision)
        precision = without_overflow(precision, self.device, load_config(self.start.model))
        if precision == "fp16" and self.device.type != "cuda":
            raise JodiError("fp16 training needs an NVIDIA GPU. Leave --precision at auto.")
        hardware = {"device": describe(self.device), "processes": world_size(), "precision": precision}
        logger.info("Training on %(device)s in %(precision)s; processes: %(processes)d.", hardware)

        model, history = self._fitted(data.head, examples, folder / CHECKPOINTS, precision)
        trained = sum(weight.numel() for weight in model.parameters() if weight.requires_grad)
        model = merged(model)
        about, results = data.measure(model, tokenizer)
        record = {
            "format": RUN_FORMAT,
            "task": recipe.task,
            "recipe_name": self.name,
            "recipe": recipe.model_dump(),
            "identity": self.identity,
            "base_model": {"hub_id": self.start.hub_id, "licence": self.start.licence},
            "data": {
                "fingerprint": data.store.fingerprint,
                "language": data.language and data.language.code,
                "hub_datasets": self.hub_datasets,
                "labelled": bool((data.store.keys["label"] != UNLABELLED).any()),
                "rows_read": len(data.store) + data.store.dropped.total(),
                "rows": rows,
                "dropped": dict(data.dropped),
                "training_examples": len(examples["train"]),
                "truncated_examples": truncated,
                "seen_all": self.start.seen_all,
            },
            "earlier_stages": self.start.stages,
            "labels": list(data.head.labels),
            **about,
            "results": results,
            "parameters": {"total": model.num_parameters(), "trained": trained},
            "hardware": hardware,
            "training_seconds": history[-1]["seconds"],
            "versions": {library: version(library) for library in _LIBRARIES},
            "history": history,
        }
        on_first_process(lambda: self._save(folder, model, about, data, record))
        logger.info("%s", data.describe(results))

    def _fitted(
        self, head: Head, examples: dict[str, Dataset], folder: Path, precision: str
    ) -> tuple[Any, History]:
        """When a GPU's memory runs out, goes on from the last checkpoint with each batch in more pieces."""
        recipe, collate = self.recipe, collator(self.start.tokenizer)
        while True:
            model = starting_model(self.start.model, recipe, head)
            try:
                return model, fit(model, examples, collate, recipe, folder, self.device, precision)
            except torch.OutOfMemoryError:
                pieces = 2 * recipe.gradient_accumulation_steps
            if world_size() > 1 or pieces > recipe.batch_size:
                raise JodiError(
                    f"The GPU ran out of memory. Repeat the command with --gradient-accumulation-steps {pieces}, "
                    "which resumes with the same batches in smaller pieces. --lora in a new run needs less too."
                )
            logger.info("Out of memory: going on with each batch in %d pieces.", pieces)
            recipe = recipe.model_copy(update={"gradient_accumulation_steps": pieces})
            del model
            release_memory()

    def _save(
        self, folder: Path, model: Any, about: dict[str, Any], data: TrainingData[Any], record: dict[str, Any]
    ) -> None:
        shutil.rmtree(folder / MODEL_FOLDER, ignore_errors=True)
        model.config.jodi = {
            "format": MODEL_FORMAT,
            "task": record["task"],
            **about,
            "language": record["data"]["language"],
            "base_model": self.start.hub_id,
        }
        model.save_pretrained(folder / MODEL_FOLDER, save_original_format=False)
        self.start.tokenizer.save_pretrained(folder / MODEL_FOLDER)
        np.save(folder / SEEN_FILE, np.union1d(data.seen(), self.start.seen))
        data.write_files(folder)
        # Last, because its presence is what makes the run finished.
        write_json(folder / RUN_FILE, record)
