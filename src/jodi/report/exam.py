"""The examples that every system in a report is scored on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jodi.corpus.columns import ReadOptions
from jodi.corpus.sources import AlignedFiles, Source, is_hub_dataset
from jodi.corpus.splits import Hashes, Rows, distinct_rows, pair_hashes, sample_rows
from jodi.corpus.store import PairStore
from jodi.errors import JodiError
from jodi.languages import Language
from jodi.report.entrants import Entrant, hashes_of
from jodi.tasks.pairs.negatives import Example, ExampleMaker
from jodi.training.data import language_of
from jodi.training.run import EXAMPLE_FILES

SEED = 42
SEEN = "a run was trained on one of its sentences"


@dataclass
class Exam:
    """`probes` are extra false pairs for the catch rates, made when the data names no kinds of its own."""

    examples: list[Example]
    probes: list[Example]
    language: Language | None
    about: dict[str, Any]

    @cached_property
    def labels(self) -> Rows:
        return np.array([example.label for example in self.examples])

    @property
    def everything(self) -> list[Example]:
        return self.examples + self.probes


def set_exam(
    entrants: list[Entrant], sources: list[Source], options: ReadOptions, max_rows: int | None
) -> Exam:
    if sources:
        store = PairStore.open(sources, options)
        rows = distinct_rows(store.keys)
    else:
        store, rows = _common_held_out(entrants)
    dropped = store.dropped.copy()
    dropped["duplicate" if sources else "not held out by every run"] += len(store) - len(rows)
    fresh = rows[_unseen(entrants, store.keys["src"][rows], store.keys["tgt"][rows])]
    dropped[SEEN] += len(rows) - len(fresh)
    if len(fresh) < 2:
        raise JodiError(
            f"Only {len(fresh)} of the {len(store):,} rows can be used: {dropped[SEEN]:,} share a sentence with a "
            "run's training data. Give --data with pairs that no run was trained on."
        )
    sample = sample_rows(store.keys, fresh, max_rows, SEED)
    dropped["outside the --max-rows sample"] += len(fresh) - len(sample)

    language = language_of(store, options.language)
    maker = ExampleMaker(store, sample, SEED, language)
    examples = _usable(entrants, maker.all_examples())
    if len({example.label for example in examples}) < 2:
        raise JodiError(
            "The test rows all have one label, and a report needs true and false pairs. Add the other kind, "
            "or remove the `label` column and Jodi will make false pairs itself."
        )
    kinds = {example.kind for example in examples}
    probes = _usable(entrants, maker.probes()) if kinds <= {"true", "shuffled", "labelled"} else []
    about = {
        "sources": [name_of(source) for source in sources],
        "fingerprint": store.fingerprint,
        "language": language and language.name,
        "examples": len(examples),
        "true_pairs": sum(example.label for example in examples),
        "false_pairs_are_shuffled": kinds == {"true", "shuffled"},
        "noise_is_made_by_jodi": bool(probes),
        "dropped": dict(+dropped),
        "overlap_not_checked": [entrant.name for entrant in entrants if not entrant.overlap_checked],
    }
    return Exam(examples, probes, language, about)


def _unseen(entrants: Sequence[Entrant], src: Hashes, tgt: Hashes) -> NDArray[np.bool_]:
    return np.all([entrant.unseen(src, tgt).any(axis=0) for entrant in entrants], axis=0)


def _usable(entrants: Sequence[Entrant], examples: list[Example]) -> list[Example]:
    """A false pair can join sentences from two folds, which no fold's model may judge."""
    return [
        example for example, ok in zip(examples, _unseen(entrants, *hashes_of(examples)), strict=True) if ok
    ]


def _common_held_out(entrants: list[Entrant]) -> tuple[PairStore, Rows]:
    """The smallest held-out split, if it is mostly held out by every other run too."""
    fix = "Give a test file with --data."
    for entrant in entrants:
        if entrant.record is None:
            raise JodiError(f"{entrant.name} has no run folder, so its held-out split is not known. {fix}")
    stores = [
        PairStore.open([member.file(EXAMPLE_FILES["test"]) for member in entrant.members], ReadOptions())
        for entrant in entrants
    ]
    common = reduce(np.intersect1d, (_pair_keys(store)[store.keys["label"] == 1] for store in stores))
    store = min(stores, key=len)
    true = store.keys["label"] == 1
    shared = true & np.isin(_pair_keys(store), common)
    if shared.sum() * 2 < true.sum():
        names = ", ".join(entrant.name for entrant in entrants)
        raise JodiError(
            f"The runs {names} have no held-out split in common: their data or splits differ. {fix}"
        )
    return store, np.flatnonzero(shared | ~true)


def _pair_keys(store: PairStore) -> Hashes:
    return pair_hashes(store.keys["src"], store.keys["tgt"])


def name_of(source: Source) -> str:
    if isinstance(source, AlignedFiles):
        return f"{source.src.name} and {source.tgt.name}"
    return str(source) if is_hub_dataset(source) else Path(source).name or str(source)
