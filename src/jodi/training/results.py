"""Measure a trained model: its threshold on the validation slice, then its figures on the held-out split."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow
from pyarrow.parquet import ParquetWriter

from jodi.progress import progress
from jodi.runtime.processes import gathered, rank, world_size
from jodi.tasks.pairs.classifier import PairClassifier, Scores
from jodi.tasks.pairs.metrics import choose_threshold, measure
from jodi.tasks.pairs.negatives import Example, ExampleMaker
from jodi.training.data import TrainingData

_CHUNK = 1000
_SCHEMA = pyarrow.schema({"src": "string", "tgt": "string", "label": "int8", "kind": "string"})


def measure_run(classifier: PairClassifier, data: TrainingData) -> tuple[float, dict[str, Any]]:
    validation = _scored(classifier, data.maker("validation"))
    test = _scored(classifier, data.maker("test"))
    results = {
        "validation": measure(*validation) | {"examples": len(validation[0])},
        "test": measure(*test) | {"examples": len(test[0])},
    }
    return choose_threshold(*validation), results


def write_examples(maker: ExampleMaker, path: Path) -> None:
    with ParquetWriter(path, _SCHEMA) as writer:
        for examples in _chunks(maker):
            writer.write_table(
                pyarrow.Table.from_pylist([example._asdict() for example in examples], _SCHEMA)
            )


def _scored(classifier: PairClassifier, maker: ExampleMaker) -> tuple[list[int], Scores]:
    """Labels and probabilities, with the work shared among the processes."""
    labels: list[int] = []
    scores: list[float] = []
    with progress("Measuring", len(maker.rows), "pairs", disable=rank() > 0) as bar:
        for chunk in _chunks(maker):
            own = chunk[rank() :: world_size()]
            labels += [example.label for example in own]
            scores += classifier.probabilities(own).tolist()
            bar.update(min(_CHUNK, len(maker.rows) - bar.n))
    return [label for part in gathered(labels) for label in part], np.concatenate(gathered(scores))


def _chunks(maker: ExampleMaker) -> Iterator[list[Example]]:
    positions = range(len(maker.rows))
    return (list(maker.examples(positions[start : start + _CHUNK])) for start in positions[::_CHUNK])
