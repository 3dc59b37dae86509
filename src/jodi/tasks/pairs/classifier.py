"""A cross-encoder that gives the probability that a pair is a translation."""

from collections.abc import Sequence
from typing import Any

from scipy.special import expit

from jodi.runtime.hardware import inference_precision
from jodi.tasks.classifier import SequenceClassifier
from jodi.text.scripts import dominant_script

LABELS = {0: "mismatch", 1: "translation"}


class PairClassifier(SequenceClassifier):
    def predict(self, examples: Sequence[Sequence[Any]]) -> list[float]:
        """Each example starts with its two sentences, in either order."""
        scores = self.scores(examples)
        return expit((scores[:, 1] - scores[:, 0]).astype(float)).tolist()

    def texts_of(self, example: Sequence[Any]) -> tuple[str, str]:
        first, second = example[:2]
        # The model learned with English first.
        is_reversed = dominant_script(first) not in ("Latin", None) and dominant_script(second) == "Latin"
        return (second, first) if is_reversed else (first, second)

    def choose_precision(self, wanted: str) -> str:
        return inference_precision(self.model.device, wanted)
