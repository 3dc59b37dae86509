"""Nearest neighbours by cosine: exact for small inputs, else from a compressed index and re-scored."""

import math
from typing import Any, NamedTuple

import numpy as np
import torch

from jodi.corpus.splits import Rows
from jodi.encoding.sentences import Vectors
from jodi.mining.embeddings import Embeddings
from jodi.progress import progress
from jodi.runtime.hardware import choose_device

MOST_EXACT_COMPARISONS = 50_000**2
_QUERY_BLOCK = 2048
_BASE_BLOCK = 16_384
_FEWEST_INDEXED = 10_000
_PROBES = 32
_SHORTLIST = 32
_TRAINING_ROWS_PER_LIST = 40


class Neighbours(NamedTuple):
    """For each query, the nearest first. `places` are positions in the base."""

    places: Rows
    cosines: Vectors


def nearest(queries: Embeddings, base: Embeddings, count: int) -> Neighbours:
    """At most `count` neighbours, and fewer only if the base has fewer."""
    is_small = (
        len(queries) * len(base) <= MOST_EXACT_COMPARISONS or min(len(queries), len(base)) < _FEWEST_INDEXED
    )
    return (nearest_exactly if is_small else nearest_by_index)(queries, base, count)


def nearest_exactly(queries: Embeddings, base: Embeddings, count: int) -> Neighbours:
    count, device = min(count, len(base)), choose_device()
    found = Neighbours(
        np.zeros((len(queries), count), np.int64), np.full((len(queries), count), -2, np.float32)
    )
    for start in range(0, len(base), _BASE_BLOCK):
        block = torch.from_numpy(base[start : start + _BASE_BLOCK]).to(device)
        for own in _blocks(len(queries)):
            cosines, places = (torch.from_numpy(queries[own]).to(device) @ block.T).topk(
                min(count, len(block))
            )
            found.places[own], found.cosines[own] = _best(
                np.hstack([found.places[own], places.cpu().numpy() + start]),
                np.hstack([found.cosines[own], cosines.cpu().numpy()]),
                count,
            )
    return found


def nearest_by_index(queries: Embeddings, base: Embeddings, count: int) -> Neighbours:
    index = _index_of(base)
    found = Neighbours(np.empty((len(queries), count), np.int64), np.empty((len(queries), count), np.float32))
    with progress("Searching", len(queries), "sentences") as bar:
        for own in _blocks(len(queries), _QUERY_BLOCK // 4):
            vectors = queries[own]
            # Where the probed lists hold too few vectors, the index fills up with -1.
            shortlist = index.search(vectors, _SHORTLIST)[1]
            cosines = np.vecdot(base[shortlist], vectors[:, None])
            found.places[own], found.cosines[own] = _best(
                shortlist.clip(min=0), cosines * (shortlist >= 0), count
            )
            bar.update(len(vectors))
    return found


def _index_of(base: Embeddings) -> Any:
    """Inverted lists, with one bit for each dimension of a vector's offset from its list's centre."""
    import faiss

    lists, width = round(2 * math.sqrt(len(base))), -(-base.dimensions // 8) * 8
    padding = f"Pad{width}," if width > base.dimensions else ""
    index = faiss.index_factory(
        base.dimensions, f"{padding}IVF{lists},PQ{width // 4}x4fsr", faiss.METRIC_INNER_PRODUCT
    )
    inverted = faiss.extract_index_ivf(index)
    inverted.nprobe, inverted.cp.min_points_per_centroid = _PROBES, 1
    size = min(len(base), _TRAINING_ROWS_PER_LIST * lists)
    index.train(base[np.sort(np.random.default_rng(0).choice(len(base), size, replace=False))])
    with progress("Indexing", len(base), "sentences") as bar:
        for own in _blocks(len(base), 4 * _BASE_BLOCK):
            index.add(base[own])
            bar.update(own.stop - own.start)
    return index


def _best(places: Rows, cosines: Vectors, count: int) -> Neighbours:
    order = np.argsort(-cosines, axis=1, kind="stable")[:, :count]
    return Neighbours(np.take_along_axis(places, order, 1), np.take_along_axis(cosines, order, 1))


def _blocks(length: int, size: int = _QUERY_BLOCK) -> list[slice]:
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]
