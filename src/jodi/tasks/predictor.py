"""A trained model, ready to answer, and the ways to ask it for many answers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

from jodi.batched import batched
from jodi.progress import progress
from jodi.runtime.hardware import float_precision
from jodi.runtime.pretrained import window_of
from jodi.runtime.processes import gathered, rank, world_size

Predict = Callable[[Sequence[Any]], list[Any]]
CHUNK = 1024


class Predictor(ABC):
    """`metadata` is its task's. `precision` is the one that it runs in, so never `auto`."""

    def __init__(self, model: Any, tokenizer: Any, metadata: dict[str, Any], precision: str = "auto") -> None:
        self.model, self.tokenizer, self.metadata = model, tokenizer, metadata
        self.precision = self.choose_precision(precision)

    @abstractmethod
    def predict(self, examples: Sequence[Any]) -> list[Any]:
        """One prediction for each example, in order, whatever its neighbours are."""

    def choose_precision(self, wanted: str) -> str:
        return float_precision(self.model.device, wanted)

    @property
    def max_length(self) -> int:
        return min(self.tokenizer.model_max_length, window_of(self.model.config))


def predict_together(predict: Predict, examples: Sequence[Any]) -> list[Any]:
    """Each process predicts a share, and gets all the predictions."""
    predictions: list[Any] = [None] * len(examples)
    for process, share in enumerate(gathered(predict(examples[rank() :: world_size()]))):
        predictions[process :: world_size()] = share
    return predictions


def predict_all(predict: Predict, examples: Sequence[Any], description: str) -> list[Any]:
    """As `predict_together`, but in chunks of like length, and with a progress bar."""
    by_length = sorted(range(len(examples)), key=lambda place: len(examples[place][0]))
    found: dict[int, Any] = {}
    with progress(description, len(examples), "examples", disable=rank() > 0) as bar:
        for chunk in batched(by_length, CHUNK):
            found |= zip(chunk, predict_together(predict, [examples[place] for place in chunk]), strict=True)
            bar.update(len(chunk))
    return [found[place] for place in range(len(examples))]
