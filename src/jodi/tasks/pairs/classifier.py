"""A cross-encoder that gives the probability that a pair is a translation."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from transformers import AutoModelForSequenceClassification

from jodi.errors import JodiError
from jodi.runtime.hardware import choose_device
from jodi.runtime.inference import FastModel
from jodi.runtime.pretrained import load_config, load_pretrained, load_tokenizer, window_of

LABELS = {0: "mismatch", 1: "translation"}
Scores = NDArray[np.float64]
_CHUNK = 2048
# Rounding could flip a label whose logits are this close, so such a pair is scored again in fp32.
_CLOSE_CALL = {"fp16": 0.1, "bf16": 0.25, "int8": 1.0}


@dataclass
class PairClassifier:
    model: Any
    tokenizer: Any
    precision: str = "auto"

    @classmethod
    def load(cls, name: str) -> Self:
        if load_config(name).id2label != LABELS:
            raise JodiError(
                f"{name} is not a pair model: its labels are not `mismatch` and `translation`. "
                f"Train one from it with: jodi train --recipe minilm --model {name} --data FILE"
            )
        model = load_pretrained(AutoModelForSequenceClassification, name)
        return cls(model.to(choose_device()).eval(), load_tokenizer(name))

    @property
    def max_length(self) -> int:
        return min(self.tokenizer.model_max_length, window_of(self.model.config))

    @cached_property
    def fast(self) -> FastModel:
        return FastModel(self.model, self.tokenizer.pad_token_id, self.precision, classifier=True)

    @cached_property
    def _exact(self) -> FastModel:
        return FastModel(self.model, self.tokenizer.pad_token_id, "fp32", classifier=True)

    def probabilities(self, pairs: Sequence[Sequence[Any]]) -> Scores:
        """For (English, Indic) pairs, tokenized and truncated as `transformers.pipeline` would."""
        margins = self._margins(pairs, self.fast)
        close = np.flatnonzero(np.abs(margins) < _CLOSE_CALL.get(self.fast.precision, 0))
        if len(close):
            margins[close] = self._margins([pairs[position] for position in close.tolist()], self._exact)
        return expit(margins)

    def _margins(self, pairs: Sequence[Sequence[Any]], model: FastModel) -> Scores:
        margins = np.empty(len(pairs))
        for start in range(0, len(pairs), _CHUNK):
            chunk = pairs[start : start + _CHUNK]
            sides = [pair[0] for pair in chunk], [pair[1] for pair in chunk]
            logits = model.logits(self.tokenizer(*sides, truncation=True, max_length=self.max_length))
            margins[start : start + _CHUNK] = logits[:, 1] - logits[:, 0]
        return margins
