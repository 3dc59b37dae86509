"""When to validate, checkpoint and stop. Each decision follows from the logged history, so it survives a restart."""

import shutil
import time
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import TrainerCallback

from jodi.files import fingerprint
from jodi.runtime.processes import gathered, on_first_process, rank
from jodi.training.recipe import Recipe

# Trainer writes a checkpoint file by file. This one comes after all of them.
_COMPLETE = "complete"
History = list[dict[str, float]]


def complete_checkpoints(folder: Path) -> list[Path]:
    """Oldest first."""
    return sorted((marker.parent for marker in folder.glob(f"checkpoint-*/{_COMPLETE}")), key=_step_of)


def best_step(history: History) -> int | None:
    validations = [entry for entry in history if "eval_loss" in entry]
    return int(min(validations, key=lambda entry: entry["eval_loss"])["step"]) if validations else None


def has_stopped_improving(history: History, patience: int | None) -> bool:
    best = best_step(history) or 0
    return patience is not None and sum("eval_loss" in e and e["step"] > best for e in history) >= patience


def final_losses(history: History) -> dict[str, float]:
    """At the kept checkpoint: the validation loss, and the mean training loss of the epoch that led to it."""
    kept = next(entry for entry in history if entry["kept"] and "eval_loss" in entry)
    logged = [entry for entry in history if "loss" in entry and entry["step"] <= kept["step"]]
    steps = np.diff([0, *(entry["step"] for entry in logged)])
    weights = steps * [entry["epoch"] > kept["epoch"] - 1 for entry in logged]
    training_loss = float(np.average([entry["loss"] for entry in logged], weights=weights))
    return {"training_loss": training_loss, "validation_loss": kept["eval_loss"]}


class Schedule(TrainerCallback):
    def __init__(self, recipe: Recipe, folder: Path, steps_in_epoch: int) -> None:
        self.recipe, self.folder = recipe, folder
        self.eval_steps = recipe.eval_steps or steps_in_epoch
        self.saved_at = time.monotonic()

    def on_step_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        # Dropout then needs no saved generator state, and differs between processes.
        torch.manual_seed(int(fingerprint(self.recipe.seed, state.global_step, rank())[:15], 16))

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        step, recipe = state.global_step, self.recipe
        overdue = gathered(time.monotonic() - self.saved_at >= recipe.save_minutes * 60)[0]
        logging_steps = recipe.logging_steps or max(1, state.max_steps // 50)
        control.should_evaluate = step % self.eval_steps == 0 or step == state.max_steps
        control.should_log = step % logging_steps == 0 or control.should_evaluate
        control.should_save = (
            overdue or step == state.max_steps or step % (recipe.save_steps or step + 1) == 0
        )

    def on_evaluate(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if has_stopped_improving(state.log_history, self.recipe.early_stopping_patience):
            control.should_training_stop = control.should_save = True
        if self.recipe.load_best_model_at_end and best_step(state.log_history) == state.global_step:
            control.should_save = True

    def on_save(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        best = best_step(state.log_history) if self.recipe.load_best_model_at_end else None
        gathered("written")
        on_first_process(lambda: self._keep(state.global_step, best))
        self.saved_at = time.monotonic()

    def _keep(self, latest: int, best: int | None) -> None:
        (self.folder / f"checkpoint-{latest}" / _COMPLETE).touch()
        for checkpoint in self.folder.glob("checkpoint-*"):
            if _step_of(checkpoint) not in (latest, best):
                (checkpoint / _COMPLETE).unlink(missing_ok=True)
                shutil.rmtree(checkpoint)


def _step_of(checkpoint: Path) -> int:
    return int(checkpoint.name.removeprefix("checkpoint-"))
