import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jodi.encoding.sentences import unit_length
from jodi.mining import search
from jodi.mining.embeddings import Embeddings
from jodi.mining.order import _longest_rising


def sharded(vectors, size):
    return Embeddings(
        [part.astype(np.float16) for part in np.split(vectors, range(size, len(vectors), size))]
    )


@given(st.integers(1, 60), st.integers(1, 60), st.integers(1, 25))
def test_exact_search_agrees_with_the_whole_matrix(queries, base, shard):
    random = np.random.default_rng([queries, base])
    queries, base = (
        sharded(unit_length(random.normal(size=(count, 12))), shard) for count in (queries, base)
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "_BASE_BLOCK", 7)
        found = search.nearest(queries, base, 4)
    cosines = queries[:] @ base[:].T
    assert found.cosines == pytest.approx(np.sort(cosines)[:, :-5:-1], abs=1e-6)
    assert np.take_along_axis(cosines, found.places, 1) == pytest.approx(found.cosines, abs=1e-6)


@pytest.mark.parametrize("dimensions", [64, 50])
def test_the_index_finds_planted_partners_and_gives_their_full_cosines(dimensions):
    random = np.random.default_rng(0)
    base = unit_length(random.normal(size=(3000, dimensions)))
    queries = sharded(unit_length(base + 0.05 * random.normal(size=base.shape)), 700)
    found = search.nearest_by_index(queries, sharded(base, 700), 4)
    assert (found.places[:, 0] == np.arange(3000)).mean() > 0.98
    assert found.cosines == pytest.approx(np.vecdot(base[found.places], queries[:][:, None]), abs=2e-3)


@given(st.lists(st.integers(0, 20), max_size=25))
def test_the_chain_of_anchors_is_a_longest_rising_one(values):
    longest = []
    for value in values:
        longest.append(
            1
            + max(
                (size for size, earlier in zip(longest, values, strict=False) if earlier < value), default=0
            )
        )
    chain = _longest_rising(np.array(values))
    assert len(chain) == max(longest, default=0)
    assert (np.diff(chain) > 0).all() and (np.diff(np.array(values)[chain]) > 0).all()
