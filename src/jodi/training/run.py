"""Finished runs and published models, as `evaluate`, `predict`, `score` and `publish` see them."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jodi.errors import JodiError, suggestion
from jodi.languages import Language, language_named
from jodi.runtime.hardware import choose_device
from jodi.runtime.pretrained import load_config, load_pretrained, load_tokenizer, model_fingerprint
from jodi.tasks.pairs.classifier import LABELS, PairClassifier
from jodi.tasks.task import Task, task_class

RUN_FORMAT = 1
MODEL_FORMAT = 1
RUNS = Path("runs")
RUN_FILE = "run.json"
FOLDS_FILE = "folds.json"
PENDING_FILE = "unfinished.json"
SEEN_FILE = "seen.npy"
MODEL_FOLDER = "model"
CHECKPOINTS = "checkpoints"
EXAMPLE_FILES = {"validation": "validation.parquet", "test": "test.parquet"}
BASELINE_FILE = "baseline.parquet"


@dataclass
class Run:
    """`folder` and `record` are None for a model that came without its run folder, as from the Hub."""

    name: str
    model: str
    folder: Path | None = None
    record: dict[str, Any] | None = None

    @cached_property
    def about(self) -> dict[str, Any]:
        """What Jodi wrote into the model's config.json."""
        about = getattr(load_config(self.model), "jodi", {})
        _check_format(about.get("format", MODEL_FORMAT), MODEL_FORMAT, self.name)
        return about

    @cached_property
    def task(self) -> str:
        """A model that Jodi did not train has the task of its architecture."""
        if "task" in self.about:
            return self.about["task"]
        config = load_config(self.model)
        architecture = "".join(config.architectures or [])
        if (
            "ForSequenceClassification" in architecture
            and config.id2label != LABELS
            and config.num_labels > 1
        ):
            return "classification"
        if "ForTokenClassification" in architecture:
            return "tagging"
        return "translation" if config.is_encoder_decoder and config.id2label != LABELS else "pairs"

    @cached_property
    def classifier(self) -> PairClassifier:
        if self.about.get("task", "pairs") != "pairs":
            raise JodiError(
                f"{self.name} is a {self.task} model, not a pair model. Use it with jodi predict."
            )
        return PairClassifier.load(self.model)

    @cached_property
    def own_task(self) -> Task:
        """For every task but pairs."""
        labels = [label for _, label in sorted(load_config(self.model).id2label.items())]
        return task_class(self.task)(self.about | ({} if self.task == "translation" else {"labels": labels}))

    @cached_property
    def predictor(self) -> Any:
        """A Tagger, a TextClassifier or a Translator."""
        model = load_pretrained(self.own_task.head.auto_class, self.model).to(choose_device()).eval()
        predictor = self.own_task.predictor(model, load_tokenizer(self.model), self.about)
        return predictor.with_files_of(self.model)

    @property
    def threshold(self) -> float:
        return self.about.get("threshold", 0.5)

    @property
    def language(self) -> Language | None:
        return language_named(self.about.get("language") or "")

    @property
    def languages(self) -> dict[str, Any]:
        """A translator's two, as reading options."""
        return {key: self.about.get(key) for key in ("source_language", "target_language")}

    @property
    def fingerprint(self) -> str:
        return model_fingerprint(self.model)

    def seen(self) -> NDArray[np.uint64] | None:
        """Hashes of the sentences that shaped the model or its threshold, where they are known."""
        return np.load(self.file(SEEN_FILE)) if self.folder else None

    def file(self, name: str) -> Path:
        path = (self.folder or Path()) / name
        if self.folder is None or not path.exists():
            raise JodiError(f"The run {self.name} has lost its {name}. Restore the file, or train it again.")
        return path

    def unload(self) -> None:
        self.__dict__.pop("classifier", None)
        self.__dict__.pop("predictor", None)


def load_model(name: str | Path) -> Run:
    """A run folder, a model folder or a Hub model id."""
    path = Path(name).expanduser()
    if path.name == MODEL_FOLDER and (path.parent / RUN_FILE).is_file():
        path = path.parent
    if (path / RUN_FILE).is_file():
        return Run(path.resolve().name, str(path / MODEL_FOLDER), path, read_record(path / RUN_FILE))
    if (path / FOLDS_FILE).is_file():
        raise JodiError(f"{name} holds one model for each fold. Name one of them, such as {path / 'fold-1'}.")
    if (path / PENDING_FILE).is_file():
        raise JodiError(f"The run {name} is not finished. Repeat its train command to resume it.")
    if (path / "config.json").is_file():
        return Run(path.resolve().name, str(path))
    if path.exists() or len(path.parts) != 2 or path.parent.is_dir() or path.parent == RUNS:
        nearest = suggestion(str(RUNS / path.name), map(str, finished_runs()))
        raise JodiError(f"{name} is not a run folder, a model folder or a Hub model id (USER/NAME).{nearest}")
    return Run(str(name), str(name))


def load_members(name: str | Path) -> list[Run]:
    """The one model of a run, or each fold's."""
    folds = Path(name).expanduser() / FOLDS_FILE
    if not folds.is_file():
        return [load_model(name)]
    return [load_model(folds.parent / fold) for fold in read_record(folds)["folds"]]


def finished_runs() -> list[Path]:
    return sorted(record.parent for name in (RUN_FILE, FOLDS_FILE) for record in RUNS.glob(f"*/{name}"))


def read_record(path: Path) -> dict[str, Any]:
    try:
        record = json.loads(path.read_bytes())
        _check_format(record["format"], RUN_FORMAT, str(path))
    except (ValueError, KeyError, TypeError):
        raise JodiError(f"{path} is damaged, or was not written by Jodi.") from None
    return record


def _check_format(found: int, known: int, name: str) -> None:
    if found > known:
        raise JodiError(f"{name} has format {found}, and this Jodi reads up to {known}. Upgrade Jodi.")
