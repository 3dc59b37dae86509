"""The runs that a report compares."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jodi.corpus.splits import Hashes
from jodi.errors import JodiError
from jodi.progress import progress
from jodi.tasks.pairs.classifier import Scores
from jodi.tasks.pairs.negatives import Example
from jodi.text.keys import sentence_hash
from jodi.training.run import RUNS, Run, finished_runs, load_members

_CHUNK = 1024


@dataclass
class Entrant:
    """One model, or one for each fold of a cross-validated run."""

    name: str
    members: list[Run]

    @property
    def record(self) -> dict[str, Any] | None:
        return self.members[0].record

    @property
    def task(self) -> str:
        return self.members[0].task

    @property
    def overlap_checked(self) -> bool:
        return bool(self.record and self.record["data"]["seen_all"])

    @cached_property
    def _seen(self) -> list[Hashes]:
        return [
            np.empty(0, np.uint64) if (seen := member.seen()) is None else seen for member in self.members
        ]

    def unseen(self, src: Hashes, tgt: Hashes) -> NDArray[np.bool_]:
        """For each member and pair, whether the member was trained on neither sentence."""
        return np.array([~np.isin(src, seen) & ~np.isin(tgt, seen) for seen in self._seen])

    def score(self, examples: Sequence[Example]) -> tuple[Scores, dict[str, float]]:
        """Each member's probabilities, NaN where it has seen a sentence, and the model's size and speed."""
        unseen = self.unseen(*hashes_of(examples))
        scores = np.full(unseen.shape, np.nan)
        seconds = 0.0
        with progress(f"Scoring with {self.name}", int(unseen.sum()), "examples") as bar:
            for member, row, usable in zip(self.members, scores, unseen, strict=True):
                classifier = member.classifier
                classifier.probabilities(examples[:1])
                started = time.perf_counter()
                for places in np.array_split(np.flatnonzero(usable), usable.sum() // _CHUNK + 1):
                    row[places] = classifier.probabilities([examples[place] for place in places])
                    bar.update(len(places))
                seconds += time.perf_counter() - started
                member.unload()
        return scores, {
            "parameters": classifier.model.num_parameters(),
            "pairs_per_second": unseen.sum() / seconds,
        }


def find_entrants(runs: Sequence[str | Path]) -> list[Entrant]:
    given = list(dict.fromkeys(runs or finished_runs()))
    if not given:
        raise JodiError(
            f"There is no finished run under {RUNS}/. Train one, or name a run folder or a Hub model."
        )
    members = [load_members(run) for run in given]
    names = [
        Path(run).resolve().name if len(found) > 1 else found[0].name
        for run, found in zip(given, members, strict=True)
    ]
    return [
        Entrant(name if names.count(name) == 1 else str(run), found)
        for name, run, found in zip(names, given, members, strict=True)
    ]


def hashes_of(examples: Sequence[Example]) -> tuple[Hashes, Hashes]:
    hashes = np.array([(sentence_hash(src), sentence_hash(tgt)) for src, tgt, *_ in examples], np.uint64)
    src, tgt = hashes.reshape(-1, 2).T
    return src, tgt
