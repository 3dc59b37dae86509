"""How well probabilities separate true pairs from false ones."""

from typing import Any

import datasets
import evaluate
import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import (
    accuracy_score,
    log_loss,
    precision_recall_fscore_support,
    roc_auc_score,
    roc_curve,
)

Metrics = dict[str, float | None]
METRIC_NAMES = {
    "accuracy": "Accuracy",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "loss": "Loss",
    "auc": "AUC",
}


class PairMetrics(evaluate.Metric):
    """Defined here because `evaluate.load` would download a script."""

    def _info(self) -> Any:
        features = {"predictions": datasets.Value("float64"), "references": datasets.Value("int64")}
        return evaluate.MetricInfo(
            description="Accuracy, precision, recall, F1, log loss and AUC; a translation is the positive class.",
            citation="",
            features=datasets.Features(features),
        )

    def _compute(self, predictions: list[float], references: list[int], threshold: float = 0.5) -> Metrics:
        scores = np.array(predictions)
        decisions = scores >= threshold
        precision, recall, f1, _ = precision_recall_fscore_support(
            references, decisions, average="binary", zero_division=0
        )
        are_probabilities = scores.min() >= 0 and scores.max() <= 1
        return {
            "accuracy": float(accuracy_score(references, decisions)),
            "precision": float(precision),
            "recall": float(recall),
            "f1": float(f1),
            "loss": float(log_loss(references, scores, labels=[0, 1])) if are_probabilities else None,
            "auc": float(roc_auc_score(references, scores)) if len(set(references)) == 2 else None,
        }


def measure(labels: ArrayLike, scores: ArrayLike, threshold: float = 0.5) -> Metrics:
    metric = PairMetrics(keep_in_memory=True)
    return metric.compute(predictions=np.asarray(scores), references=np.asarray(labels), threshold=threshold)


def choose_threshold(labels: ArrayLike, scores: ArrayLike) -> float:
    """The cut with the best balanced accuracy, midway between the two scores that it separates."""
    if len(np.unique(labels)) < 2:
        return 0.5
    false_rate, true_rate, cuts = roc_curve(labels, scores, drop_intermediate=False)
    best = 1 + int(np.argmax((true_rate - false_rate)[1:]))
    return float((cuts[best] + cuts[min(best + 1, len(cuts) - 1)]) / 2)


def catch_rates(kinds: ArrayLike, scores: ArrayLike, threshold: float) -> dict[str, Any]:
    """For each kind of false pair, the share under the threshold, and under the cut that keeps 95% of true pairs."""
    kinds, scores = np.asarray(kinds), np.asarray(scores)
    true = scores[kinds == "true"]
    if not len(true):
        return {"true_kept": None, "kinds": {}}
    cut = np.sort(true)[len(true) // 20]
    rates = {}
    for kind in dict.fromkeys(kinds[kinds != "true"].tolist()):
        false = scores[kinds == kind]
        rates[kind] = {
            "examples": len(false),
            "caught": float((false < threshold).mean()),
            "caught_at_95": float((false < cut).mean()),
        }
    return {"true_kept": float((true >= threshold).mean()), "kinds": rates}
