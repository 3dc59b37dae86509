import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu import BLEU, CHRF
from sklearn.metrics import accuracy_score, f1_score

from jodi.tasks.example import Example
from jodi.tasks.labelling.labels import by_label, label_set
from jodi.tasks.tagging.entities import entities, marks_entities
from jodi.tasks.tagging.task import TaggingTask
from jodi.tasks.tagging.windows import windows_of
from jodi.tasks.translation.evaluation import without_masks
from jodi.tasks.translation.metrics import TranslationScorer
from support import tiny_tokenizer

TOKENIZER = tiny_tokenizer()
_label = st.sampled_from(["en", "hi", "ne", "other"])


@given(st.lists(st.lists(st.tuples(_label, _label), min_size=1, max_size=5), min_size=1, max_size=8))
def test_label_figures_are_scikit_learn_s(sentences):
    items = [Example("", " ".join(true for true, _ in rows)) for rows in sentences]
    answers = [" ".join(given.upper() for _, given in rows) for rows in sentences]
    true, answered = zip(*(row for rows in sentences for row in rows), strict=True)
    assert TaggingTask({"labels": ["en", "hi"]}).tally(items, answers).metrics() == pytest.approx(
        {
            "accuracy": accuracy_score(true, answered),
            "macro_f1": f1_score(true, answered, average="macro"),
            "weighted_f1": f1_score(true, answered, average="weighted"),
        }
    )
    f1s = {label: row["f1"] for label, row in by_label(true, answered).items()}
    assert list(f1s.values()) == pytest.approx(f1_score(true, answered, labels=list(f1s), average=None))


def test_labels_take_their_commonest_spelling():
    assert label_set(["Positive", "positive", "positive", "NEG"]) == ["NEG", "positive"]
    assert label_set(["10", "9", "0"]) == ["0", "9", "10"]


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("B-PER I-PER O B-LOC", {("PER", 0, 1), ("LOC", 3, 3)}),
        ("I-PER I-PER B-PER I-LOC", {("PER", 0, 1), ("PER", 2, 2), ("LOC", 3, 3)}),
        ("B-X E-X S-X I-X L-X", {("X", 0, 1), ("X", 2, 2), ("X", 3, 4)}),
        ("B I O I", {("", 0, 1), ("", 3, 3)}),
    ],
)
def test_entities(tags, expected):
    assert entities(tags.split()) == expected
    assert marks_entities(tags.split())


def test_half_an_entity_is_a_miss():
    task = TaggingTask({"labels": ["B-PER", "I-PER", "O"]})
    figures = task.tally([Example("", "B-PER I-PER O B-PER O")], ["B-PER O O B-PER B-PER"]).metrics()
    assert (figures["entity_precision"], figures["entity_recall"]) == (pytest.approx(1 / 3), 0.5)
    assert (task.headline, figures["entity_f1"], figures["accuracy"]) == ("entity_f1", 0.4, 0.6)
    assert not marks_entities(["E", "H", "U"]) and not marks_entities(["NOUN", "INTJ", "O"])


@given(st.lists(st.text("ab.कि\u200d😀", min_size=1, max_size=40), max_size=80), st.integers(6, 40))
def test_windows_lose_no_word(words, max_length):
    windows = list(windows_of([words], TOKENIZER, max_length))
    assert [place for window in windows for place in range(window.first, window.last)] == list(
        range(len(words))
    )
    assert all(len(window.input_ids) <= max_length for window in windows)
    firsts = [
        (TOKENIZER(word, add_special_tokens=False)["input_ids"] or [TOKENIZER.unk_token_id])[0]
        for word in words
    ]
    assert [window.input_ids[place] for window in windows for place in window.places] == firsts


def test_translation_figures_are_sacrebleu_s(tiny_similarity):
    references = ["The train is late today, my friend.", "I like strong tea.", "Where are you going now?"]
    given = ["the train is late , friend", "I like strong tea.", ""]
    tally = TranslationScorer().tally(references, given)
    figures = tally.metrics()
    for name, order in (("bleu", 4), ("bleu_1", 1), ("bleu_2", 2), ("bleu_3", 3)):
        metric = BLEU(lowercase=True, max_ngram_order=order)
        assert figures[name] == pytest.approx(metric.corpus_score(given, [references]).score)
    assert figures["chrf"] == pytest.approx(CHRF(lowercase=True).corpus_score(given, [references]).score)
    cosines = np.vecdot(tiny_similarity.embed(references), tiny_similarity.embed(given))
    assert figures["similarity"] == pytest.approx(cosines.mean(), abs=1e-3)
    assert tally.weighted(np.array([0, 2, 0])) == pytest.approx(
        dict.fromkeys(figures, 100) | {"similarity": 1}, abs=1e-3
    )


def test_the_danda_is_a_token_of_its_own(tiny_similarity):
    assert TranslationScorer().tally(["आज ट्रेन देर से है।"], ["आज ट्रेन देर से है ।"]).metrics()[
        "bleu"
    ] == pytest.approx(100)


def test_masks_and_hashtags_go():
    assert without_masks("@user, dekho #Ind_vs http://url a@b.in no # 1") == ", dekho a@b.in no # 1"
