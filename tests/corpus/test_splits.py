import os
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jodi import JodiError
from jodi.corpus.options import ReadOptions
from jodi.corpus.schema import UNLABELLED
from jodi.corpus.splits import PARTS, split_corpus
from jodi.corpus.store import KEY_FIELDS, PairStore
from support import write_pairs


def keys_of(rows):
    """Rows are (English number, Hindi number, group, label)."""
    return np.array(
        [(1000_000 + src, 2000_000 + tgt, group, 0, label) for src, tgt, group, label in rows],
        [(field, np.uint64) for field in KEY_FIELDS[:5]],
    )


def plain(count):
    return [(number, number, 0, UNLABELLED) for number in range(count)]


def sizes(split):
    return [len(split.rows[part]) for part in PARTS]


extra_rows = st.lists(
    st.tuples(st.integers(0, 150), st.integers(0, 150), st.integers(0, 9), st.integers(0, 2)), max_size=40
)


@given(extra_rows, st.integers(0, 99), st.none() | st.integers(20, 200))
def test_no_sentence_or_group_is_in_two_parts_and_every_row_is_counted(extra, seed, max_rows):
    keys = keys_of(plain(120) + extra)
    split = split_corpus(keys, seed=seed, max_rows=max_rows)
    for first, second in combinations(split.rows.values(), 2):
        for field in ("src", "tgt", "group"):
            assert not set(keys[field][first]) & set(keys[field][second]) - {0}
    assert sum(sizes(split)) + split.dropped.total() == len(keys)


def test_the_split_is_90_to_10_and_ignores_the_order_of_the_file():
    keys = keys_of(plain(1000))
    split = split_corpus(keys, seed=42)
    assert sizes(split) == [810, 90, 100]
    assert set(999 - split_corpus(keys[::-1], seed=42).rows["test"]) == set(split.rows["test"])
    assert len(set(split_corpus(keys, seed=1).rows["test"]) & set(split.rows["test"])) < 30


def test_a_sample_comes_from_the_whole_file_and_nests_in_the_full_split():
    keys = keys_of(plain(1000))
    whole, sample = split_corpus(keys, seed=42), split_corpus(keys, seed=42, max_rows=200)
    assert sizes(sample) == [162, 18, 20]
    assert 400 < sample.rows["train"].mean() < 600
    assert all(set(sample.rows[part]) < set(whole.rows[part]) for part in PARTS)


def test_folds_hold_out_each_row_once():
    held_out = [
        split_corpus(keys_of(plain(100)), seed=42, fold=(index, 4)).rows["test"] for index in range(4)
    ]
    assert [len(rows) for rows in held_out] == [25] * 4
    assert sorted(np.concatenate(held_out)) == list(range(100))


@pytest.mark.parametrize("seed", range(5))
def test_shuffled_false_pairs_do_not_chain_a_labelled_file_together(seed):
    others = np.random.default_rng(seed).permutation(500)
    keys = keys_of([(n, n, 0, 1) for n in range(500)] + [(n, others[n], 0, 0) for n in range(500)])
    split = split_corpus(keys, seed=seed)
    assert 90 <= len(split.rows["test"]) <= 110
    assert 0.45 < keys["label"][split.rows["test"]].mean() < 0.55
    assert split.dropped["false pair across the split"] < 10


@pytest.mark.parametrize("seed", range(5))
def test_one_huge_group_goes_to_training(seed):
    rows = [(n, n, 7 * (n < 300), UNLABELLED) for n in range(400)]
    assert split_corpus(keys_of(rows), seed=seed).rows["test"].min() >= 300


@pytest.mark.parametrize("rows", [plain(1), plain(3), [(n, n, 7, UNLABELLED) for n in range(50)]])
def test_too_few_groups_are_refused(rows):
    with pytest.raises(JodiError, match="Too few separate rows"):
        split_corpus(keys_of(rows), seed=42)


def test_a_file_that_changes_within_one_mtime_is_read_again(tmp_path):
    path = write_pairs(tmp_path / "pairs.tsv", [("One cat.", "एक बिल्ली।")])
    before, times = PairStore.open([path], ReadOptions()), path.stat()
    write_pairs(path, [("One bat.", "एक बिल्ली।")])
    os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))
    after = PairStore.open([path], ReadOptions())
    assert after[0].src == "One bat." and after.fingerprint != before.fingerprint


def test_the_fingerprint_follows_the_pairs_not_the_file(tmp_path):
    clean = write_pairs(tmp_path / "a.tsv", [("One cat.", "एक बिल्ली।")])
    (tmp_path / "b.csv").write_text("\ufeffEnglish;Hindi\r\nOne cat.;एक बिल्ली।\r\n", encoding="utf-8")
    assert (
        len({PairStore.open([path], ReadOptions()).fingerprint for path in (clean, tmp_path / "b.csv")}) == 1
    )
