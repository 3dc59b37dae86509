"""`jodi predict` adds the classifier's own label, and changes nothing else."""

import io
import sys
from collections.abc import Sequence
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from stand_in import ALSO_GOOD, BAD, GOOD, text_of, written

import jodi
from jodi.cli.main import main

OUT = Path("out.tsv")


@pytest.fixture
def _stand_in_run(monkeypatch: pytest.MonkeyPatch) -> None:
    """Its probabilities differ only beyond the four decimals that a score has."""

    def probabilities(pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        assert all(english.isascii() for english, _ in pairs)
        return np.array([0.5 if "bad" in english else 0.500001 for english, _ in pairs])

    run = SimpleNamespace(
        pair_judge=SimpleNamespace(predict=lambda pairs: probabilities(pairs).tolist()),
        fingerprint="stand-in",
        task=SimpleNamespace(judges_pairs=True),
    )
    monkeypatch.setattr("jodi.prediction.predict.load_model", lambda name: run)


@pytest.mark.usefixtures("_stand_in_run")
def test_the_label_is_the_last_column(caplog: pytest.LogCaptureFixture) -> None:
    jodi.predict("run", written(Path("in.tsv"), f"src\ttgt\r\n{GOOD}\r\nbroken\r\n{BAD}"), output=OUT)
    assert text_of(OUT) == f"src\ttgt\tlabel\r\n{GOOD}\ttranslation\r\nbroken\tmismatch\r\n{BAD}\tmismatch"
    assert "line 3" in caplog.text


@pytest.mark.usefixtures("_stand_in_run")
def test_labelled_rows_in_hindi_english_order_from_a_pipe(
    monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]
) -> None:
    rows = "src,tgt,label\nहाँ जी,Yes sir,0\n"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(rows.encode())))
    assert main(["predict", "run"]) == 0
    assert capsys.readouterr().out == "src,tgt,label,prediction\nहाँ जी,Yes sir,0,translation\n"


def test_a_real_run_labels_two_files(tiny_run: Path) -> None:
    from jodi.runs.run import load_model

    pairs = [tuple(row.split("\t")) for row in (GOOD, BAD, ALSO_GOOD)]
    english, hindi = ("\n".join(side) for side in zip(*pairs, strict=True))
    jodi.predict(tiny_run, written(Path("a.en"), english), written(Path("a.hi"), hindi), output=OUT)
    chances = load_model(tiny_run).predictor.predict(pairs)
    labels = ["translation" if chance > 0.5 else "mismatch" for chance in chances]
    assert [line.split("\t")[2] for line in text_of(OUT).splitlines()] == labels
