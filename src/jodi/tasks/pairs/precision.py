"""The threshold at which the kept pairs reach a precision that the user asks for."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import binomtest


def threshold_for(wanted: float, labels: ArrayLike, scores: ArrayLike) -> dict[str, Any]:
    """The threshold that keeps the most true pairs at that precision or, if none does, the most precise one.

    Scores are rounded as `jodi filter` rounds them. A score of 0 is never kept, as it marks a row that failed a check.
    """
    labels = np.asarray(labels)
    negated, ranks = np.unique(-np.asarray(scores).round(4), return_inverse=True)
    usable = negated < 0
    kept, true = (np.bincount(ranks, weights).cumsum()[usable] for weights in (None, labels))
    if not true.any():
        return {
            "reached": False,
            "threshold": None,
            "precision": None,
            "interval": None,
            "recall": 0.0,
            "kept": 0,
        }
    precisions = true / kept
    reached = precisions >= wanted
    # Of thresholds that keep the same true pairs, the first is the highest, and so the most precise.
    best = np.argmax(true * (reached if reached.any() else precisions == precisions.max()))
    return {
        "reached": bool(reached.any()),
        "threshold": float(-negated[best]),
        "precision": float(precisions[best]),
        "interval": list(map(float, binomtest(int(true[best]), int(kept[best])).proportion_ci())),
        "recall": float(true[best] / labels.sum()),
        "kept": int(kept[best]),
    }


def describe_threshold(name: str, wanted: float, found: dict[str, Any], usual_recall: float) -> str:
    """`usual_recall` is that at the system's own threshold."""
    if found["threshold"] is None:
        return (
            f"“{name}” cannot reach a precision of {wanted:g} on these pairs, as it gives every true pair 0."
        )
    low, high = found["interval"]
    outcome = (
        f"the precision is {found['precision']:.4f} (95% interval {low:.4f} to {high:.4f}) and the recall is "
        f"{found['recall']:.4f}, against {usual_recall:.4f} at its own threshold."
    )
    if found["reached"]:
        return f"For a precision of {wanted:g} with “{name}”, give --threshold {found['threshold']:g}. There {outcome}"
    return (
        f"“{name}” cannot reach a precision of {wanted:g} on these pairs at any threshold. It comes nearest at "
        f"{found['threshold']:g}, where {outcome}"
    )
