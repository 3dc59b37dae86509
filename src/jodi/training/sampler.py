"""Training batches that depend on the seed and the epoch alone, not on the devices or a restart."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

# Examples are sorted by length within pools of this many batches.
_POOL = 50


class LengthGroupedBatches:
    """This process's pieces of each global batch, as example numbers and the piece's share of the batch."""

    def __init__(
        self, lengths: NDArray[Any], batch_size: int, seed: int, *, rank: int, world_size: int, pieces: int
    ) -> None:
        self.lengths, self.batch_size, self.seed = lengths, batch_size, seed
        self.rank, self.world_size, self.pieces = rank, world_size, pieces
        self.epoch = 0
        self.skipped = 0

    @property
    def steps(self) -> int:
        return math.ceil(len(self.lengths) / self.batch_size)

    def __len__(self) -> int:
        return self.steps * self.pieces

    def __iter__(self) -> Iterator[tuple[list[int], float]]:
        skipped, self.skipped = self.skipped, 0
        random = np.random.default_rng([self.seed, self.epoch])
        order = random.permutation(len(self.lengths))
        for start in range(0, len(order), pool_size := _POOL * self.batch_size):
            pool = order[start : start + pool_size]
            pool[:] = pool[np.argsort(self.lengths[pool], kind="stable")]
        for step in random.permutation(self.steps)[skipped // self.pieces :]:
            batch = order[step * self.batch_size : (step + 1) * self.batch_size]
            for piece in range(self.pieces):
                numbers = batch[self.rank * self.pieces + piece :: self.world_size * self.pieces]
                # A process with nothing to do still has to take part in the step, with no weight.
                yield (numbers if len(numbers) else batch[:1]).tolist(), len(numbers) / len(batch)
