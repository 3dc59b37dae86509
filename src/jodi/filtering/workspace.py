"""Where a job keeps its journal, and its copy of an input that cannot be read twice."""

import shutil
import sys
from collections.abc import Sequence
from contextlib import ExitStack, nullcontext, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from jodi.corpus.formats import STANDARD_INPUT
from jodi.corpus.outputs import is_stream
from jodi.corpus.sources import Part
from jodi.files import cache_folder, fingerprint
from jodi.filtering.journal import BusyError, Journal, open_journal


def journal_beside(outputs: Sequence[Path], stack: ExitStack) -> Journal | None:
    """The journal of the first output that is a file. It also keeps a second job from writing that file."""
    for path in outputs:
        if not is_stream(path):
            target = path.resolve()
            return stack.enter_context(
                open_journal(target.with_name(f".{target.name}.unfinished"), str(path))
            )
    return None


def journal_elsewhere(identity: dict[str, str] | None, stack: ExitStack) -> Journal:
    """For a job that writes no file: in the cache if it can be recognised next time, else temporary."""
    if identity:
        with suppress(BusyError):
            folder = cache_folder() / "unfinished" / fingerprint(identity)
            return stack.enter_context(open_journal(folder, "standard output"))
    return stack.enter_context(open_journal(_temporary_folder(stack) / "journal", "standard output"))


def on_disk(part: Part, stack: ExitStack) -> Part:
    """The part itself, or a temporary copy if it is a pipe."""
    if not isinstance(part, Path) or (part != STANDARD_INPUT and part.is_file()):
        return part
    is_standard = part == STANDARD_INPUT
    copy = _temporary_folder(stack) / ("standard input" if is_standard else part.name)
    with nullcontext(sys.stdin.buffer) if is_standard else part.open("rb") as pipe, copy.open("wb") as stream:
        shutil.copyfileobj(pipe, stream)
    return copy


def _temporary_folder(stack: ExitStack) -> Path:
    return Path(stack.enter_context(TemporaryDirectory(prefix="jodi-")))
