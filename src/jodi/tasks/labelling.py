"""What tagging and classification share: a label for each unit, which is a word or a whole text."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat
from typing import Any, Self

from jodi.corpus.items import Item
from jodi.tasks.blend import Blend, best_shares
from jodi.tasks.labels import numbered
from jodi.tasks.linear import COMMONEST, LINEAR, Floats, LinearModel, commonest
from jodi.tasks.task import Answerer, Predictor, Task


@dataclass
class Labeller(Predictor):
    blend: Blend | None = None

    def with_files_of(self, model: str) -> Self:
        return replace(self, blend=Blend.load(model, self.about["blend"])) if "blend" in self.about else self

    @cached_property
    def labels(self) -> list[str]:
        return [label for _, label in sorted(self.model.config.id2label.items())]

    @abstractmethod
    def logits(self, items: Sequence[Item]) -> Floats:
        """The encoder's own, with a row for each unit."""


class LabellingTask(Task):
    @abstractmethod
    def features(self, items: Sequence[Item], idf: Floats) -> Any:
        """A sparse row for each unit."""

    @abstractmethod
    def linear_model(self, training: Sequence[Item]) -> LinearModel: ...

    @abstractmethod
    def as_answers(self, items: Sequence[Item], labels: Iterator[str]) -> list[str]:
        """Takes a label for each unit, in order."""

    def baselines(self, training: Sequence[Item]) -> dict[str, Answerer]:
        def constant(items: Sequence[Item]) -> list[str]:
            return self.as_answers(items, repeat(commonest(self.labels_of(training or items))))

        if not training:
            return {COMMONEST: constant}
        return {COMMONEST: constant, LINEAR: self.answerer_of(self.linear_model(training))}

    def answerer_of(self, svm: LinearModel) -> Answerer:
        return lambda items: self.as_answers(items, iter(svm.answers(self.features(items, svm.idf))))

    def labels_of(self, items: Sequence[Item]) -> list[str]:
        return [label for item in items for label in self.labels_in(item.answer)]

    def blend_for(
        self, labeller: Labeller, training: Sequence[Item], validation: Sequence[Item]
    ) -> Blend | None:
        """None if the linear model adds nothing. Once the shares are set, it learns from both parts."""
        svm, numbers = self.linear_model(training), numbered(labeller.labels)
        encoder_share, linear_share = best_shares(
            [labeller.logits(validation), svm.scores(self.features(validation, svm.idf), labeller.labels)],
            [numbers[label.casefold()] for label in self.labels_of(validation)],
        )
        if not linear_share:
            return None
        return Blend(encoder_share, linear_share, self.linear_model([*training, *validation]))
