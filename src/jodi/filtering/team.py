"""Share the scoring among the processes that `accelerate launch` starts.

Only the first process reads and writes files, so machines need no shared disk. It deals one chunk to each
process, itself included, and collects the verdicts in order.
"""

import os
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from jodi.errors import JodiError
from jodi.scoring.verdicts import Judge, SentencePair, Verdict

T = TypeVar("T")
_STOP = "stop"


class Prepared(NamedTuple):
    fingerprint: str
    threshold: float


class Team:
    def __init__(self, make_judge: Callable[[], Judge]) -> None:
        self._make_judge = make_judge
        self._judge: Judge | None = None
        self._connected = True
        self.size, self._rank = int(os.environ.get("WORLD_SIZE", 1)), 0
        if self.size > 1:
            from jodi.runtime.hardware import choose_device
            from jodi.runtime.processes import join_processes, rank

            join_processes(choose_device())
            self._rank = rank()

    def lead(self, work: Callable[[], T]) -> T:
        """The first process does the work while the others serve it. All get its result or its error."""
        if self._rank > 0:
            while (order := self._exchange(None)[0])[0] != _STOP:
                self._carry_out(*order)
            return _raised([order[1]])[0]
        try:
            result = work()
        except (JodiError, OSError) as error:
            if self._connected:
                self._exchange((_STOP, error))
            raise
        self._exchange((_STOP, result))
        return result

    def prepare(self, sample: Sequence[SentencePair]) -> Prepared:
        """Load the model everywhere, and show it the corpus."""
        answers = self._order("_prepare", [sample] * self.size)
        if len(set(answers)) > 1:
            raise JodiError("The processes loaded different models. Give every machine the same one.")
        return answers[0]

    def score(self, chunks: Sequence[Sequence[SentencePair]]) -> list[list[Verdict]]:
        """The verdicts of up to `size` chunks."""
        return self._order("_score", [*chunks, *[[]] * (self.size - len(chunks))])[: len(chunks)]

    def _prepare(self, sample: Sequence[SentencePair]) -> Prepared:
        self._judge = self._make_judge()
        self._judge.prepare(sample)
        return Prepared(self._judge.fingerprint, self._judge.threshold)

    def _score(self, pairs: Sequence[SentencePair]) -> list[Verdict]:
        if not pairs:
            return []
        assert self._judge is not None
        verdicts = self._judge.score(pairs)
        return [Verdict(float(score), bool(keep), " ".join(why.split())) for score, keep, why in verdicts]

    def _order(self, method: str, shares: list[Any]) -> list[Any]:
        self._exchange((method, shares))
        return _raised(self._carry_out(method, shares))

    def _carry_out(self, method: str, shares: list[Any]) -> list[Any]:
        try:
            answer = getattr(self, method)(shares[self._rank])
        except (JodiError, OSError) as error:
            answer = error
        return self._exchange(answer)

    def _exchange(self, value: Any) -> list[Any]:
        if self.size == 1:
            return [value]
        from jodi.runtime.processes import gathered

        try:
            return gathered(value)
        except RuntimeError as error:
            self._connected = False
            raise JodiError(
                f"Lost contact with another process ({str(error).splitlines()[0][:200]}).\n"
                "Repeat the command to resume."
            ) from error


def _raised(answers: list[Any]) -> list[Any]:
    for answer in answers:
        if isinstance(answer, Exception):
            raise answer
    return answers
