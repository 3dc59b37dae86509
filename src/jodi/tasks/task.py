"""What the training loop, the report and the publisher need to know of tagging, classification or translation."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, ClassVar, Self

import numpy as np
import transformers
from numpy.typing import NDArray
from scipy.sparse import csr_array

from jodi.corpus.columns import ReadOptions
from jodi.corpus.items import Item
from jodi.corpus.store import Reader

Answerer = Callable[[Sequence[Item]], list[str]]
Figures = dict[str, float]
Columns = dict[str, list[Any]]
_AUTO_CLASSES = {
    "SEQ_CLS": "AutoModelForSequenceClassification",
    "TOKEN_CLS": "AutoModelForTokenClassification",
    "SEQ_2_SEQ_LM": "AutoModelForSeq2SeqLM",
}


@dataclass(frozen=True)
class Head:
    """What goes on top of a pretrained model. `kind` is peft's name for it."""

    kind: str
    labels: Sequence[str] = ()

    @property
    def auto_class(self) -> Any:
        return getattr(transformers, _AUTO_CLASSES[self.kind])


@dataclass(frozen=True)
class Tally:
    """Counts for each item that add up, so that a resample of the items needs no new scoring."""

    counts: csr_array
    figures_of: Callable[[NDArray[np.float64]], Figures]
    notes: list[str] = field(default_factory=list)

    def figures(self, weights: NDArray[Any] | None = None) -> Figures:
        """`weights` says how often each item counts."""
        weights = np.ones(self.counts.shape[0]) if weights is None else weights
        return self.figures_of(self.counts.T @ weights.astype(float))


@dataclass
class Predictor(ABC):
    """A trained model with its tokenizer. `about` is the `jodi` entry of its config."""

    model: Any
    tokenizer: Any
    about: dict[str, Any]
    precision: str = "auto"

    @abstractmethod
    def answers(self, items: Sequence[Item]) -> list[str]: ...

    def with_files_of(self, model: str) -> Self:
        """With whatever a saved model holds that transformers does not load."""
        return self


class Task(ABC):
    """`about` is what a model's config records of its task, such as its labels or its languages."""

    name: ClassVar[str]
    title: ClassVar[str]
    reader: ClassVar[Reader[Item]]
    predictor: ClassVar[type[Predictor]]
    head_kind: ClassVar[str]
    # In the order of the report's columns.
    metric_names: ClassVar[dict[str, str]]
    # Whether `baselines` needs training items.
    baseline_learns: ClassVar[bool] = True

    def __init__(self, about: dict[str, Any]) -> None:
        self.about = about

    @classmethod
    @abstractmethod
    def for_items(cls, items: Iterable[Item], options: ReadOptions) -> Self: ...

    def __str__(self) -> str:
        labels = self.head.labels
        listing = ", ".join(label[:30] for label in labels[:20]) + ", …" * (len(labels) > 20)
        title = self.title + " of pairs" * self.about.get("text_pairs", False)
        return f"{title}, with {len(labels):,} labels: {listing}"

    @property
    def headline(self) -> str:
        """The metric that ranks runs."""
        return next(iter(self.metric_names))

    @property
    def head(self) -> Head:
        return Head(self.head_kind, self.about.get("labels", ()))

    def labels_in(self, answer: str) -> list[str]:
        return [answer]

    @abstractmethod
    def prepare_tokenizer(self, tokenizer: Any, model: str, sample: Sequence[Item]) -> None:
        """Set it up for the data, or refuse it."""

    @abstractmethod
    def encode(self, items: Sequence[Item], tokenizer: Any) -> Columns:
        """Examples as the columns `input_ids`, `labels`, `truncated` and any further model inputs."""

    @abstractmethod
    def tally(self, items: Sequence[Item], answers: Sequence[str]) -> Tally: ...

    @abstractmethod
    def baselines(self, training: Sequence[Item]) -> dict[str, Answerer]:
        """The strongest comes last. With no training items, only those that need none."""


def figure_layout(metric: str) -> str:
    """BLEU and chrF run to 100, and the others to 1."""
    return ".1f" if metric.startswith(("bleu", "chrf")) else ".4f"


def task_class(name: str) -> type[Task]:
    """Imported on demand, as each brings libraries of its own."""
    return getattr(import_module(f"jodi.tasks.{name}.task"), name.title())
