"""The one training loop. It knows a task only by its `Head`."""

import json
import logging
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import torch
from accelerate.utils import extract_model_from_parallel
from datasets import Dataset

from jodi.runs.history import History, best_step, has_stopped_improving
from jodi.runtime.fast.unpadded_training import training_unpadded
from jodi.runtime.fast.used_rows import only_used_rows
from jodi.runtime.hardware import without_cudnn_attention
from jodi.tasks.batches import Collator
from jodi.tasks.head import Head
from jodi.tasks.recipe import Recipe
from jodi.training.checkpoints import complete_checkpoints
from jodi.training.trainer import GeneratingTrainer, TaskTrainer, load_trained, training_arguments

logger = logging.getLogger(__name__)


def fit(
    model: Any,
    examples: dict[str, Dataset],
    collate: Collator,
    recipe: Recipe,
    folder: Path,
    device: torch.device,
    precision: str,
    *,
    head: Head,
    callbacks: Sequence[Any] = (),
) -> History:
    """Train, or go on from the last checkpoint in `folder`. The model ends with the weights to keep."""
    with without_cudnn_attention(), ExitStack() as speed_ups:
        if head.packed and device.type == "cpu":
            speed_ups.enter_context(training_unpadded(model, precision, head.first_token_only))
        if head.used_rows_only:
            chunks = (chunk for part in examples.values() for chunk in part.data["input_ids"].chunks)
            speed_ups.enter_context(only_used_rows(model, (chunk.flatten().to_numpy() for chunk in chunks)))
        state = _last_state(folder)
        if state:
            logger.info("Resuming from step %d of %d.", state["global_step"], state["max_steps"])
        if not _is_finished(state, recipe):
            arguments = training_arguments(recipe, head, folder, device, precision)
            trainer_class = GeneratingTrainer if head.generates else TaskTrainer
            trainer = trainer_class(model, examples, collate, recipe, head, arguments, callbacks)
            trainer.train(str(folder / f"checkpoint-{state['global_step']}") if state else None)
            # Training wrapped the model's forward pass in its own precision.
            extract_model_from_parallel(model, keep_fp32_wrapper=False)
            state = _last_state(folder)
        history: History = state["log_history"]
        kept = best_step(history) if recipe.load_best_model_at_end else state["global_step"]
        load_trained(model.to(device), folder / f"checkpoint-{kept}")
    return [entry | {"kept": entry["step"] == kept} for entry in history]


def _last_state(folder: Path) -> dict[str, Any]:
    checkpoints = complete_checkpoints(folder)
    return json.loads((checkpoints[-1] / "trainer_state.json").read_text()) if checkpoints else {}


def _is_finished(state: dict[str, Any], recipe: Recipe) -> bool:
    return bool(state) and (
        state["global_step"] >= state["max_steps"]
        or has_stopped_improving(state["log_history"], recipe.early_stopping_patience)
    )
