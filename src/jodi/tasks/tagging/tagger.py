"""A model that gives each word a tag: that of its first token."""

from collections.abc import Sequence
from functools import cached_property
from itertools import islice

import numpy as np

from jodi.corpus.items import Item
from jodi.runtime.hardware import float_precision
from jodi.runtime.inference import FastModel
from jodi.runtime.pretrained import window_of
from jodi.tasks.labelling import Labeller
from jodi.tasks.linear import Floats
from jodi.tasks.tagging.features import word_features
from jodi.tasks.tagging.windows import windows_of


class Tagger(Labeller):
    def tag(self, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
        scores = self._logits(sentences)
        if self.blend and len(scores):
            scores = self.blend.scores(scores, word_features(sentences), self.labels)
        tags = (self.labels[number] for number in scores.argmax(1).tolist())
        return [list(islice(tags, len(words))) for words in sentences]

    def answers(self, items: Sequence[Item]) -> list[str]:
        return [" ".join(tags) for tags in self.tag([item.text.split(" ") for item in items])]

    def logits(self, items: Sequence[Item]) -> Floats:
        return self._logits([item.text.split(" ") for item in items])

    def _logits(self, sentences: Sequence[Sequence[str]]) -> Floats:
        max_length = min(self.tokenizer.model_max_length, window_of(self.model.config))
        windows = list(windows_of(sentences, self.tokenizer, max_length))
        starts = np.cumsum([0, *(len(window.places) for window in windows)])
        logits = np.empty((starts[-1], len(self.labels)), np.float32)
        for place, own in self._fast.token_logits({"input_ids": [window.input_ids for window in windows]}):
            logits[starts[place] : starts[place + 1]] = own[windows[place].places].numpy()
        return logits

    @cached_property
    def _fast(self) -> FastModel:
        return FastModel(
            self.model, self.tokenizer.pad_token_id, float_precision(self.model.device, self.precision)
        )
