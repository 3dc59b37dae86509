"""A model that gives each word a tag: that of its first token."""

from collections.abc import Sequence
from functools import cached_property

from jodi.corpus.items import Item
from jodi.runtime.hardware import float_precision
from jodi.runtime.inference import FastModel
from jodi.runtime.pretrained import window_of
from jodi.tasks.tagging.windows import windows_of
from jodi.tasks.task import Predictor


class Tagger(Predictor):
    @cached_property
    def labels(self) -> list[str]:
        return [label for _, label in sorted(self.model.config.id2label.items())]

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
        max_length = min(self.tokenizer.model_max_length, window_of(self.model.config))
        windows = list(windows_of(sentences, self.tokenizer, max_length))
        tags = [[""] * len(words) for words in sentences]
        for place, numbers in self._fast.token_labels(
            {"input_ids": [window.input_ids for window in windows]}
        ):
            sentence, first, last, _, places = windows[place]
            tags[sentence][first:last] = [self.labels[number] for number in numbers[places].tolist()]
        return tags

    def answers(self, items: Sequence[Item]) -> list[str]:
        return [" ".join(tags) for tags in self.tag([item.text.split(" ") for item in items])]

    @cached_property
    def _fast(self) -> FastModel:
        return FastModel(
            self.model, self.tokenizer.pad_token_id, float_precision(self.model.device, self.precision)
        )
