from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jodi import JodiError
from jodi.corpus.pairs import ReadOptions
from jodi.corpus.store import PairStore
from jodi.languages import HINDI
from jodi.tasks.pairs import tokenized
from jodi.tasks.pairs.kinds import MEASURED_KINDS
from jodi.tasks.pairs.metrics import catch_rates, choose_threshold, measure
from jodi.tasks.pairs.negatives import ExampleMaker
from jodi.tasks.pairs.partners import shuffled_partners
from jodi.tasks.tokenizer_check import check_tokenizer
from support import sample_pairs, tiny_tokenizer, write_pairs


def maker_of(path, rows=None, **settings):
    store = PairStore.open([path], ReadOptions())
    return ExampleMaker(store, np.arange(len(store)) if rows is None else rows, 42, HINDI, **settings)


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
    examples = maker_of(path, np.array([0, 3, 4, 5])).all_examples()
    assert [example.label for example in examples] == [1, 0] * 4
    assert not {example[:2] for example in examples if not example.label} & set(greetings)


def test_labelled_rows_are_used_as_labelled(tmp_path):
    rows = [("Yes.", "हाँ।", 1), ("No.", "हाँ।", 0)]
    examples = maker_of(write_pairs(tmp_path / "pairs.tsv", rows, ("src", "tgt", "label"))).all_examples()
    assert [example[:3] for example in examples] == rows


def test_hard_negatives_are_balanced_mixed_and_repeatable(corpus):
    mix = dict.fromkeys(MEASURED_KINDS, 1.0) | {"number": 5.0, "name": 3.0}
    examples = maker_of(corpus, mix=mix).all_examples()
    kinds = Counter(example.kind for example in examples)
    assert kinds.pop("true") == kinds.total() == 120
    assert kinds.keys() == mix.keys()
    assert not {example[:2] for example in examples if not example.label} & set(sample_pairs())
    assert examples == maker_of(corpus, mix=dict(reversed(mix.items()))).all_examples()


def test_a_neighbour_comes_from_the_same_document(tmp_path):
    rows = [(*pair, number // 2) for number, pair in enumerate(sample_pairs()[:8])]
    path = write_pairs(tmp_path / "pairs.tsv", rows, ("src", "tgt", "doc_id"))
    document = {sentence: row[2] for row in rows for sentence in row[:2]}
    negatives = maker_of(path, mix={"neighbour": 1}).all_examples()[1::2]
    assert [(document[src], document[tgt], kind) for src, tgt, _, kind in negatives] == [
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
    negatives = maker_of(write_pairs(tmp_path / "pairs.tsv", rows), mix={"nearest": 1}).all_examples()[1::2]
    assert all(subject[src] == subject[tgt] and kind == "nearest" for src, tgt, _, kind in negatives)


def test_examples_are_joined_as_the_tokenizer_would_and_cut_side_by_side(corpus):
    maker, tokenizer = maker_of(corpus), tiny_tokenizer()
    whole = tokenized.tokenized_examples(maker, "whole", tokenizer, 128)
    expected = tokenizer(*zip(*(example[:2] for example in maker.all_examples()), strict=True))
    assert list(whole["input_ids"]) == expected["input_ids"]
    assert list(whole["token_type_ids"]) == expected["token_type_ids"]
    cut = tokenized.tokenized_examples(maker, "whole", tokenizer, 6)
    assert max(max(types.count(0) - 2, types.count(1) - 1) for types in cut["token_type_ids"]) == 6
    assert list(cut["truncated"]) == [
        short < long for short, long in zip(cut["length"], whole["length"], strict=True)
    ]


def test_the_cache_is_reused_until_data_tokenizer_settings_or_code_change(corpus, monkeypatch):
    def cache_file(identity="data", tokenizer=None, max_tokens=16):
        dataset = tokenized.tokenized_examples(
            maker_of(corpus), identity, tokenizer or tiny_tokenizer(), max_tokens
        )
        return dataset.cache_files[0]["filename"]

    first = cache_file()
    with monkeypatch.context() as patch:
        patch.setattr(tokenized, "_encode", None)
        assert cache_file() == first
    others = [
        cache_file("other data"),
        cache_file(tokenizer=tiny_tokenizer(strip_accents=True)),
        cache_file(max_tokens=17),
    ]
    monkeypatch.setattr("jodi.tasks.examples.fingerprint_code", lambda *_: "edited")
    assert len({first, *others, cache_file()}) == 5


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
    assert measure(labels, scores) == pytest.approx(expected)
    assert choose_threshold(labels, scores) == pytest.approx(0.7)


def test_caught_at_95_uses_the_cut_that_keeps_95_percent():
    scores = [*np.arange(100) / 100, 0.045, 0.055]
    rates = catch_rates(["true"] * 100 + ["name"] * 2, scores, 0.5)
    assert rates == {"true_kept": 0.5, "kinds": {"name": {"examples": 2, "caught": 1.0, "caught_at_95": 0.5}}}
