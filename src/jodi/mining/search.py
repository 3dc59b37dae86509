"""Nearest neighbours by cosine, on the GPU if there is one. A large base is clustered, and searched in part."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from jodi.corpus.splits import Rows
from jodi.encoding.sentences import Vectors
from jodi.mining.embeddings import Embeddings
from jodi.progress import progress
from jodi.runtime.fast.linear import product_with
from jodi.runtime.hardware import choose_device, to_device

MOST_EXACT_COMPARISONS = {"cpu": 50_000**2, "mps": 200_000**2, "cuda": 1_000_000**2}
_FEWEST_INDEXED = 10_000
# The base is read once for each block of queries, and one product holds at most _PRODUCT_ROWS by _BASE_BLOCK cosines.
_QUERY_BLOCK = {"cpu": 65_536, "mps": 65_536, "cuda": 262_144}
_PRODUCT_ROWS = {"cpu": 1024, "mps": 2048, "cuda": 8192}
_BASE_BLOCK = 16_384
_PROBES = 32
_TRAINING_ROWS_PER_CLUSTER = 40
_TRAINING_ROUNDS = 10


class Neighbours(NamedTuple):
    """For each query, the nearest first. `places` are positions in the base."""

    places: Rows
    cosines: Vectors


def nearest(queries: Embeddings, base: Embeddings, count: int) -> Neighbours:
    """At most `count` neighbours, and fewer only if the base has fewer."""
    is_small = (
        len(queries) * len(base) <= MOST_EXACT_COMPARISONS[choose_device().type]
        or min(len(queries), len(base)) < _FEWEST_INDEXED
    )
    return (nearest_exactly if is_small else nearest_by_index)(queries, base, count)


def nearest_exactly(queries: Embeddings, base: Embeddings, count: int) -> Neighbours:
    return _search(queries, base, count, None)


def nearest_by_index(queries: Embeddings, base: Embeddings, count: int) -> Neighbours:
    return _search(queries, base, count, _Index(base))


class _Index:
    """An inverted file: the base in clusters, of which each query visits those with the nearest centres."""

    def __init__(self, base: Embeddings) -> None:
        centres = _cluster_centres(base, round(2 * math.sqrt(len(base))))
        homes = np.empty(len(base), np.int64)
        with progress("Indexing", len(base), "sentences") as bar:
            for block in _blocks(len(base), _BASE_BLOCK):
                homes[block] = _most_similar(_vectors(base, block), centres, 1)[1].cpu().numpy().ravel()
                bar.update(block.stop - block.start)
        # With no empty cluster, each visit finds a neighbour.
        filled, homes = np.unique(homes, return_inverse=True)
        self._centres, self._members = centres[filled], _grouped(homes, len(filled))

    def visits(self, queries: Tensor, count: int) -> Iterator[tuple[Rows, Rows]]:
        """For each cluster: the queries that visit it, and its members."""
        probed = _most_similar(queries, self._centres, max(_PROBES, count))[1].cpu().numpy()
        for visitors, members in zip(
            _grouped(probed.ravel(), len(self._members)), self._members, strict=True
        ):
            if len(visitors):
                yield visitors // probed.shape[1], members


def _search(queries: Embeddings, base: Embeddings, count: int, index: _Index | None) -> Neighbours:
    count, device = min(count, len(base)), choose_device()
    found = Neighbours(np.empty((len(queries), count), np.int64), np.empty((len(queries), count), np.float32))
    with progress("Searching", len(queries), "sentences") as bar:
        for block in _blocks(len(queries), _QUERY_BLOCK[device.type]):
            vectors = _vectors(queries, block)
            cosines = torch.full((len(vectors), count), -2.0, device=device)
            places = torch.zeros((len(vectors), count), dtype=torch.int64, device=device)
            everything = [(np.arange(len(vectors)), np.arange(len(base)))]
            for visitors, members in index.visits(vectors, count) if index else everything:
                rows = to_device(visitors, device)
                asking = vectors.index_select(0, rows) if index else vectors
                for part in _blocks(len(members), _BASE_BLOCK):
                    new_cosines, columns = _most_similar(asking, _vectors(base, members[part]), count)
                    new_places = to_device(members[part], device)[columns]
                    cosines[rows], best = torch.cat([cosines[rows], new_cosines], 1).topk(count)
                    places[rows] = torch.cat([places[rows], new_places], 1).gather(1, best)
            found.places[block], found.cosines[block] = places.cpu().numpy(), cosines.cpu().numpy()
            bar.update(len(vectors))
    return found


def _cluster_centres(base: Embeddings, count: int) -> Tensor:
    """Spherical k-means on a sample."""
    random = np.random.default_rng(0)
    size = min(len(base), _TRAINING_ROWS_PER_CLUSTER * count)
    sample = _vectors(base, random.choice(len(base), size, replace=False))
    centres, on_host = sample[:count], sample.cpu()
    for _ in range(_TRAINING_ROUNDS):
        homes = _most_similar(sample, centres, 1)[1].cpu().ravel()
        # A GPU adds in no fixed order, and the same input must give the same pairs.
        sums = torch.zeros(centres.shape).index_add_(0, homes, on_host)
        centres = torch.nn.functional.normalize(sums).to(sample.device)
    return centres


def _most_similar(queries: Tensor, candidates: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """Each query's highest cosines, and which candidates they are with."""
    product, count = product_with(candidates), min(count, len(candidates))
    parts = [product(part).topk(count) for part in queries.split(_PRODUCT_ROWS[queries.device.type])]
    return torch.cat([part.values for part in parts]), torch.cat([part.indices for part in parts])


def _vectors(embeddings: Embeddings, places: slice | Rows) -> Tensor:
    return to_device(embeddings[places], choose_device())


def _grouped(labels: Rows, count: int) -> list[Rows]:
    """The positions of each label."""
    return np.split(np.argsort(labels, kind="stable"), np.bincount(labels, minlength=count).cumsum()[:-1])


def _blocks(length: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]
