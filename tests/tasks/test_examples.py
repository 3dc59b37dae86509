from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jodi import JodiError
from jodi.corpus.options import ReadOptions
from jodi.corpus.row_languages import CorpusLanguages
from jodi.corpus.store import PairStore
from jodi.tasks.batches import plain_backend
from jodi.tasks.data import SplitCorpus
from jodi.tasks.pairs.kinds import MEASURED_KINDS
from jodi.tasks.pairs.measuring import measure
from jodi.tasks.pairs.metrics import choose_threshold
from jodi.tasks.pairs.negatives import ExampleMaker
from jodi.tasks.pairs.partners import shuffled_partners
from jodi.tasks.pairs.task import PairTask
from jodi.tasks.pairs.tokenized import encode_pairs
from jodi.tasks.tokenizer_check import check_tokenizer
from jodi.training.examples import tokenized_examples
from jodi.training.recipe import load_recipe
from support import sample_pairs, tiny_tokenizer, write_pairs


def examples_of(path, rows=None, **settings):
    store = PairStore.open([path], ReadOptions())
    rows = np.arange(len(store)) if rows is None else rows
    return list(ExampleMaker(store, rows, 42, CorpusLanguages(store), **settings).examples())


@given(
    st.lists(st.integers(0, 6), min_size=2, max_size=40).filter(lambda f: len(set(f)) > 1), st.integers(0, 99)
)
def test_a_partner_is_never_of_the_same_family(family, seed):
    family = np.array(family)
    partners = shuffled_partners(family, seed)
    assert (family[partners] != family).all()
    if np.bincount(family).max() * 2 <= len(family):
        assert sorted(partners) == list(range(len(family)))


def test_no_negative_is_a_true_pair_even_through_rows_left_out(tmp_path):
    greetings = [(src, tgt) for src in ("Hello.", "Good day.") for tgt in ("नमस्ते।", "नमस्कार।")]
    path = write_pairs(tmp_path / "pairs.tsv", greetings + sample_pairs()[:2])
    examples = examples_of(path, np.array([0, 3, 4, 5]))
    assert [example.label for example in examples] == [1, 0] * 4
    assert not {example[:2] for example in examples if not example.label} & set(greetings)


def test_labelled_rows_are_used_as_labelled(tmp_path):
    rows = [("Yes.", "हाँ।", 1), ("No.", "हाँ।", 0)]
    examples = examples_of(write_pairs(tmp_path / "pairs.tsv", rows, ("src", "tgt", "label")))
    assert [example[:3] for example in examples] == rows


def test_hard_negatives_are_balanced_mixed_and_repeatable(corpus):
    mix = dict.fromkeys(MEASURED_KINDS, 1.0) | {"number": 5.0, "name": 3.0}
    examples = examples_of(corpus, mix=mix)
    kinds = Counter(example.kind for example in examples)
    assert kinds.pop("true") == kinds.total() == 120
    assert kinds.keys() == mix.keys()
    assert not {example[:2] for example in examples if not example.label} & set(sample_pairs())
    assert examples == examples_of(corpus, mix=dict(reversed(mix.items())))


def test_a_neighbour_comes_from_the_same_document(tmp_path):
    rows = [(*pair, number // 2) for number, pair in enumerate(sample_pairs()[:8])]
    path = write_pairs(tmp_path / "pairs.tsv", rows, ("src", "tgt", "doc_id"))
    document = {sentence: row[2] for row in rows for sentence in row[:2]}
    negatives = examples_of(path, mix={"neighbour": 1})[1::2]
    assert [(document[pair.src], document[pair.tgt], pair.kind) for pair in negatives] == [
        (n // 2, n // 2, "neighbour") for n in range(8)
    ]


@pytest.mark.real_model
def test_the_nearest_negative_is_on_the_same_subject(tmp_path):
    rows = [
        ("The doctor gave me some tablets.", "डॉक्टर ने मुझे कुछ गोलियाँ दीं।"),
        ("Our bowler took three wickets.", "हमारे गेंदबाज़ ने तीन विकेट लिए।"),
        ("The nurse checked his fever.", "नर्स ने उसका बुखार जाँचा।"),
        ("India won the cricket match.", "भारत ने क्रिकेट मैच जीता।"),
    ]
    subject = {sentence: number % 2 for number, row in enumerate(rows) for sentence in row}
    negatives = examples_of(write_pairs(tmp_path / "pairs.tsv", rows), mix={"nearest": 1})[1::2]
    assert all(subject[pair.src] == subject[pair.tgt] and pair.kind == "nearest" for pair in negatives)


def test_examples_are_joined_as_the_tokenizer_would_and_cut_side_by_side(corpus):
    examples, tokenizer = examples_of(corpus), tiny_tokenizer()
    whole, cut = (encode_pairs(examples, plain_backend(tokenizer), most) for most in (128, 6))
    expected = tokenizer(*zip(*(example[:2] for example in examples), strict=True))
    assert (whole["input_ids"], whole["token_type_ids"]) == (
        expected["input_ids"],
        expected["token_type_ids"],
    )
    assert max(max(types.count(0) - 2, types.count(1) - 1) for types in cut["token_type_ids"]) == 6
    assert cut["truncated"] == [
        len(short) < len(long) for short, long in zip(cut["input_ids"], whole["input_ids"], strict=True)
    ]


def test_the_cache_is_reused_until_it_is_damaged_or_anything_changes(corpus, unseen_corpus, monkeypatch):
    def cache_file(path=corpus, tokenizer=None, **settings):
        data = SplitCorpus(PairStore.open([path], ReadOptions()), load_recipe("mbert", **settings))
        examples = tokenized_examples(PairTask.for_data(data), data, "train", tokenizer or tiny_tokenizer())
        return Path(examples.cache_files[0]["filename"])

    first = cache_file()
    whole = first.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr("jodi.tasks.pairs.task.encode_pairs", None)
        assert cache_file() == first
    first.write_bytes(whole[: len(whole) // 2])
    assert cache_file().read_bytes() == whole
    others = [
        cache_file(unseen_corpus),
        cache_file(tokenizer=tiny_tokenizer(strip_accents=True)),
        cache_file(max_tokens=17),
        cache_file(negatives="omission"),
    ]
    monkeypatch.setattr("jodi.training.examples.fingerprint_code", lambda *_: "edited")
    assert len({first, *others, cache_file()}) == 6


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"strip_accents": True}, "strips vowel signs"), ({"devanagari": False}, "100% of the Hindi words")],
)
def test_a_tokenizer_that_loses_the_text_is_refused(settings, message):
    hindi = [
        tgt
        for _, tgt in sample_pairs()[:50]
        if not any(letter.isascii() and letter.isalpha() for letter in tgt)
    ]
    check_tokenizer(tiny_tokenizer(), "tiny", hindi, "Hindi")
    with pytest.raises(JodiError, match=message):
        check_tokenizer(tiny_tokenizer(**settings), "tiny", hindi, "Hindi")


def test_metrics_on_a_worked_example():
    labels, scores = [1, 1, 1, 0], [0.9, 0.8, 0.4, 0.6]
    loss = -np.log([0.9, 0.8, 0.4, 0.4]).mean()
    expected = {"accuracy": 0.5, "precision": 2 / 3, "recall": 2 / 3, "f1": 2 / 3, "loss": loss, "auc": 2 / 3}
    assert measure(labels, scores) == pytest.approx(expected | {"examples": 4})
    assert choose_threshold(labels, scores) == pytest.approx(0.7)
