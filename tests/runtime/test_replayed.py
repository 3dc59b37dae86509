"""All of training with CUDA graphs but the capture itself, for which `TapeRecorder` stands in."""

import gc
import weakref

import pytest
import torch
from transformers import AutoModelForSequenceClassification, AutoModelForTokenClassification, TrainerCallback

from jodi.runtime.batching import pad
from jodi.runtime.fast import replayed, unpadded_training
from jodi.runtime.fast.replayed import REPLAYABLE_MODELS, replayed_steps, rounded_length
from replaying import TapeRecorder
from support import NO_DROPOUT, largest_difference, record_of, tiny_config

SETTINGS = {"max_rows": 50, "batch_size": 16, "weight_decay": 0.5, "warmup_steps": 2, "logging_steps": 1}


@pytest.fixture
def graphs(monkeypatch):
    recorder = TapeRecorder()
    monkeypatch.setattr(replayed, "recorder_for", lambda device: recorder)
    monkeypatch.setattr(unpadded_training, "can_pack", lambda config: False)
    return recorder


@pytest.fixture(scope="module")
def usual_run(train_tiny, tmp_path_factory):
    return train_tiny(tmp_path_factory.mktemp("usual") / "run", **SETTINGS, **NO_DROPOUT)


def logged(run, name):
    return [entry[name] for entry in record_of(run)["history"] if name in entry]


def steps_for(kind, model_class, labels, loss_of=lambda model, inputs: model(**inputs).loss):
    sizes = {"hidden_dim": 64} if kind == "distilbert" else {}
    model = model_class.from_config(tiny_config(kind, **sizes)).train()
    batch = pad({"input_ids": [[5, 6, 7, 8, 9], [10, 11]]}, 0) | {"labels": torch.tensor(labels)}
    optimizer = torch.optim.AdamW(model.parameters(), fused=True)
    return replayed_steps(model, lambda inputs: loss_of(model, inputs), optimizer, 1.0, "fp32", batch), batch


@pytest.mark.parametrize("kind", sorted(REPLAYABLE_MODELS))
@pytest.mark.parametrize(
    ("model_class", "labels"),
    [
        (AutoModelForSequenceClassification, [0, 1]),
        (AutoModelForTokenClassification, [[0, 1, 1, 0, 1], [1, 0, -100, -100, -100]]),
    ],
)
def test_each_listed_model_can_be_recorded_with_fresh_dropout(graphs, kind, model_class, labels):
    steps, batch = steps_for(kind, model_class, labels)
    first, second = steps.accumulate(batch), steps.accumulate(batch)
    assert first != second
    assert (graphs.recordings, graphs.replays) == (3, 4)


def test_a_graph_that_differs_from_the_stock_model_is_not_used(graphs):
    def reads_its_input_in_python(model, inputs):
        return model(**inputs).loss * (1 + int(inputs["input_ids"].numpy().sum()))

    assert steps_for("bert", AutoModelForSequenceClassification, [0, 1], reads_its_input_in_python)[0] is None


@pytest.mark.parametrize("pieces", [1, 2])
def test_replayed_steps_train_the_usual_model(usual_run, train_tiny, graphs, tmp_path, pieces):
    run = train_tiny(tmp_path / "run", **SETTINGS, **NO_DROPOUT, gradient_accumulation_steps=pieces)
    assert graphs.replays == 2 + len(logged(run, "loss")) * (pieces + 1)
    assert largest_difference(usual_run, run) < 1e-4
    for name in ("loss", "grad_norm", "learning_rate", "eval_loss"):
        assert logged(run, name) == pytest.approx(logged(usual_run, name), rel=1e-3)


@pytest.mark.parametrize("failing_from", [1, 2, 4])
def test_a_failed_capture_changes_nothing(usual_run, train_tiny, graphs, tmp_path, failing_from):
    graphs.failing_from = failing_from
    run = train_tiny(tmp_path / "run", **SETTINGS, **NO_DROPOUT)
    assert graphs.recordings == failing_from
    assert largest_difference(usual_run, run) < 1e-4


@pytest.mark.parametrize("more", [{"precision": "bf16", "embedding_learning_rate": 0.01}, {"lora": True}])
def test_a_resumed_run_has_the_same_dropout_and_weights(train_tiny, graphs, tmp_path, more):
    class Interrupt(TrainerCallback):
        def on_step_begin(self, args, state, control, **_):
            if state.global_step == 3:
                raise KeyboardInterrupt

    settings = SETTINGS | more | {"save_steps": 2}
    whole = train_tiny(tmp_path / "whole", **settings)
    assert graphs.replays == 2 + 2 * len(logged(whole, "loss"))
    with pytest.raises(KeyboardInterrupt):
        train_tiny(tmp_path / "resumed", **settings, callbacks=[Interrupt()])
    assert largest_difference(whole, train_tiny(tmp_path / "resumed", **settings)) == 0


def test_nothing_of_a_step_or_a_run_waits_for_the_cycle_collector(train_tiny, graphs, tmp_path, monkeypatch):
    """A step's autograd graph would tie the next capture to its stream, and freeing CUDA graphs would break one."""
    made, embedded, build = [], [], replayed.ReplayedSteps

    def watched(model, *arguments):
        def before_a_pass(module, inputs, output):
            assert all(earlier() is None for earlier in embedded)
            embedded.append(weakref.ref(output))

        with model.base_model.embeddings.register_forward_hook(before_a_pass):
            steps = build(model, *arguments)
        made.append(weakref.ref(steps))
        return steps

    monkeypatch.setattr(replayed, "ReplayedSteps", watched)
    gc.disable()
    try:
        train_tiny(tmp_path / "run", **SETTINGS, precision="bf16", max_steps=1)
        assert len(embedded) == 3 and [steps() for steps in made] == [None]
    finally:
        gc.enable()


def test_lengths_are_rounded_to_a_few_with_little_padding():
    lengths = range(1, 513)
    assert len({rounded_length(length) for length in lengths}) == 20
    assert all(0 <= rounded_length(length) - length < max(8, length / 4) for length in lengths)
