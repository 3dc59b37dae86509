"""A scorer without a model, and corpora for it. Run as a script, it is a worker for `accelerate launch`."""

import os
import re
import signal
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from jodi.filtering.commands import filter_corpus
from jodi.scoring.verdicts import SentencePair, Verdict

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
    sample: list[SentencePair] = field(default_factory=list)
    scored: list[SentencePair] = field(default_factory=list)

    def prepare(self, sample_pairs: Sequence[SentencePair]) -> None:
        self.sample = list(sample_pairs)

    def score(self, pairs: Sequence[SentencePair]) -> list[Verdict]:
        self.calls_allowed -= 1
        if self.calls_allowed < 0:
            raise Killed
        self.scored += pairs
        scores = [_score(" ".join(pair)) for pair in pairs]
        return [
            Verdict(score, score >= self.threshold, BAD_REASON * (score < self.threshold)) for score in scores
        ]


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
    def score(self, pairs: Sequence[SentencePair]) -> list[Verdict]:
        rank = os.environ["RANK"]
        if self.scored and os.environ.get("DOOMED_RANK") == rank:
            os.kill(os.getpid(), signal.SIGKILL)
        with Path(os.environ["SCORED_LOG"]).open("a") as log:
            print(rank, len(pairs), file=log)
        return super().score(pairs)


if __name__ == "__main__":
    filter_corpus(sys.argv[1], output=sys.argv[2], rejected=sys.argv[3], model=_Worker())
