"""Progress on standard error, with an estimate of the time left."""

import sys
from typing import Any

from tqdm import tqdm


class _LogLines(tqdm):  # type: ignore[type-arg]
    """Whole lines for a log file, where a bar would pile up carriage returns."""

    def display(self, msg: str | None = None, pos: int | None = None) -> None:
        if msg is None:
            print(self, file=sys.stderr, flush=True)


def progress(description: str, total: int | None, unit: str, **settings: Any) -> "tqdm[Any]":
    settings |= {"desc": description, "total": total, "unit": f" {unit}", "leave": False, "smoothing": 0}
    if sys.stderr.isatty():
        return tqdm(dynamic_ncols=True, delay=1, **settings)
    layout = "{desc}: {n_fmt} of {total_fmt}{unit}, {elapsed} gone, {remaining} left{postfix}"
    layout = layout if total else "{desc}: {n_fmt}{unit}, {elapsed} gone"
    return _LogLines(bar_format=layout, mininterval=20, maxinterval=60, miniters=1, delay=2, **settings)
