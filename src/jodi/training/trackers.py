"""Experiment trackers, such as TensorBoard and W&B. None is used unless the recipe's `report_to` names it."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from jodi.errors import JodiError

# transformers takes the folder from here alone, and would otherwise log among the checkpoints, which are deleted.
_LOG_FOLDER = "TENSORBOARD_LOGGING_DIR"


def check_trackers(names: Sequence[str]) -> None:
    if not names:
        return
    from transformers.integrations import get_available_reporting_integrations

    installed = get_available_reporting_integrations()
    if missing := [name for name in names if name not in installed]:
        raise JodiError(
            f"report_to names {', '.join(missing)}, and the trackers installed here are: "
            f"{', '.join(installed) or 'none'}. Check the name, or install its package with pip."
        )


@contextmanager
def logging_to(folder: Path) -> Iterator[None]:
    """Unless the user has set a folder for TensorBoard."""
    is_free = _LOG_FOLDER not in os.environ
    os.environ.setdefault(_LOG_FOLDER, str(folder))
    try:
        yield
    finally:
        if is_free:
            del os.environ[_LOG_FOLDER]
