"""What `test_gpu.py` runs where there is an NVIDIA GPU. Given to pytest by name, it runs on the CPU."""

import logging

import numpy as np
import pytest
import torch
from transformers import TrainerCallback

import jodi
from jodi.encoding.sentences import SentenceEncoder, unit_length
from jodi.mining import search
from jodi.mining.embeddings import Embeddings
from jodi.runtime import fast
from jodi.runtime.fast.recording import Recorder
from support import NO_DROPOUT, record_of, sample_pairs
from task_support import write_task_data

SETTINGS = {"batch_size": 16, "logging_steps": 1}


@pytest.fixture(autouse=True)
def no_speed_up_is_given_up():
    warnings, handler = [], logging.Handler(logging.WARNING)
    handler.emit = lambda record: warnings.append(record.getMessage())
    fast.logger.addHandler(handler)
    yield
    fast.logger.removeHandler(handler)
    assert warnings == []


def losses(run):
    return [entry["loss"] for entry in record_of(run)["history"] if "loss" in entry]


@pytest.mark.parametrize("precision", ["fp32", "bf16"])
def test_graphs_train_as_the_stock_steps_do(train_tiny, tmp_path, monkeypatch, precision):
    recorded, record = [], Recorder.record
    monkeypatch.setattr(Recorder, "record", lambda *arguments: recorded.append(1) or record(*arguments))
    run = train_tiny(tmp_path / "fast", **SETTINGS, **NO_DROPOUT, precision=precision)
    assert (len(recorded) > 2) == torch.cuda.is_available()
    monkeypatch.setenv("JODI_FAST", "0")
    stock = train_tiny(tmp_path / "stock", **SETTINGS, **NO_DROPOUT, precision=precision)
    assert losses(run) == pytest.approx(losses(stock), abs=0.02)


def test_a_resumed_run_draws_the_same_dropout(train_tiny, tmp_path):
    class Interrupt(TrainerCallback):
        def on_step_begin(self, args, state, control, **_):
            if state.global_step == 3:
                raise KeyboardInterrupt

    settings = SETTINGS | {"save_steps": 2, "max_steps": 6, "gradient_accumulation_steps": 2}
    with pytest.raises(KeyboardInterrupt):
        train_tiny(tmp_path / "resumed", **settings, callbacks=[Interrupt()])
    resumed, whole = (train_tiny(tmp_path / name, **settings) for name in ("resumed", "whole"))
    assert losses(resumed) == pytest.approx(losses(whole), abs=1e-4)


def test_each_fold_records_graphs_of_its_own(train_tiny, tmp_path):
    run = train_tiny(tmp_path / "run", folds=2, max_steps=3, lora=True)
    assert np.isfinite(losses(run / "fold-2")).all()


@pytest.mark.parametrize("task", ["tagging", "classification", "translation"])
def test_every_task_trains_and_predicts(train_task, tmp_path, task):
    run = train_task(task, tmp_path / "run", max_steps=3, precision="auto")
    rows = write_task_data(task, tmp_path / "rows", 10, seed=1)
    assert jodi.predict(run, rows, output=tmp_path / f"predicted{rows.suffix}") == 10


def test_the_encoder_gives_the_stock_vectors(tiny_model, monkeypatch):
    texts = [text for pair in sample_pairs()[:50] for text in pair]
    vectors = SentenceEncoder.load(str(tiny_model)).embed(texts)
    monkeypatch.setenv("JODI_FAST", "0")
    monkeypatch.setenv("JODI_PRECISION", "fp32")
    assert np.vecdot(vectors, SentenceEncoder.load(str(tiny_model)).embed(texts)).min() > 0.99


def test_a_scorer_is_fitted_and_explains(tiny_model, corpus, tmp_path, monkeypatch):
    monkeypatch.setattr("jodi.scoring.fitting.command._ENOUGH_PAIRS", 1)
    jodi.fit_scorer(corpus, tmp_path / "scorer", encoder=str(tiny_model))
    verdicts = jodi.Scorer(tmp_path / "scorer", threshold=1).score(sample_pairs()[:20])
    assert all(0 <= verdict.score <= 1 and (verdict.keep or verdict.reason) for verdict in verdicts)


@pytest.mark.parametrize("nearest", [search.nearest_exactly, search.nearest_by_index])
def test_search_finds_each_vector_itself(nearest):
    vectors = Embeddings([unit_length(np.random.default_rng(0).normal(size=(2000, 32))).astype(np.float16)])
    assert (nearest(vectors, vectors, 4).places[:, 0] == np.arange(2000)).all()
