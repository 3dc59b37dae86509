"""A scorer without a model, and corpora for it. Run as a script, it is a worker for `accelerate launch`."""

import os
import re
import signal
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from jodi.errors import JodiError
from jodi.filtering.commands import filter_corpus
from jodi.scoring.verdicts import Assessment, TextPair

Screened = tuple[int, Sequence[TextPair]]

GOOD = "The tea is hot.\tचाय गरम है।"
ALSO_GOOD = "Close the door.\tदरवाज़ा बंद करो।"
BAD = "A bad row.\tबारिश हो रही है।"
BAD_REASON = 'missing in tgt: "bad, row"'


class Killed(BaseException):
    """Stands for a kill in the middle of scoring."""


@dataclass
class StandIn:
    """Scores 0.1 for `bad`, NN/100 for `grade NN`, and else 0.9."""

    threshold: float = 0.5
    fingerprint: str = "stand-in"
    calls_allowed: int = 10**9
    sample: list[TextPair] = field(default_factory=list)
    scored: list[tuple[str, str]] = field(default_factory=list)
    columns: tuple[str, str] = ("", "")
    screened_in: set[int] = field(default_factory=set)

    def prepare(self, sample: Sequence[TextPair], columns: tuple[str, str] = ("src", "tgt")) -> None:
        self.sample, self.columns = list(sample), columns

    @property
    def screen(self) -> Callable[[Sequence[TextPair]], Screened]:
        return _screen

    def assess(self, screened: Screened, doubts_below: float = 0) -> list[Assessment]:
        process, pairs = screened
        self.calls_allowed -= 1
        if self.calls_allowed < 0:
            raise Killed
        self.screened_in.add(process)
        self.scored += [(pair.src, pair.tgt) for pair in pairs]
        return [self.assessment(pair) for pair in pairs]

    def assessment(self, pair: TextPair) -> Assessment:
        score = _score(f"{pair.src} {pair.tgt}")
        keep = score >= self.threshold
        return Assessment(score, keep, "" if keep else BAD_REASON, pair.language or "hin")


def _screen(pairs: Sequence[TextPair]) -> Screened:
    if any("Klingon" in pair.src for pair in pairs):
        raise JodiError("Cannot judge Klingon.")
    return os.getpid(), pairs


def _score(text: str) -> float:
    grade = re.search(r"grade (\d\d)", text)
    return int(grade[1]) / 100 if grade else 0.1 if "bad" in text else 0.9


def numbered(rows: int) -> str:
    """Distinct rows with scores all over the range."""
    return "".join(f"Pupil {row} got grade {row * 37 % 100:02}.\tछात्र {row} के अंक।\n" for row in range(rows))


def written(path: Path, content: str | bytes) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def text_of(path: Path) -> str:
    return path.read_bytes().decode()


class _Worker(StandIn):
    def assess(self, screened: Screened, doubts_below: float = 0) -> list[Assessment]:
        rank = os.environ["RANK"]
        if self.scored and os.environ.get("DOOMED_RANK") == rank:
            os.kill(os.getpid(), signal.SIGKILL)
        with Path(os.environ["SCORED_LOG"]).open("a") as log:
            print(rank, len(screened[1]), file=log)
        return super().assess(screened)


if __name__ == "__main__":
    filter_corpus(sys.argv[1], output=sys.argv[2], rejected=sys.argv[3], model=_Worker())
