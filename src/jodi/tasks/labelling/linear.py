"""A linear SVM: the baseline that a neural labeller has to beat, and what it may be blended with."""

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from jodi.encoding.sentences import Vectors
from jodi.tasks.labelling.labels import label_set, numbered

LINEAR = "Linear SVM"
COMMONEST = "Commonest label"
# The weights are dense, with one column for each label, so rarer labels are never the answer.
_MOST_LABELS = 200

NO_IDF: Vectors = np.empty(0, np.float32)


@dataclass(frozen=True)
class LinearModel:
    """`weights` has a row for each feature. `idf` is what the features were scaled by, if anything."""

    labels: list[str]
    weights: Vectors
    bias: Vectors
    idf: Vectors

    def answers(self, features: Any) -> list[str]:
        return [self.labels[number] for number in self.scores(features, self.labels).argmax(1)]

    def scores(self, features: Any, labels: Sequence[str]) -> Vectors:
        """A column for each of `labels`. Those that it never learned get the row's lowest score."""
        learned, numbers = features.astype(np.float32) @ self.weights + self.bias, numbered(labels)
        scores = np.repeat(learned.min(1, keepdims=True), len(labels), 1)
        scores[:, [numbers[label.casefold()] for label in self.labels]] = learned
        return scores


def commonest(labels: Sequence[str]) -> str:
    return Counter(labels).most_common(1)[0][0]


def fitted_svm(features: Any, labels: Sequence[str], idf: Vectors = NO_IDF, **settings: Any) -> LinearModel:
    # Only fitting needs these, and they are slow to import.
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    spelling = {label.casefold(): label for label in label_set(labels)}
    labels = [spelling[label.casefold()] for label in labels]
    common = dict(Counter(labels).most_common(_MOST_LABELS))
    weights, bias = np.zeros((features.shape[1], len(common)), np.float32), np.zeros(len(common), np.float32)
    if len(common) > 1:
        rows = [row for row, label in enumerate(labels) if label in common]
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            warnings.filterwarnings("ignore", "The number of unique classes")
            model = LinearSVC(random_state=0, **settings).fit(features[rows], [labels[row] for row in rows])
        # For two labels, an SVM scores only the second.
        scored = slice(-len(model.coef_), None)
        weights[:, scored], bias[scored] = model.coef_.T, model.intercept_
    return LinearModel(sorted(common), weights, bias, idf)
