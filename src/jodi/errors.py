"""Errors that the user can fix."""

from collections.abc import Iterable
from difflib import get_close_matches


class JodiError(Exception):
    """Names a cause and its fix. The command line prints it without a traceback."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the known word nearest to a mistyped one, or nothing."""
    nearest = get_close_matches(word, list(known), n=1, cutoff=0.5)
    return f" Did you mean {nearest[0]}?" if nearest else ""
