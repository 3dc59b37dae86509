"""Weigh each candidate's margin with the verifier's score, and choose so that no sentence is used twice."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from jodi.corpus.splits import Rows
from jodi.mining.margins import Candidates
from jodi.mining.sentences import Sentences

Scores = NDArray[np.float64]

# For each encoder, a logistic regression on `features`, from `benchmarks/mining_quality.py tune`.
CALIBRATIONS = Path(__file__).parents[1] / "data" / "mining.json"
# Margins mean something else with every encoder, so the calibration for all the others does not use them.
ANY_ENCODER = "*"
THRESHOLD = 0.5
PLAIN_THRESHOLDS = {"documents": 0.75, "lines": 0.80}
# A margin past this says that the sentences have no rivals, not that they match.
_HIGHEST_MARGIN = 1.5


def features(candidates: Candidates, verified: Scores) -> Scores:
    joined = candidates["src_count"] + candidates["tgt_count"] > 2
    margins = candidates["margin"].clip(max=_HIGHEST_MARGIN)
    return np.column_stack([logit(verified.clip(1e-4, 1 - 1e-4)), margins, candidates["in_order"], joined])


def confidence(candidates: Candidates, verified: Scores, encoder: str) -> Scores:
    calibrations = json.loads(CALIBRATIONS.read_bytes())
    calibration = calibrations.get(encoder.partition("@")[0], calibrations[ANY_ENCODER])
    return expit(features(candidates, verified) @ calibration["weights"] + calibration["bias"])


def choose(
    candidates: Candidates, scores: Scores, threshold: float, sides: tuple[Sentences, Sentences]
) -> Rows:
    """The best first, passing over any with a sentence, or a copy of one, that is taken. In source order."""
    ids = [np.unique(side.keys, return_inverse=True)[1] for side in sides]
    taken = [np.zeros(len(side), bool) for side in sides]
    chosen = []
    for place in np.argsort(-scores, kind="stable")[: np.count_nonzero(scores >= threshold)]:
        src, tgt, src_count, tgt_count, *_ = candidates[place].item()
        wanted = ids[0][src : src + src_count], ids[1][tgt : tgt + tgt_count]
        if not taken[0][wanted[0]].any() and not taken[1][wanted[1]].any():
            taken[0][wanted[0]] = taken[1][wanted[1]] = True
            chosen.append(place)
    places = np.array(chosen, np.int64)
    return places[np.argsort(candidates["src"][places])]
