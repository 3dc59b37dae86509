"""`jodi train`: from a recipe to a finished run folder."""

import logging
import shutil
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from statistics import mean, stdev
from typing import Any

import numpy as np
import torch
from accelerate.utils import release_memory
from datasets import Dataset

from jodi.corpus.sources import is_hub_dataset
from jodi.corpus.store import UNLABELLED, PairStore, describe_dropped
from jodi.errors import JodiError
from jodi.files import write_json
from jodi.runtime.hardware import choose_device, choose_precision, describe
from jodi.runtime.processes import gathered, join_processes, on_first_process, rank, world_size
from jodi.tasks.pairs.classifier import PairClassifier
from jodi.tasks.pairs.tokenized import collator
from jodi.text.languages import Language
from jodi.training import folder as folders
from jodi.training.checkpoints import History
from jodi.training.data import TrainingData, check_readable, language_of, open_corpus
from jodi.training.loop import fit
from jodi.training.model import merged, starting_model
from jodi.training.recipe import Recipe, load_recipe, recipe_name
from jodi.training.results import measure_run, write_examples
from jodi.training.run import (
    CHECKPOINTS,
    EXAMPLE_FILES,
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
    store = open_corpus(settings)
    language = language_of(store, settings.language)
    start = find_start(settings)
    check_readable(store, start.tokenizer, settings.model, language)

    hub_datasets = [source for source in settings.data if is_hub_dataset(source)]
    job = _Job(recipe_name(recipe), settings, store, hub_datasets, language, start, device)
    folder = Path(settings.output_dir).expanduser()
    inputs = [Path(name) for name in (start.model, *settings.data) if Path(name).exists()]
    first = TrainingData.of(store, settings, language, 0 if settings.folds else None)
    with folders.locked(folder):
        if not on_first_process(lambda: folders.claim(folder, job.identity, inputs, settings.overwrite)):
            logger.info("%s is already finished. To train it again, give --overwrite.", folder)
        elif settings.folds:
            job.cross_validate(folder, settings.folds)
        else:
            job.train_one(folder, first)
        on_first_process(lambda: folders.tidy(folder))
    return folder


@dataclass
class _Job:
    name: str
    recipe: Recipe
    store: PairStore
    hub_datasets: list[str]
    language: Language | None
    start: Start
    device: torch.device

    @property
    def identity(self) -> dict[str, Any]:
        return {
            "data": self.store.fingerprint,
            "model": self.start.fingerprint,
            "language": self.language and self.language.code,
            **self.recipe.decisive_settings(),
        }

    def cross_validate(self, folder: Path, count: int) -> None:
        names = [f"fold-{number}" for number in range(1, count + 1)]
        splits = [TrainingData.of(self.store, self.recipe, self.language, index) for index in range(count)]
        for name, data in zip(names, splits, strict=True):
            if not gathered((folder / name / RUN_FILE).exists())[0]:
                logger.info("Fold %s of %d", name.removeprefix("fold-"), count)
                self.train_one(folder / name, data)
            if rank() == 0:
                folders.tidy(folder / name)
        accuracies = [read_record(folder / name / RUN_FILE)["results"]["test"]["accuracy"] for name in names]
        record = {"format": RUN_FORMAT, "identity": self.identity, "folds": names}
        on_first_process(lambda: write_json(folder / FOLDS_FILE, record))
        logger.info("Accuracy over %d folds: %.4f ± %.4f", count, mean(accuracies), stdev(accuracies))

    def train_one(self, folder: Path, data: TrainingData) -> None:
        recipe, tokenizer = self.recipe, self.start.tokenizer
        examples = {part: data.tokenized(part, tokenizer) for part in ("train", "validation")}
        truncated = sum(int(part.data["truncated"].to_numpy().sum()) for part in examples.values())
        rows = {part: len(numbers) for part, numbers in data.split.rows.items()}
        logger.info(
            "Pairs: %s. Dropped: %s. Examples cut to %d tokens a side: %d.",
            ", ".join(f"{count:,} {part}" for part, count in rows.items()),
            describe_dropped(data.dropped),
            recipe.max_tokens,
            truncated,
        )
        precision = choose_precision(self.device, recipe.precision)
        if precision == "fp16" and self.device.type != "cuda":
            raise JodiError("fp16 training needs an NVIDIA GPU. Leave --precision at auto.")
        hardware = {"device": describe(self.device), "processes": world_size(), "precision": precision}
        logger.info("Training on %(device)s in %(precision)s; processes: %(processes)d.", hardware)

        model, history = self._fitted(examples, folder / CHECKPOINTS, precision)
        trained = sum(weight.numel() for weight in model.parameters() if weight.requires_grad)
        classifier = PairClassifier(merged(model), tokenizer, recipe.precision)
        threshold, results = measure_run(classifier, data)
        record = {
            "format": RUN_FORMAT,
            "task": "pairs",
            "recipe_name": self.name,
            "recipe": recipe.model_dump(),
            "identity": self.identity,
            "base_model": {"hub_id": self.start.hub_id, "licence": self.start.licence},
            "data": {
                "fingerprint": self.store.fingerprint,
                "language": self.language and self.language.code,
                "hub_datasets": self.hub_datasets,
                "labelled": bool((self.store.keys["label"] != UNLABELLED).any()),
                "rows_read": len(self.store) + self.store.dropped.total(),
                "rows": rows,
                "dropped": dict(data.dropped),
                "training_examples": len(examples["train"]),
                "truncated_examples": truncated,
                "seen_all": self.start.seen_all,
            },
            "threshold": threshold,
            "results": results,
            "parameters": {"total": classifier.model.num_parameters(), "trained": trained},
            "hardware": hardware,
            "training_seconds": history[-1]["seconds"],
            "versions": {library: version(library) for library in _LIBRARIES},
            "history": history,
        }
        on_first_process(lambda: self._save(folder, classifier, data, record))
        logger.info(
            "Held-out accuracy %(accuracy).4f and F1 %(f1).4f on %(examples)d examples.", results["test"]
        )

    def _fitted(self, examples: dict[str, Dataset], folder: Path, precision: str) -> tuple[Any, History]:
        """When a GPU's memory runs out, goes on from the last checkpoint with each batch in more pieces."""
        recipe, collate = self.recipe, collator(self.start.tokenizer)
        while True:
            model = starting_model(self.start.model, recipe)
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
        self, folder: Path, classifier: PairClassifier, data: TrainingData, record: dict[str, Any]
    ) -> None:
        shutil.rmtree(folder / MODEL_FOLDER, ignore_errors=True)
        classifier.model.config.jodi = {
            "format": MODEL_FORMAT,
            "task": record["task"],
            "threshold": record["threshold"],
            "language": record["data"]["language"],
            "base_model": self.start.hub_id,
        }
        classifier.model.save_pretrained(folder / MODEL_FOLDER, save_original_format=False)
        classifier.tokenizer.save_pretrained(folder / MODEL_FOLDER)
        np.save(folder / SEEN_FILE, np.union1d(data.seen(), self.start.seen))
        for part, name in EXAMPLE_FILES.items():
            write_examples(data.maker(part), folder / name)
        # Last, because its presence is what makes the run finished.
        write_json(folder / RUN_FILE, record)
