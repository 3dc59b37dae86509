"""Classification, as training and the report see it."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

from scipy.sparse import hstack
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer

from jodi.corpus.columns import ReadOptions
from jodi.corpus.items import Item
from jodi.corpus.labelled import LABELLED
from jodi.errors import JodiError
from jodi.tasks.classification.classifier import TextClassifier, encode_texts
from jodi.tasks.labels import LABEL_METRICS, label_counts, label_figures, learnable_labels, numbered
from jodi.tasks.linear import COMMONEST, LINEAR, commonest, fitted_svm
from jodi.tasks.task import Answerer, Columns, Tally, Task
from jodi.tasks.tokenizer_check import check_tokenizer


class Classification(Task):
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

    def baselines(self, training: Sequence[Item]) -> dict[str, Answerer]:
        def constant(items: Sequence[Item]) -> list[str]:
            return [commonest([item.answer for item in training or items])] * len(items)

        return {COMMONEST: constant} | ({LINEAR: _linear(training)} if training else {})


def _linear(training: Sequence[Item]) -> Answerer:
    """On the TF-IDF of words, word pairs and character n-grams."""
    common = {"n_features": 2**16, "alternate_sign": False, "norm": None}
    counters = [
        HashingVectorizer(ngram_range=(1, 2), token_pattern=r"[^\s.,!?।]+", **common),
        HashingVectorizer(analyzer="char_wb", ngram_range=(2, 5), **common),
    ]

    def counted(items: Sequence[Item]) -> list[Any]:
        sides = [item.text for item in items], [item.text_pair for item in items]
        return [
            counter.transform(side)
            for side in sides[: 1 + bool(training[0].text_pair)]
            for counter in counters
        ]

    def weighted(blocks: list[Any]) -> Any:
        return hstack([weights.transform(block) for weights, block in zip(idf, blocks, strict=True)], "csr")

    blocks = counted(training)
    idf = [TfidfTransformer(sublinear_tf=True).fit(block) for block in blocks]
    model = fitted_svm(weighted(blocks), [item.answer for item in training], 0.3)
    return lambda items: model.predict(weighted(counted(items))).tolist()
