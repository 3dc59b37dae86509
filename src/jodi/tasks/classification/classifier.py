"""A model that gives a text, or a pair of texts, one label."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from jodi.corpus.items import Item
from jodi.runtime.hardware import float_precision
from jodi.runtime.inference import FastModel
from jodi.runtime.pretrained import window_of
from jodi.tasks.task import Predictor

# Rounding could flip a label whose logits are this close, so such a text is scored again in fp32.
_CLOSE_CALL = 0.1


def encode_texts(items: Sequence[Item], tokenizer: Any, max_length: int) -> Any:
    """Tokenized and truncated as `transformers.pipeline` would."""
    texts = [(item.text, item.text_pair) if item.text_pair else item.text for item in items]
    return tokenizer(texts, truncation=True, max_length=max_length)


class TextClassifier(Predictor):
    def answers(self, items: Sequence[Item]) -> list[str]:
        if not items:
            return []
        logits = self._logits(items, self._fast)
        best, second = logits.topk(2).values.T
        close = (best - second < _CLOSE_CALL).nonzero().flatten().tolist()
        if close and self._fast.precision != "fp32":
            logits[close] = self._logits([items[place] for place in close], self._exact)
        return [self.model.config.id2label[number] for number in logits.argmax(1).tolist()]

    @cached_property
    def _fast(self) -> FastModel:
        precision = float_precision(self.model.device, self.precision)
        return FastModel(self.model, self.tokenizer.pad_token_id, precision, classifier=True)

    @cached_property
    def _exact(self) -> FastModel:
        return FastModel(self.model, self.tokenizer.pad_token_id, "fp32", classifier=True)

    def _logits(self, items: Sequence[Item], model: FastModel) -> Any:
        max_length = min(self.tokenizer.model_max_length, window_of(self.model.config))
        return model.logits(encode_texts(items, self.tokenizer, max_length)).clone()
