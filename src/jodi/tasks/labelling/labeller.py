"""A model that gives a label to each unit, which is a word or a whole text."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property

from jodi.tasks.classifier import Floats
from jodi.tasks.example import Example
from jodi.tasks.labelling.blend import Blend
from jodi.tasks.predictor import Predictor


class Labeller(Predictor):
    blend: Blend | None = None

    @cached_property
    def labels(self) -> list[str]:
        return [label for _, label in sorted(self.model.config.id2label.items())]

    @abstractmethod
    def logits(self, examples: Sequence[Example]) -> Floats:
        """The encoder's own, with a row for each unit."""
