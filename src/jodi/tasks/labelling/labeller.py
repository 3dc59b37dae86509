"""A model that gives a label to each unit, which is a word or a whole text."""

from abc import abstractmethod
from collections.abc import Sequence

from jodi.encoding.sentences import Vectors
from jodi.tasks.example import Example
from jodi.tasks.labelling.blend import Blend
from jodi.tasks.predictor import Predictor


class Labeller(Predictor):
    blend: Blend | None = None

    @property
    def labels(self) -> list[str]:
        return self.metadata["labels"]

    @abstractmethod
    def logits(self, examples: Sequence[Example]) -> Vectors:
        """The encoder's own, with a row for each unit."""
