"""A task that is registered from outside the package works in every command."""

import pytest
from huggingface_hub import ModelCard

import jodi
from jodi.cli.main import main
from jodi.tasks import registry
from support import record_of, write_pairs
from task_support import opinions
from toy_task import Stars, StarsRecipe

STARS = {"positive": 5, "neutral": 3, "negative": 1}


def test_it_trains_evaluates_predicts_and_publishes(hub, tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "_TASKS", dict(registry._TASKS))
    monkeypatch.chdir(tmp_path)
    registry.register_task(Stars, StarsRecipe)
    write_pairs(
        tmp_path / "reviews.tsv", [(text, STARS[mood]) for text, mood in opinions(150)], ("review", "stars")
    )
    (tmp_path / "toy.yaml").write_text(
        "task: stars\ndata: reviews.tsv\nlearning_rate: 0.2\nbatch_size: 16\nnum_train_epochs: 8\n"
    )

    assert main(["train", "--recipe", "toy.yaml", "--vocabulary-size", "50", "--precision", "fp32"]) == 0
    record = record_of(tmp_path / "runs/toy")
    error = record["results"]["test"]["error"]
    assert error < 0.3 and record["identity"]["vocabulary_size"] == 50

    summary = jodi.evaluate()
    assert summary["systems"][0]["metrics"]["error"] == pytest.approx(error)
    assert "“toy” beats the strongest baseline, “Always three”" in (tmp_path / "reports/report.md").read_text(
        "utf-8"
    )

    card = jodi.publish("runs/toy", "asha/stars").card
    assert "trained from nothing" in card and "| vocabulary_size | 50 |" in card
    assert [result.metric_value for result in ModelCard(card).data.eval_results] == [round(error, 4)]

    write_pairs(
        tmp_path / "new.tsv",
        [("good hai yaar kal kya phir", 1), ("bad hai yaar kal kya phir", 2)],
        ("text", "id"),
    )
    jodi.predict("asha/stars", "new.tsv", output="rated.tsv")
    header, *rows = (line.split("\t") for line in (tmp_path / "rated.tsv").read_text().splitlines())
    assert header[-1] == "rating" and [float(row[-1]) for row in rows] == pytest.approx([5, 1], abs=0.5)
