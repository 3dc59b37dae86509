"""Classification, as training and the report see it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, Self

from jodi.corpus.columns import ReadOptions
from jodi.corpus.items import Item
from jodi.corpus.labelled import LABELLED
from jodi.errors import JodiError
from jodi.tasks.classification.classifier import TextClassifier, encode_texts
from jodi.tasks.classification.features import inverse_frequencies, text_features
from jodi.tasks.labelling import LabellingTask
from jodi.tasks.labels import LABEL_METRICS, label_counts, label_figures, learnable_labels, numbered
from jodi.tasks.linear import Floats, LinearModel, fitted_svm
from jodi.tasks.task import Columns, Tally
from jodi.tasks.tokenizer_check import check_tokenizer


class Classification(LabellingTask):
    name, title = "classification", "Classification"
    reader, predictor, head_kind = LABELLED, TextClassifier, "SEQ_CLS"
    metric_names = LABEL_METRICS

    @classmethod
    def for_items(cls, items: Iterable[Item], options: ReadOptions) -> Self:
        shapes = set()

        def label_of(item: Item) -> str:
            shapes.add(bool(item.text_pair))
            return item.answer

        labels = learnable_labels(map(label_of, items))
        if len(shapes) > 1:
            raise JodiError("Some of the data has one text in a row, and some has two. Train on one kind.")
        return cls({"labels": labels, "text_pairs": shapes.pop()})

    def prepare_tokenizer(self, tokenizer: Any, model: str, sample: Sequence[Item]) -> None:
        check_tokenizer(tokenizer, model, [f"{item.text} {item.text_pair}" for item in sample])

    def encode(self, items: Sequence[Item], tokenizer: Any) -> Columns:
        encoded, numbers = (
            encode_texts(items, tokenizer, tokenizer.model_max_length),
            numbered(self.head.labels),
        )
        return {
            **{name: encoded[name] for name in ("input_ids", "token_type_ids") if name in encoded},
            "labels": [numbers[item.answer.casefold()] for item in items],
            "truncated": [bool(encoding.overflowing) for encoding in encoded.encodings],
        }

    def tally(self, items: Sequence[Item], answers: Sequence[str]) -> Tally:
        _, counts = label_counts([[item.answer] for item in items], [[answer] for answer in answers])
        return Tally(counts, label_figures)

    def as_answers(self, items: Sequence[Item], labels: Iterator[str]) -> list[str]:
        return list(islice(labels, len(items)))

    def features(self, items: Sequence[Item], idf: Floats) -> Any:
        return text_features(items, idf)

    def linear_model(self, training: Sequence[Item]) -> LinearModel:
        idf = inverse_frequencies(training)
        return fitted_svm(
            text_features(training, idf), self.labels_of(training), idf, C=0.3, class_weight="balanced"
        )
