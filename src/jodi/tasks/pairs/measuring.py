"""Measure a newly trained pair model: its threshold on the validation slice, then its held-out figures."""

from collections.abc import Iterable
from typing import Any

import datasets
import evaluate
import numpy as np
from numpy.typing import ArrayLike, NDArray

from jodi.batched import batched
from jodi.catch_rates import TRUE, catch_rates
from jodi.corpus.pairs import Pair
from jodi.progress import progress
from jodi.runtime.processes import rank
from jodi.tasks.pairs.metrics import PAIR_METRICS, choose_threshold, weighted_metrics
from jodi.tasks.pairs.negatives import ExampleMaker
from jodi.tasks.predictor import CHUNK, Predict, predict_together


class PairMetrics(evaluate.Metric):
    """Defined here because `evaluate.load` would download a script."""

    def _info(self) -> Any:
        features = {"predictions": datasets.Value("float64"), "references": datasets.Value("int64")}
        return evaluate.MetricInfo(
            description="Accuracy, precision, recall, F1, log loss and AUC; a translation is the positive class.",
            citation="",
            features=datasets.Features(features),
        )

    def _compute(self, predictions: list[float], references: list[int]) -> dict[str, float | None]:
        return dict.fromkeys(PAIR_METRICS) | weighted_metrics(references, predictions)(
            np.ones(len(references))
        )


def measure(labels: ArrayLike, scores: ArrayLike) -> dict[str, Any]:
    references = np.asarray(labels)
    metrics = PairMetrics(keep_in_memory=True).compute(predictions=np.asarray(scores), references=references)
    return metrics | {"examples": len(references)}


def measure_run(
    predict: Predict, validating: ExampleMaker, held_out: ExampleMaker
) -> tuple[float, dict[str, Any]]:
    """The threshold and the results."""
    validation = _scored(predict, validating.examples(), "validation")
    labels, scores = _scored(predict, held_out.examples(), "held-out", 2 * len(held_out.rows))
    threshold, probes = choose_threshold(*validation), held_out.probes()
    kinds = [TRUE] * int(labels.sum()) + [probe.kind for probe in probes]
    noisy = np.concatenate([scores[labels == 1], _scored(predict, probes, "noisy")[1]])
    return threshold, {
        "validation": measure(*validation),
        "test": measure(labels, scores),
        "noise": catch_rates(kinds, noisy, threshold),
    }


def _scored(
    predict: Predict, examples: Iterable[Pair], name: str, total: int | None = None
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """Labels and probabilities. Only a chunk of the text is held at a time, as a held-out split can be large."""
    labels, scores = [], []
    with progress(f"Scoring {name} examples", total, "examples", disable=rank() > 0) as bar:
        for chunk in batched(examples, CHUNK):
            labels += [example.label for example in chunk]
            scores += predict_together(predict, chunk)
            bar.update(len(chunk))
    return np.array(labels), np.array(scores)
