import shutil
import subprocess
import time

import pytest

from jodi import JodiError
from jodi.files import locked
from jodi.runs.run import load_model
from jodi.training.checkpoints import Schedule, complete_checkpoints
from jodi.training.trainer import TaskTrainer
from support import TINY, flags, killed_at, largest_difference, program, record_of, weights_of


def validations(run):
    return [
        (entry["step"], entry["eval_loss"]) for entry in record_of(run)["history"] if "eval_loss" in entry
    ]


@pytest.mark.parametrize(
    ("owner", "name", "call"),
    [
        (Schedule, "on_step_begin", 1),
        (Schedule, "on_step_begin", 5),
        (Schedule, "on_step_begin", 8),
        (Schedule, "on_step_begin", 12),
        (Schedule, "on_evaluate", 1),
        (TaskTrainer, "_save_optimizer_and_scheduler", 4),
        (Schedule, "on_save", 9),
        (shutil, "rmtree", 2),
        (TaskTrainer, "_finalize_training", 1),
    ],
)
def test_killed_at_any_moment_a_run_resumes_to_the_same_weights(
    train_tiny, tiny_run, tmp_path, owner, name, call
):
    with killed_at(owner, name, call):
        train_tiny(tmp_path, save_steps=1)
    assert len(list(tmp_path.glob("checkpoints/checkpoint-*"))) <= 4
    with pytest.raises(JodiError, match="not finished"):
        load_model(tmp_path)
    train_tiny(tmp_path, save_steps=1)
    assert largest_difference(tmp_path, tiny_run) == 0
    assert validations(tmp_path) == validations(tiny_run)


def test_lora_resumes_to_the_same_weights(train_tiny, tmp_path):
    settings = {"lora": True, "lora_dropout": 0.1, "max_steps": 5, "save_steps": 2}
    with killed_at(Schedule, "on_step_begin", 4):
        train_tiny(tmp_path / "resumed", **settings)
    assert (
        largest_difference(
            train_tiny(tmp_path / "resumed", **settings), train_tiny(tmp_path / "whole", **settings)
        )
        == 0
    )


def test_a_killed_process_resumes_from_its_timed_checkpoint(train_tiny, tiny_model, corpus, tmp_path, caplog):
    settings = {"num_train_epochs": 6, "load_best_model_at_end": False}
    run = tmp_path / "killed"
    arguments = flags(**TINY | settings, model=tiny_model, data=corpus, output_dir=run, save_minutes=1e-6)
    with subprocess.Popen([program("jodi"), "train", "--recipe", "mbert", *arguments]) as process:
        while process.poll() is None and not complete_checkpoints(run / "checkpoints"):
            time.sleep(0.005)
        process.kill()
    with caplog.at_level("INFO", "jodi"):
        train_tiny(run, **settings)
    assert "Resuming from step" in caplog.text
    assert largest_difference(run, train_tiny(tmp_path / "whole", **settings)) == 0


@pytest.mark.parametrize(
    ("owner", "name", "call"), [(Schedule, "on_step_begin", 4), (TaskTrainer, "_finalize_training", 1)]
)
def test_early_stopping_keeps_its_patience_and_the_best_weights(
    train_tiny, tmp_path, monkeypatch, owner, name, call
):
    log = TaskTrainer.log

    def with_scripted_loss(trainer, logs, *args):
        if "eval_loss" in logs:
            logs["eval_loss"] = [0.9, 0.5, 0.6, 0.7, 0.8, 0.1][trainer.state.global_step - 1]
        log(trainer, logs, *args)

    monkeypatch.setattr(TaskTrainer, "log", with_scripted_loss)
    settings = {
        "eval_steps": 1,
        "save_steps": 1,
        "early_stopping_patience": 2,
        "lr_scheduler_type": "constant",
    }
    with killed_at(owner, name, call):
        train_tiny(tmp_path / "stopped", **settings)
    stopped = train_tiny(tmp_path / "stopped", **settings)
    assert [step for step, _ in validations(stopped)] == [1, 2, 3, 4]
    assert largest_difference(stopped, train_tiny(tmp_path / "two", **settings, max_steps=2)) == 0
    assert (weights_of(stopped)["bert.embeddings.LayerNorm.weight"] != 1).any()


def test_other_data_or_hyperparameters_are_refused_but_another_device_is_not(
    train_tiny, corpus, unseen_corpus, tmp_path
):
    run = tmp_path / "run"
    with killed_at(Schedule, "on_step_begin", 3):
        train_tiny(run, save_steps=1)
    with pytest.raises(JodiError, match=r"Cannot resume.*learning_rate 0.001 \(now 0.01\)"):
        train_tiny(run, learning_rate=0.01)
    with pytest.raises(JodiError, match="other data"):
        train_tiny(run, data=unseen_corpus)
    moved = run.rename(tmp_path / "moved")
    train_tiny(moved, data=shutil.copy(corpus, tmp_path), precision="bf16", gradient_accumulation_steps=2)
    assert record_of(moved)["history"][-1]["step"] == 14


def test_a_finished_run_is_replaced_only_when_asked(train_tiny, tiny_run, tmp_path):
    run = shutil.copytree(tiny_run, tmp_path / "run")
    (run / "notes.txt").write_text("mine")
    train_tiny(run)
    with pytest.raises(JodiError, match=r"finished run with seed 42 \(now 1\).*--overwrite"):
        train_tiny(run, seed=1)
    with pytest.raises(JodiError, match="which this run reads"):
        train_tiny(run, model=run, overwrite=True)
    assert record_of(run) == record_of(tiny_run)
    train_tiny(run, seed=1, max_steps=1, overwrite=True)
    assert record_of(run)["recipe"]["seed"] == 1 and (run / "notes.txt").read_text() == "mine"


def test_a_folder_that_is_in_use_or_not_a_run_is_left_alone(train_tiny, tmp_path):
    (tmp_path / "model").mkdir()
    with pytest.raises(JodiError, match="not a run folder"):
        train_tiny(tmp_path, overwrite=True)
    with locked(tmp_path / "busy/.lock"), pytest.raises(JodiError, match="Another process"):
        train_tiny(tmp_path / "busy")
