"""Remember where each key first appeared, in 16 bytes a key. A dict would take seven times as much."""

import numpy as np

from jodi.corpus.splits import Hashes


class FirstPlaces:
    """Sorted runs of keys, each under half the size of the one before, so that a look-up searches few."""

    def __init__(self) -> None:
        self._runs: list[tuple[Hashes, Hashes]] = []

    def add(self, keys: list[int], places: list[int]) -> list[int | None]:
        """For each key, the place where it first appeared, or None if it is new."""
        distinct, first, inverse = np.unique(
            np.array(keys, np.uint64), return_index=True, return_inverse=True
        )
        earliest = np.array(places, np.uint64)[first]
        is_new = np.ones(len(distinct), bool)
        for run_keys, run_places in self._runs:
            nearest = np.searchsorted(run_keys, distinct).clip(max=len(run_keys) - 1)
            found = run_keys[nearest] == distinct
            earliest[found] = run_places[nearest[found]]
            is_new &= ~found
        if is_new.any():
            self._keep(distinct[is_new], earliest[is_new])
        earlier: list[int | None] = earliest[inverse].tolist()
        for position in first[is_new].tolist():
            earlier[position] = None
        return earlier

    def _keep(self, keys: Hashes, places: Hashes) -> None:
        while self._runs and len(self._runs[-1][0]) <= 2 * len(keys):
            run_keys, run_places = self._runs.pop()
            slots = np.searchsorted(run_keys, keys)
            keys, places = np.insert(run_keys, slots, keys), np.insert(run_places, slots, places)
        self._runs.append((keys, places))
