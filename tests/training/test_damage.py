"""Kills, damaged files and --overwrite lose nothing."""

import shutil
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

from jodi import JodiError
from jodi.files import cache_folder
from jodi.runs.record import IdentityRecord
from jodi.runs.run import load_model
from jodi.tasks.pairs.task import PairTask
from jodi.training import checkpoints, folder
from jodi.training.checkpoints import Schedule
from support import Killed, killed_at, largest_difference, record_of

SHORT = {"max_rows": 40, "max_tokens": 12, "batch_size": 8, "max_steps": 6, "eval_steps": 2, "save_steps": 1}
KILL_POINTS = [
    (Schedule, "on_step_begin", 6),
    (Schedule, "on_save", 6),
    (checkpoints, "seal", 6),
    (checkpoints, "remove", 9),
    (PairTask, "save_examples", 1),
    (IdentityRecord, "write", 3),
    (folder, "tidy", 1),
]


def contents(run):
    """Every byte, but for a record's timings and the folder's own name."""

    def timeless(record):
        history = [{key: entry[key] for key in entry if "loss" in key} for entry in record["history"]]
        return record | {"history": history, "training_seconds": 0, "recipe": {}}

    return {
        path.relative_to(run): timeless(record_of(path.parent))
        if path.name == "run.json"
        else path.read_bytes()
        for path in run.rglob("*")
        if path.is_file()
    }


def truncate(path, random):
    path.write_bytes(path.read_bytes()[: random.randrange(max(1, path.stat().st_size))])


@pytest.fixture(scope="module")
def unbroken(train_tiny, tmp_path_factory):
    return {
        folds: train_tiny(tmp_path_factory.mktemp("unbroken"), **SHORT, folds=folds) for folds in (None, 2)
    }


@pytest.mark.parametrize(("seed", "folds"), [(0, None), (1, None), (2, None), (3, None), (4, 2), (5, 2)])
def test_killed_and_truncated_at_random_a_run_ends_with_the_same_bytes(
    train_tiny, unbroken, tmp_path, monkeypatch, seed, folds
):
    random, run = Random(seed), tmp_path / "run"
    monkeypatch.setenv("JODI_CACHE", str(tmp_path / "cache"))
    for _ in range(3):
        owner, name, calls = random.choice(KILL_POINTS)
        # A resumed run may have too little left to do to reach the point.
        with suppress(pytest.fail.Exception), killed_at(owner, name, random.randint(1, calls * (folds or 1))):
            train_tiny(run, **SHORT, folds=folds)
        if not (run / "unfinished.json").exists():
            break
        for place in (run, cache_folder() / "examples"):
            files = sorted(path for path in place.rglob("*") if path.is_file())
            for path in random.sample(files, min(2, len(files))):
                truncate(path, random)
    assert contents(train_tiny(run, **SHORT, folds=folds)) == contents(unbroken[folds])


def test_a_damaged_checkpoint_falls_back_to_the_one_before(train_tiny, unbroken, tmp_path, caplog):
    with killed_at(Schedule, "on_step_begin", 4):
        train_tiny(tmp_path, **SHORT)
    for name in ("checkpoints/checkpoint-3/optimizer.pt", "unfinished.json"):
        truncate(tmp_path / name, Random(0))
    with pytest.raises(JodiError, match="Cannot resume"):
        train_tiny(tmp_path, **SHORT, seed=1)
    with caplog.at_level("INFO", "jodi"):
        train_tiny(tmp_path, **SHORT)
    assert "goes on from checkpoint-2" in caplog.text and "Resuming from step 2" in caplog.text
    assert contents(tmp_path) == contents(unbroken[None])


def test_overwrite_keeps_the_finished_run_until_the_new_one_is_finished(
    train_tiny, tiny_run, unbroken, tmp_path, caplog
):
    run = shutil.copytree(tiny_run, tmp_path / "run")
    with pytest.raises(JodiError, match="diverged"):
        train_tiny(run, **SHORT, learning_rate=1e30, overwrite=True)
    with killed_at(Schedule, "on_step_begin", 4):
        train_tiny(run, **SHORT, overwrite=True)
    assert load_model(run).record == load_model(tiny_run).record and largest_difference(run, tiny_run) == 0
    with caplog.at_level("INFO", "jodi"):
        train_tiny(run, **SHORT, overwrite=True)
    assert "Resuming from step 3" in caplog.text
    assert contents(run) == contents(unbroken[None])


def test_a_kill_at_any_step_of_the_exchange_is_completed_by_the_next_command(tiny_run, unbroken, tmp_path):
    new = unbroken[None]
    for owner, name in ((Path, "rename"), (folder, "remove")):
        for call in range(1, 30):
            run = shutil.copytree(tiny_run, tmp_path / f"{name}-{call}")
            shutil.copytree(new, run / ".replacement")
            with suppress(pytest.fail.Exception, Killed), killed_at(owner, name, call):
                folder.finish(run, run / ".replacement")
            assert folder.claim(run, record_of(new)["identity"], [], overwrite=False) is None
            assert contents(run) == contents(new)
