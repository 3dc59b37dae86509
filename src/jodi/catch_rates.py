"""How much of each kind of noise a set of scores catches."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

TRUE = "true"


def caught_at_95(true: ArrayLike, false: ArrayLike) -> float:
    """The share of false pairs under the cut that keeps 95% of the true ones.

    Where the cut falls on a score that several pairs share, they are dropped at random until 5% of the true pairs
    are gone, so the false pairs among them count in that same proportion.
    """
    true, false = np.sort(true), np.asarray(false)
    dropped = len(true) // 20
    cut = true[dropped]
    tie_share = (dropped - np.count_nonzero(true < cut)) / np.count_nonzero(true == cut)
    return float((false < cut).mean() + tie_share * (false == cut).mean())


def catch_rates(kinds: ArrayLike, scores: ArrayLike, threshold: float) -> dict[str, Any]:
    """The share of true pairs kept, and for each kind of false pair the share under the threshold and Caught@95."""
    kinds, scores = np.asarray(kinds), np.asarray(scores)
    true = scores[kinds == TRUE]
    if not len(true):
        return {"true_kept": None, "kinds": {}}

    def rates(false: NDArray[Any]) -> dict[str, float]:
        caught = float((false < threshold).mean())
        return {"examples": len(false), "caught": caught, "caught_at_95": caught_at_95(true, false)}

    by_kind = {kind: rates(scores[kinds == kind]) for kind in dict.fromkeys(kinds[kinds != TRUE].tolist())}
    return {"true_kept": float((true >= threshold).mean()), "kinds": by_kind}
