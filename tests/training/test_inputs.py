"""Training takes the right columns and rows, from files and from memory."""

import json

import pandas
import pytest

import jodi
from jodi import JodiError
from support import ROOT, largest_difference, record_of, sample_pairs

CASES = ROOT / "tests/corpus/cases"
MOODS = {"good": "positive", "bad": "negative"}


def test_a_column_of_sentence_numbers_is_not_the_text(train_task, tmp_path):
    run = train_task("classification", tmp_path, data=CASES / "sentence_number_column.tsv", max_steps=1)
    assert pandas.read_parquet(run / "test.parquet")["text"].str.count(" ").min() >= 5


def test_two_columns_that_could_be_the_label_are_asked_about(train_task, tmp_path):
    data = CASES / "category_and_sentiment.tsv"
    with pytest.raises(JodiError, match="--label-column"):
        train_task("classification", tmp_path, data=data)
    run = train_task("classification", tmp_path, data=data, label_column="sentiment", max_steps=1)
    assert record_of(run)["labels"] == ["negative", "neutral", "positive"]


def test_rows_that_a_filter_rejected_are_left_out_and_counted(train_tiny, tmp_path):
    data = record_of(train_tiny(tmp_path, data=CASES / "scored_then_trained.tsv", max_steps=1))["data"]
    assert (sum(data["rows"].values()), list(data["dropped"].values()), data["rows_read"]) == (50, [50], 100)


def test_a_data_frame_trains_the_model_that_its_file_does(train_tiny, tiny_run, tmp_path):
    run = train_tiny(tmp_path, data=pandas.DataFrame(sample_pairs()[:120], columns=["english", "hindi"]))
    assert largest_difference(run, tiny_run) == 0
    card = jodi.publish(run, "asha/frame", dry_run=True).card
    assert "the publisher's own files" in card and "BPCC" not in card + json.dumps(record_of(run))
    assert train_tiny(run, data=pandas.DataFrame(sample_pairs()[:120], columns=["english", "hindi"])) == run


def test_a_list_of_rows_is_a_test_set(task_runs, tmp_path, monkeypatch):
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda *_, **__: None)
    rows = [
        {"text": f"{word} hai {number}", "label": label}
        for number in range(3)
        for word, label in MOODS.items()
    ]
    data = jodi.evaluate(task_runs["classification"], rows, output_dir=tmp_path)["data"]
    assert (data["sources"], data["examples"]) == (["the list"], 6)
