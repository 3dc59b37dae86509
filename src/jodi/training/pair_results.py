"""Measure a pair model: its threshold on the validation slice, then its figures on the held-out split."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow
from pyarrow.parquet import ParquetWriter

from jodi.corpus.splits import Rows
from jodi.progress import progress
from jodi.runtime.processes import gathered, rank, world_size
from jodi.tasks.pairs.classifier import PairClassifier, Scores
from jodi.tasks.pairs.metrics import catch_rates, choose_threshold, measure
from jodi.tasks.pairs.negatives import Example, ExampleMaker

_CHUNK = 1000
_SCHEMA = pyarrow.schema({"src": "string", "tgt": "string", "label": "int8", "kind": "string"})


def measure_run(
    classifier: PairClassifier, for_validation: ExampleMaker, held_out: ExampleMaker
) -> tuple[float, dict[str, Any]]:
    """The threshold and the results."""
    validation = _scored(classifier, _chunks(for_validation), "validation")
    labels, scores = _scored(classifier, _chunks(held_out), "held-out", 2 * len(held_out.rows))
    threshold = choose_threshold(*validation)
    probes = held_out.probes()
    _, probe_scores = _scored(classifier, [probes], "noisy")
    kinds = ["true"] * int(labels.sum()) + [probe.kind for probe in probes]
    return threshold, {
        "validation": measure(*validation) | {"examples": len(validation[0])},
        "test": measure(labels, scores) | {"examples": len(labels)},
        "noise": catch_rates(kinds, np.concatenate([scores[labels == 1], probe_scores]), threshold),
    }


def write_examples(maker: ExampleMaker, path: Path) -> None:
    with ParquetWriter(path, _SCHEMA) as writer:
        for examples in _chunks(maker):
            writer.write_table(
                pyarrow.Table.from_pylist([example._asdict() for example in examples], _SCHEMA)
            )


def _scored(
    classifier: PairClassifier, chunks: Iterable[list[Example]], name: str, total: int | None = None
) -> tuple[Rows, Scores]:
    """Labels and probabilities in order, with the work shared among the processes."""
    labels, scores = [], []
    with progress(f"Scoring {name} examples", total, "examples", disable=rank() > 0) as bar:
        for chunk in chunks:
            labels += [example.label for example in chunk]
            scores.append(np.empty(len(chunk)))
            for place, part in enumerate(gathered(classifier.probabilities(chunk[rank() :: world_size()]))):
                scores[-1][place :: world_size()] = part
            bar.update(len(chunk))
    return np.array(labels), np.concatenate(scores)


def _chunks(maker: ExampleMaker) -> Iterator[list[Example]]:
    positions = range(len(maker.rows))
    return (list(maker.examples(positions[start : start + _CHUNK])) for start in positions[::_CHUNK])
