"""Errors that the user can fix."""

import errno
import re
from collections.abc import Iterable
from difflib import get_close_matches

_NO_ROOM = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}
# Libraries written in Rust and C raise error types of their own, which say only in words what went wrong.
_NO_ROOM_WORDS = re.compile(
    r"No space left on device|Disk quota exceeded|File too large|not enough (disk )?space"
    r"|database or disk is full|disk I/O error"  # SQLite
    r"|PytorchStreamWriter failed writing|unexpected pos \d+ vs \d+|iostream error"  # torch.save
    r"|\d+ requested and \d+ written"  # numpy
    r"|IO_ENOSPC|IO_EFBIG",  # lxml
    re.IGNORECASE,
)


class JodiError(Exception):
    """Names a cause and its fix. The command line prints it without a traceback."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the known word nearest to a mistyped one, or nothing."""
    nearest = get_close_matches(word, list(known), n=1, cutoff=0.5)
    return f" Did you mean {nearest[0]}?" if nearest else ""


def full_disk_message(error: BaseException) -> str | None:
    """One line for the user, if this error or one that led to it comes from a full disk."""
    cause: BaseException | None = error
    while cause:
        # A JodiError may quote the user's own text.
        has_words = not isinstance(cause, JodiError) and _NO_ROOM_WORDS.search(str(cause))
        if has_words or getattr(cause, "errno", None) in _NO_ROOM:
            return (
                f"Cannot write, as the disk seems to be full ({str(cause).splitlines()[0]}). "
                "Free some space for the output and for $JODI_CACHE, and repeat the command."
            )
        cause = cause.__context__
    return None
