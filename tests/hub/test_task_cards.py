import re

import pytest
from huggingface_hub import ModelCard

import jodi
from jodi.runs.run import load_model
from jodi.tasks.example import Example
from support import record_of
from task_support import opinions, posts, write_task_data

REPO = "asha/model"


@pytest.mark.parametrize(
    ("task", "pipeline_tag", "metric"),
    [
        ("tagging", "token-classification", "weighted_f1"),
        ("classification", "text-classification", "macro_f1"),
        ("translation", "translation", "bleu"),
    ],
)
def test_the_card_s_example_gives_jodi_s_answer(
    hub, task_runs, tmp_path, monkeypatch, task, pipeline_tag, metric
):
    card = jodi.publish(task_runs[task], REPO).card
    data = ModelCard(card).data
    assert data.pipeline_tag == pipeline_tag and "Baseline: " in card
    figures = {result.metric_type: result.metric_value for result in data.eval_results}
    assert figures[metric] == round(record_of(task_runs[task])["results"]["test"][metric], 4)
    sent = b"".join(hub.models[REPO].files.values())
    secrets = [str(tmp_path.parent), f"my-{task}", *(text for text, _ in opinions(120) + posts(120))]
    assert [secret for secret in secrets if secret.encode() in sent] == []

    monkeypatch.setenv("JODI_PRECISION", "fp32")
    printed, predictor = [], load_model(REPO).predictor
    code = re.search(r"```python\n(.*?)```", card, re.DOTALL)[1]
    exec(code.replace("train aaj late hai", "train kal late hai"), {"print": printed.append})
    if task == "tagging":
        assert [token["entity"] for token in printed[0] if token["word"][0] != "#"] == predictor.tag(
            [["train", "kal", "late", "hai"]]
        )[0]
    elif task == "classification":
        assert printed[0][0]["label"] == predictor.predict([Example("train aaj phir late hai")])[0]
    else:
        # The tiny model never stops, and Jodi cuts it off sooner.
        assert printed[0].split()[:3] == predictor.translate(["train kal late hai"])[0].split()[:3]

    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda *_, **__: None)
    summary = jodi.evaluate(REPO, write_task_data(task, tmp_path / "test", 5, seed=9), output_dir=tmp_path)
    assert summary["data"]["overlap_not_checked"] == [REPO]
