"""Sentence vectors in half precision, in shards on disk."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray

from jodi.corpus.splits import Rows
from jodi.encoding.sentences import SentenceEncoder, Vectors
from jodi.mining.sentences import Sentences
from jodi.mining.workspace import Workspace
from jodi.progress import progress
from jodi.runtime.processes import rank, world_size

SHARD_ROWS = 4096
# A mapped shard holds a file open, so a large input gets larger shards instead of more.
_MOST_SHARDS = 100


class Embeddings:
    """The vectors of some `rows` of the shards, all by default. Indexing gives float32."""

    def __init__(self, shards: Sequence[NDArray[Any]], rows: Rows | None = None) -> None:
        self._shards = shards
        self.rows = np.arange(sum(map(len, shards))) if rows is None else rows
        self.dimensions: int = shards[0].shape[1]

    @classmethod
    def open(cls, paths: Sequence[Path]) -> Self:
        return cls([np.load(path, mmap_mode="r").view(np.ndarray) for path in paths])

    def __len__(self) -> int:
        return len(self.rows)

    def of(self, rows: Rows) -> "Embeddings":
        return Embeddings(self._shards, rows)

    def __getitem__(self, places: slice | Rows) -> Vectors:
        rows = self.rows[places]
        shards, offsets = np.divmod(rows.ravel(), len(self._shards[0]))
        order = np.argsort(shards, kind="stable")
        numbers, starts = np.unique(shards[order], return_index=True)
        vectors = np.empty((rows.size, self.dimensions), np.float16)
        for number, members in zip(numbers, np.split(order, starts[1:]), strict=False):
            vectors[members] = self._shards[number][offsets[members]]
        # torch widens half precision many times faster than numpy.
        return torch.from_numpy(vectors).float().numpy().reshape(*rows.shape, self.dimensions)


def embed(
    sentences: Sentences, encoder: Callable[[], SentenceEncoder], name: str, workspace: Workspace
) -> Embeddings:
    """`name` must change with the sentences and the encoder."""
    size = SHARD_ROWS * -(-len(sentences) // (SHARD_ROWS * _MOST_SHARDS))
    with progress("Encoding", len(sentences), "sentences", disable=rank() > 0) as bar:

        def shard(number: int) -> NDArray[np.float16]:
            parts = []
            for start in range(number * size, min((number + 1) * size, len(sentences)), SHARD_ROWS):
                texts = sentences.texts(start, start + SHARD_ROWS)
                distinct = {text: place for place, text in enumerate(dict.fromkeys(texts))}
                vectors = encoder().embed(list(distinct)).astype(np.float16)
                parts.append(vectors[[distinct[text] for text in texts]])
                bar.update(min(len(texts) * world_size(), len(sentences) - bar.n))
            return np.concatenate(parts)

        return Embeddings.open(list(workspace.shards(name, -(-len(sentences) // size), shard)))
