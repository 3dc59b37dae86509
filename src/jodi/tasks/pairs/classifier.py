"""A cross-encoder that gives the probability that a pair is a translation."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.special import expit
from transformers import AutoModelForSequenceClassification

from jodi.errors import JodiError
from jodi.runtime.batching import padded_batches
from jodi.runtime.hardware import autocast, choose_device, choose_precision
from jodi.runtime.pretrained import load_config, load_pretrained, load_tokenizer

LABELS = {0: "mismatch", 1: "translation"}
Scores = NDArray[np.float64]
_CHUNK = 2048
# Half precision moves a logit by a few hundredths, which could flip a label this close to the boundary.
_CLOSE_CALL = 0.25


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

    def probabilities(self, pairs: Sequence[Sequence[Any]]) -> Scores:
        """For (English, Indic) pairs, tokenized and truncated as `transformers.pipeline` would."""
        precision = choose_precision(self.model.device, self.precision)
        margins = self._margins(pairs, precision)
        if precision != "fp32":
            close = np.flatnonzero(np.abs(margins) < _CLOSE_CALL)
            margins[close] = self._margins([pairs[position] for position in close], "fp32")
        return expit(margins)

    @torch.inference_mode()
    def _margins(self, pairs: Sequence[Sequence[Any]], precision: str) -> Scores:
        margins = np.empty(len(pairs))
        for start in range(0, len(pairs), _CHUNK):
            chunk = pairs[start : start + _CHUNK]
            sides = [pair[0] for pair in chunk], [pair[1] for pair in chunk]
            encoded = self.tokenizer(*sides, truncation=True, max_length=self.max_length)
            for positions, inputs in padded_batches(self.tokenizer, encoded, self.model.device):
                with autocast(self.model.device, precision):
                    logits = self.model(**inputs).logits.float().cpu().numpy()
                margins[start + np.array(positions)] = logits[:, 1] - logits[:, 0]
        return margins


def window_of(config: Any) -> int:
    """The most tokens that the model takes. RoBERTa's positions start after its padding index."""
    reserved = config.pad_token_id + 1 if "roberta" in config.model_type else 0
    return getattr(config, "max_position_embeddings", 512) - reserved
