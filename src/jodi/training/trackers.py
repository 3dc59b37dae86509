"""Experiment trackers, such as TensorBoard and W&B. None is used unless the recipe's `report_to` names it."""

import os
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from jodi.errors import JodiError
from jodi.runtime.environment import environment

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


def logging_to(folder: Path) -> AbstractContextManager[None]:
    """Unless the user has set a folder for TensorBoard."""
    return environment(_LOG_FOLDER, os.environ.get(_LOG_FOLDER, str(folder)))
