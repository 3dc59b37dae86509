"""What the pipeline asks of a scorer, and what it gets back. Nothing here needs a model."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

SentencePair = tuple[str, str]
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


class Judge(Protocol):
    """`jodi.Scorer`, or anything like it. Pairs come in the order of the file's columns."""

    @property
    def threshold(self) -> float: ...

    @property
    def fingerprint(self) -> str: ...

    def prepare(self, sample_pairs: Sequence[SentencePair], /) -> object: ...

    def score(self, pairs: Sequence[SentencePair], /) -> Sequence[tuple[float, bool, str]]: ...
