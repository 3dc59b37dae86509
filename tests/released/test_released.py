"""What users stored with 0.2.0 opens, and gives what it gave then."""

import json
import lzma
import shutil
from pathlib import Path

import pytest

import jodi
from support import record_of

RELEASED = Path(__file__).parent
TASKS = ["pairs", "tagging", "classification", "translation"]


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    runs = shutil.copytree(RELEASED / "runs", tmp_path_factory.mktemp("released") / "runs")
    for packed in runs.rglob("*.xz"):
        packed.with_suffix("").write_bytes(lzma.decompress(packed.read_bytes()))
    return runs


@pytest.mark.parametrize("task", TASKS)
def test_a_run_predicts_what_it_did(runs, task, tmp_path, monkeypatch):
    monkeypatch.setenv("JODI_PRECISION", "fp32")
    (rows,) = RELEASED.glob(f"inputs/{task}.*")
    jodi.predict(runs / task, rows, output=tmp_path / rows.name)
    assert (tmp_path / rows.name).read_bytes() == (RELEASED / "predictions" / rows.name).read_bytes()


@pytest.mark.parametrize("task", TASKS)
def test_a_run_is_published_with_its_recorded_results(runs, task):
    publication, test = (
        jodi.publish(runs / task, "asha/old", dry_run=True),
        record_of(runs / task)["results"]["test"],
    )
    assert (f"{test['chrf']:.1f}" if task == "translation" else f"{test['accuracy']:.4f}") in publication.card
    assert ("linear.safetensors" in publication.files) == (task == "classification")


def test_a_word_space_translates_as_it_did():
    expected = json.loads((RELEASED / "predictions/space.json").read_bytes())
    found = jodi.WordSpace.load(RELEASED / "space").translate(list(expected), top=2, reverse=False)
    assert [[list(translation) for translation in best] for best in found] == [
        [[word, pytest.approx(score, abs=1e-5)] for word, score in best] for best in expected.values()
    ]
