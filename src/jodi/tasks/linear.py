"""The baseline that a neural labeller has to beat: a linear SVM."""

import warnings
from collections import Counter
from collections.abc import Sequence
from typing import Any

from sklearn.dummy import DummyClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from jodi.tasks.labels import label_set

LINEAR = "Linear SVM"
COMMONEST = "Commonest label"
# Its weights are dense, with one row for each label, so rarer labels are never its answer.
_MOST_LABELS = 200


def commonest(labels: Sequence[str]) -> str:
    return Counter(labels).most_common(1)[0][0]


def fitted_svm(features: Any, labels: Sequence[str], strength: float) -> Any:
    spelling = {label.casefold(): label for label in label_set(labels)}
    labels = [spelling[label.casefold()] for label in labels]
    common = dict(Counter(labels).most_common(_MOST_LABELS))
    rows = [row for row, label in enumerate(labels) if label in common]
    model = LinearSVC(C=strength, random_state=0) if len(common) > 1 else DummyClassifier()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes")
        return model.fit(features[rows], [labels[row] for row in rows])
