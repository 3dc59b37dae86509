"""Tagging, as training and the report see it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, Self

from scipy.sparse import csr_array, hstack

from jodi.corpus.columns import ReadOptions
from jodi.corpus.items import Item
from jodi.corpus.tagged import TAGGED
from jodi.tasks.examples import IGNORED
from jodi.tasks.labelling import LabellingTask
from jodi.tasks.labels import LABEL_METRICS, label_counts, label_figures, learnable_labels, numbered
from jodi.tasks.linear import NO_IDF, Floats, LinearModel, fitted_svm
from jodi.tasks.tagging.entities import ENTITY_METRICS, entity_counts, entity_figures, marks_entities
from jodi.tasks.tagging.features import word_features
from jodi.tasks.tagging.tagger import Tagger
from jodi.tasks.tagging.windows import windows_of
from jodi.tasks.task import Columns, Tally
from jodi.tasks.tokenizer_check import check_tokenizer


class Tagging(LabellingTask):
    name, title = "tagging", "Tagging"
    reader, predictor, head_kind = TAGGED, Tagger, "TOKEN_CLS"
    metric_names = LABEL_METRICS | ENTITY_METRICS

    @classmethod
    def for_items(cls, items: Iterable[Item], options: ReadOptions) -> Self:
        return cls({"labels": learnable_labels(tag for item in items for tag in item.answer.split(" "))})

    @property
    def headline(self) -> str:
        return "entity_f1" if marks_entities(self.head.labels) else "weighted_f1"

    def labels_in(self, answer: str) -> list[str]:
        return answer.split(" ")

    def prepare_tokenizer(self, tokenizer: Any, model: str, sample: Sequence[Item]) -> None:
        check_tokenizer(tokenizer, model, [item.text for item in sample])

    def encode(self, items: Sequence[Item], tokenizer: Any) -> Columns:
        numbers = numbered(self.head.labels)
        tags = [item.answer.casefold().split(" ") for item in items]
        windows = list(
            windows_of([item.text.split(" ") for item in items], tokenizer, tokenizer.model_max_length)
        )
        labels = [[IGNORED] * len(window.input_ids) for window in windows]
        for row, window in zip(labels, windows, strict=True):
            for place, tag in zip(
                window.places, tags[window.sentence][window.first : window.last], strict=True
            ):
                row[place] = numbers[tag]
        return {
            "input_ids": [window.input_ids for window in windows],
            "labels": labels,
            "truncated": [False] * len(windows),
        }

    def tally(self, items: Sequence[Item], answers: Sequence[str]) -> Tally:
        true, given = [item.answer.split(" ") for item in items], [answer.split(" ") for answer in answers]
        _, counts = label_counts(true, given)
        if not marks_entities(self.head.labels):
            return Tally(counts, label_figures)
        spans = csr_array(list(map(list, map(entity_counts, true, given))))
        return Tally(
            hstack([counts, spans], "csr"),
            lambda totals: label_figures(totals[:-3]) | entity_figures(totals[-3:]),
        )

    def as_answers(self, items: Sequence[Item], labels: Iterator[str]) -> list[str]:
        return [" ".join(islice(labels, item.text.count(" ") + 1)) for item in items]

    def features(self, items: Sequence[Item], idf: Floats) -> Any:
        return word_features(item.text.split(" ") for item in items)

    def linear_model(self, training: Sequence[Item]) -> LinearModel:
        return fitted_svm(self.features(training, NO_IDF), self.labels_of(training), C=0.1)
