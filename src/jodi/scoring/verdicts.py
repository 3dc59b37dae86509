"""What the pipeline asks of a scorer, and what it gets back. Nothing here needs a model."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

# Scores have four decimals, so one count for each possible score describes a corpus of any size exactly.
SCORE_STEPS = 10_000


class Verdict(NamedTuple):
    """`reason` is empty for a kept pair, and otherwise `category` or `category: detail`."""

    score: float
    keep: bool
    reason: str

    @property
    def step(self) -> int:
        return round(self.score * SCORE_STEPS)

    @property
    def category(self) -> str:
        return self.reason.partition(":")[0]


class TextPair(NamedTuple):
    """In the order of the file's columns. `language` is the code that the row's column, header or file declares."""

    src: str
    tgt: str
    language: str = ""


class Doubt(NamedTuple):
    """A word, its span in the text as a reader sees it, and the probability that the other side lacks it."""

    word: str
    start: int
    end: int
    doubt: float


class Assessment(NamedTuple):
    """A verdict with the code of the row's Indic language, where it has one, and the doubts of src and tgt."""

    score: float
    keep: bool
    reason: str
    language: str = ""
    doubts: tuple[Sequence[Doubt], Sequence[Doubt]] = ((), ())

    @property
    def verdict(self) -> Verdict:
        return Verdict(self.score, self.keep, self.reason)


class Assessor(Protocol):
    """`jodi.Scorer` as a job sees it: in two stages, so that the first can run ahead in other processes."""

    @property
    def threshold(self) -> float: ...

    @property
    def fingerprint(self) -> str: ...

    def prepare(self, sample: Sequence[TextPair], /, columns: tuple[str, str] = ("src", "tgt")) -> object:
        """Settle the corpus's languages. Reasons call the two sides by the names in `columns`."""

    @property
    def screen(self) -> Callable[[Sequence[TextPair]], Any]:
        """The text checks and tokenising. It pickles, as its result does, and imports no torch."""

    def assess(self, screened: Any, /, doubts_below: float = 0) -> list[Assessment]:
        """Run the model. Only rows that score under `doubts_below` come with their doubts."""
