"""A model that gives a text, or a pair of texts, one label."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from jodi.corpus.items import Item
from jodi.runtime.hardware import float_precision
from jodi.runtime.inference import FastModel
from jodi.runtime.pretrained import window_of
from jodi.tasks.classification.features import text_features
from jodi.tasks.labelling import Labeller
from jodi.tasks.linear import Floats

# Rounding could flip a label whose logits are this close, so such a text is scored again in fp32.
_CLOSE_CALL = 0.1


def encode_texts(items: Sequence[Item], tokenizer: Any, max_length: int) -> Any:
    """Tokenized and truncated as `transformers.pipeline` would."""
    texts = [(item.text, item.text_pair) if item.text_pair else item.text for item in items]
    return tokenizer(texts, truncation=True, max_length=max_length)


class TextClassifier(Labeller):
    def answers(self, items: Sequence[Item]) -> list[str]:
        if not items:
            return []
        scores = self._scores(items, self._fast)
        second, best = np.sort(scores)[:, -2:].T
        close = np.flatnonzero(best - second < _CLOSE_CALL * (self.blend.encoder_share if self.blend else 1))
        if len(close) and self._fast.precision != "fp32":
            scores[close] = self._scores([items[place] for place in close.tolist()], self._exact)
        return [self.labels[number] for number in scores.argmax(1).tolist()]

    def logits(self, items: Sequence[Item]) -> Floats:
        return self._logits(items, self._fast)

    @cached_property
    def _fast(self) -> FastModel:
        precision = float_precision(self.model.device, self.precision)
        return FastModel(self.model, self.tokenizer.pad_token_id, precision, classifier=True)

    @cached_property
    def _exact(self) -> FastModel:
        return FastModel(self.model, self.tokenizer.pad_token_id, "fp32", classifier=True)

    def _scores(self, items: Sequence[Item], model: FastModel) -> Floats:
        logits = self._logits(items, model)
        if not self.blend:
            return logits
        return self.blend.scores(logits, text_features(items, self.blend.linear.idf), self.labels)

    def _logits(self, items: Sequence[Item], model: FastModel) -> Floats:
        max_length = min(self.tokenizer.model_max_length, window_of(self.model.config))
        return model.logits(encode_texts(items, self.tokenizer, max_length)).numpy()
