"""Put a test to each row of the report: the runs, their ensemble and the task's baselines."""

import logging
import time
from functools import partial
from itertools import compress
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jodi.errors import JodiError
from jodi.report.compared import ComparedRun
from jodi.report.scorers import BUILT_IN, BUILT_IN_TITLE, scorer_system
from jodi.tasks.evaluation import Evaluation, System
from jodi.tasks.predictor import predict_all

logger = logging.getLogger(__name__)


def tested_systems(runs: list[ComparedRun], evaluation: Evaluation[Any]) -> list[System]:
    """The runs come first, in their order."""
    systems = [
        _tested(run, evaluation)
        if run.role == "run"
        else scorer_system(evaluation, run.model, run.role, run.name)
        for run in runs
    ]
    if evaluation.averages and len(trained := [system for system in systems if system.role == "run"]) > 1:
        predictions = _averaged([system.predictions for system in trained], evaluation)
        per_second = 1 / sum(1 / system.per_second for system in trained)
        parameters = sum(system.parameters or 0 for system in trained)
        systems.append(System("Ensemble", "ensemble", predictions, per_second, parameters))
    baselines = evaluation.baselines()
    if evaluation.takes_scorers and all(run.model != BUILT_IN for run in runs):
        baselines[BUILT_IN_TITLE] = partial(scorer_system, evaluation, BUILT_IN, "built-in")
    for name, build in baselines.items():
        logger.info("Testing the row %r.", name)
        try:
            systems.append(build(name))
        except JodiError as error:
            evaluation.notes.append(f"{name} was not run. {str(error).splitlines()[0]}")
            logger.warning("%s", evaluation.notes[-1])
    return systems


def _tested(run: ComparedRun, evaluation: Evaluation[Any]) -> System:
    by_fold, seconds = [], 0.0
    for fold, duties in zip(run.folds, _duties(run, evaluation), strict=True):
        examples, predictor = list(compress(evaluation.asked, duties)), fold.predictor
        # The first call sets the model up, which is no part of its speed.
        predictor.predict(examples[:1])
        started = time.perf_counter()
        by_fold.append(
            dict(zip(examples, predict_all(predictor.predict, examples, f"Testing {run.name}"), strict=True))
        )
        seconds += time.perf_counter() - started
        evaluation.precisions.add(predictor.precision)
        fold.unload()
    if evaluation.averages:
        predictions = _averaged(by_fold, evaluation)
    else:
        predictions = {example: answer for answers in by_fold for example, answer in answers.items()}
    return System(
        run.name,
        "run",
        predictions,
        sum(map(len, by_fold)) / seconds,
        predictor.model.num_parameters(),
        fmean(fold.threshold for fold in run.folds),
        run,
        by_fold if evaluation.averages else [],
    )


def _duties(run: ComparedRun, evaluation: Evaluation[Any]) -> NDArray[np.bool_]:
    """For each fold, the examples that it answers: all that it never saw, or else its turn among those."""
    origins = {origin: place for place, origin in enumerate(dict.fromkeys(evaluation.asked.values()))}
    unseen, folds = run.unseen(list(origins)), np.arange(len(run.folds))[:, None]
    if evaluation.averages:
        duties = unseen | ~unseen.any(axis=0)
    else:
        turns = (folds - np.arange(len(origins))) % len(folds)
        duties = folds == (unseen * len(folds) - turns).argmax(axis=0)
    return duties[:, [origins[origin] for origin in evaluation.asked.values()]]


def _averaged(opinions: list[dict[Any, float]], evaluation: Evaluation[Any]) -> dict[Any, float]:
    return {
        example: fmean(opinion[example] for opinion in opinions if example in opinion)
        for example in evaluation.asked
    }
