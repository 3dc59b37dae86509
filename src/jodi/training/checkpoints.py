"""When to validate, checkpoint and stop. Each decision follows from the logged history, so it survives a restart."""

import logging
import shutil
import time
from pathlib import Path
from typing import Any

import torch
from transformers import TrainerCallback

from jodi.files import beside, fingerprint, is_intact, remove, seal
from jodi.runs.history import best_step, has_stopped_improving
from jodi.runs.record import PENDING_FILE
from jodi.runtime.processes import gathered, on_first_process, rank, world_size
from jodi.tasks.recipe import Recipe

logger = logging.getLogger(__name__)

# Names the checkpoint with the weights to keep, without which this one is of no use.
_BEST = "best.txt"
# What 0.2.0 wrote last into a checkpoint, in place of a seal.
_FORMER_MARK = "complete"
# Several processes must agree on the time, and each agreement makes them wait for their GPUs.
_STEPS_BETWEEN_AGREEMENTS = 10


def complete_checkpoints(folder: Path) -> list[Path]:
    """Those that a run can resume from, oldest first. One that was cut short or damaged is not among them."""
    whole = {
        path.name: path for path in _checkpoints(folder) if (path / _FORMER_MARK).exists() or is_intact(path)
    }
    return [path for path in whole.values() if _best_for(path) in whole]


def warn_of_damage(folder: Path) -> None:
    sealed = [path for path in _checkpoints(folder) if beside(path, "seal").exists()]
    if sealed and sealed[-1] not in (usable := complete_checkpoints(folder)):
        fallback = f"goes on from {usable[-1].name}" if usable else "starts again from its first step"
        logger.warning("%s cannot be used, as a checkpoint is damaged. The run %s.", sealed[-1], fallback)


class Schedule(TrainerCallback):
    def __init__(self, recipe: Recipe, folder: Path, steps_in_epoch: int) -> None:
        self.recipe, self.folder = recipe, folder
        self.eval_steps = recipe.eval_steps or steps_in_epoch
        self.saved_at = time.monotonic()

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self.previous = self.folder / f"checkpoint-{state.global_step}"

    def on_step_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        # Dropout then needs no saved generator state, and differs between processes.
        torch.manual_seed(int(fingerprint(self.recipe.seed, state.global_step, rank())[:15], 16))

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        step, recipe = state.global_step, self.recipe
        is_timed = world_size() == 1 or step % _STEPS_BETWEEN_AGREEMENTS == 0
        overdue = is_timed and gathered(time.monotonic() - self.saved_at >= recipe.save_minutes * 60)[0]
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

    def _keep(self, step: int, best: int | None) -> None:
        """The checkpoint before the latest stays too, in case the latest is damaged."""
        latest = self.folder / f"checkpoint-{step}"
        (latest / _BEST).write_text(f"checkpoint-{best or step}")
        # With this copy, a whole checkpoint is all that a run needs to resume.
        if (pending := self.folder.parent / PENDING_FILE).exists():
            shutil.copy(pending, latest)
        seal(latest)
        kept = {name for path in (latest, self.previous) for name in (path.name, _best_for(path))}
        for path in _checkpoints(self.folder):
            if path.name not in kept:
                remove(beside(path, "seal"))
                remove(path / _FORMER_MARK)
                remove(path)
        self.previous = latest


def _checkpoints(folder: Path) -> list[Path]:
    return sorted(folder.glob("checkpoint-*"), key=lambda path: int(path.name.removeprefix("checkpoint-")))


def _best_for(checkpoint: Path) -> str:
    return (checkpoint / _BEST).read_text() if (checkpoint / _BEST).exists() else checkpoint.name
