import json

import pytest

import jodi
from jodi.cli.main import main
from support import record_of, write_pairs
from task_support import opinions, posts, write_task_data

HOSTILE = "<script>alert(1)</script> | *good* hai"


@pytest.fixture
def no_pictures(monkeypatch):
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda *_, **__: None)


def test_runs_of_every_task_share_one_report(task_runs, tmp_path, capsys):
    assert main(["evaluate", *map(str, task_runs.values()), "--output-dir", str(tmp_path)]) == 0
    summary = json.loads((tmp_path / "metrics.json").read_text())
    groups = [summary, *summary["other_groups"]]
    assert [group["task"] for group in groups] == list(task_runs)
    assert [group["systems"][-1]["name"] for group in groups] == [
        "Linear SVM",
        "Linear SVM",
        "Copy the input",
    ]
    for group in groups:
        run, measured = group["systems"][0], record_of(task_runs[group["task"]])["results"]["test"]
        key = "bleu_1" if group["task"] == "translation" else "accuracy"
        assert run["metrics"][key] == pytest.approx(measured[key], rel=0.1)
        assert run["intervals"][key][0] <= run["metrics"][key] <= run["intervals"][key][1]
        assert run["conditions"]["respelled"].keys() == run["metrics"].keys()
    copy = groups[2]["systems"][-1]
    assert copy["conditions"]["without_masks_and_hashtags"]["bleu_1"] < copy["metrics"]["bleu_1"]
    assert len(list(tmp_path.glob("figures/*training.png"))) == 3
    assert "Copy the input" in capsys.readouterr().out


def test_seen_rows_are_left_out_of_the_headline_and_text_stays_text(task_runs, tmp_path, no_pictures):
    rows = [*opinions(120)[:8], *opinions(30, seed=5), (HOSTILE, "<b>odd</b>")]
    data = write_pairs(
        tmp_path / "test.tsv", [(text, label.upper()) for text, label in rows], ("text", "label")
    )
    summary = jodi.evaluate(task_runs["classification"], data, output_dir=tmp_path)
    about, run = summary["data"], summary["systems"][0]
    assert about["all_rows"] - about["examples"] == about["dropped"]["a run was trained on the same text"] > 4
    assert run["metrics"]["accuracy"] == pytest.approx(1 - 1 / about["examples"])
    assert run["conditions"]["all_rows"]["accuracy"] == pytest.approx(38 / 39)
    assert about["unknown_labels"] == {"classification": ["<B>ODD</B>"]}
    for name in ("report.html", "report.md"):
        page = (tmp_path / name).read_text()
        assert "&lt;script&gt;" in page and "<script>" not in page and "<B>" not in page


def test_a_translator_reads_the_test_in_its_own_direction(task_runs, tmp_path, no_pictures):
    rows = [row[::-1] for row in posts(6, seed=3)]
    summary = jodi.evaluate(
        task_runs["translation"], write_pairs(tmp_path / "test.tsv", rows), output_dir=tmp_path
    )
    assert all(example["text"].endswith("hai") for example in summary["systems"][0]["examples"])


def test_each_row_is_answered_by_a_fold_that_never_saw_it(train_task, tmp_path, no_pictures):
    run = train_task("classification", tmp_path / "folds", folds=2, max_steps=3)
    summary = jodi.evaluate(run, output_dir=tmp_path)
    held_out = [record_of(run / f"fold-{number}")["results"]["test"] for number in (1, 2)]
    right = sum(fold["accuracy"] * fold["examples"] for fold in held_out)
    assert summary["systems"][0]["metrics"]["accuracy"] == pytest.approx(right / 120)
    assert (summary["data"]["examples"], summary["spreads"][0]["count"]) == (120, 2)


def test_data_that_does_not_fit_is_refused(task_runs, tmp_path):
    data = write_task_data("tagging", tmp_path / "test", 10, seed=4)
    with pytest.raises(jodi.JodiError, match="different tasks"):
        jodi.evaluate(list(task_runs.values()), data, output_dir=tmp_path)
    data.write_text(data.read_text().replace("\ten", "\tNOUN").replace("\thi", "\tVERB"))
    with pytest.raises(jodi.JodiError, match="gives en, hi"):
        jodi.evaluate(task_runs["tagging"], data, output_dir=tmp_path)
