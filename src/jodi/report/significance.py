"""How far the figures could move on another sample, and whether two runs really differ."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import xlogy
from scipy.stats import binomtest

from jodi.corpus.splits import Rows
from jodi.tasks.pairs.classifier import Scores
from jodi.tasks.task import Tally

RESAMPLES = 1000


def bootstrap_intervals(labels: Rows, scores: Scores, cut: float, clusters: Rows) -> dict[str, list[float]]:
    """95% percentile intervals. Examples of one cluster, which share a sentence, are drawn together."""
    random = np.random.default_rng(0)
    count = clusters.max() + 1
    ranks = np.unique(scores, return_inverse=True)[1]
    chances = np.clip(scores, 1e-15, 1 - 1e-15)
    losses = -xlogy(labels, chances) - xlogy(1 - labels, 1 - chances)
    draws = [
        _weighted_metrics(
            np.bincount(random.integers(count, size=count), minlength=count)[clusters],
            labels,
            scores >= cut,
            ranks,
            losses,
        )
        for _ in range(RESAMPLES)
    ]
    intervals = {}
    for name in draws[0]:
        values = [draw[name] for draw in draws if np.isfinite(draw[name])]
        intervals[name] = np.percentile(values or [0], [2.5, 97.5]).tolist()
    return intervals


def resampled_figures(tally: Tally) -> dict[str, Scores]:
    """Each figure on resamples of the items, which are the same for every system with as many items."""
    random, count = np.random.default_rng(0), tally.counts.shape[0]
    draws = [
        tally.figures(np.bincount(random.integers(count, size=count), minlength=count))
        for _ in range(RESAMPLES)
    ]
    return {name: np.array([draw[name] for draw in draws]) for name in draws[0]}


def paired_difference(first: Scores, second: Scores) -> dict[str, Any]:
    """From two systems' figures on the same resamples. The test is two-sided."""
    leads = first - second
    fewer = int(min((leads <= 0).sum(), (leads >= 0).sum()))
    p_value = min(1.0, 2 * (fewer + 1) / (len(leads) + 1))
    return {"interval": np.percentile(leads, [2.5, 97.5]).tolist(), "p_value": p_value}


def mcnemar(first_right: NDArray[np.bool_], second_right: NDArray[np.bool_]) -> dict[str, Any]:
    """The exact two-sided test, on the examples that only one of the two gets right."""
    only_first, only_second = (
        int((first_right & ~second_right).sum()),
        int((second_right & ~first_right).sum()),
    )
    differing = only_first + only_second
    p_value = float(binomtest(only_first, differing).pvalue) if differing else 1.0
    return {"only_first_right": only_first, "only_second_right": only_second, "p_value": p_value}


def _weighted_metrics(
    weights: Rows, labels: Rows, decisions: NDArray[np.bool_], ranks: Rows, losses: Scores
) -> dict[str, float]:
    """scikit-learn's figures without its input checks, which a thousand calls would be spent on."""
    rejected, false_alarms, misses, hits = np.bincount(2 * labels + decisions, weights, minlength=4)
    true, false = np.bincount(ranks, weights * labels), np.bincount(ranks, weights * (1 - labels))
    with np.errstate(invalid="ignore"):
        return {
            "accuracy": (hits + rejected) / weights.sum(),
            "precision": hits / (hits + false_alarms),
            "recall": hits / (hits + misses),
            "f1": 2 * hits / (2 * hits + false_alarms + misses),
            "loss": (weights * losses).sum() / weights.sum(),
            "auc": (true * (false.cumsum() - false / 2)).sum() / (true.sum() * false.sum()),
        }
