"""A run's logged losses."""

import numpy as np

History = list[dict[str, float]]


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
    weights = np.where([entry["epoch"] > kept["epoch"] - 1 for entry in logged], steps, 0)
    training_loss = float(np.average([entry["loss"] for entry in logged], weights=weights))
    return {"training_loss": training_loss, "validation_loss": kept["eval_loss"]}
