"""Share a model's work among the processes that `accelerate launch` starts. With no launcher, there is one.

Only the first process reads and writes files, so machines need no shared disk. It deals one chunk to each
process, itself included, and collects the answers in order.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from typing import Any, Generic, Protocol, TypeVar

from jodi.batched import batched
from jodi.errors import JodiError
from jodi.jobs.lookahead import Lookahead

T = TypeVar("T")
_STOP = "stop"


class JobModel(Protocol):
    """What a job runs: a scorer, or a trained run. Examples and answers are values that JSON can hold."""

    def prepare(self, sample: Any, /) -> str:
        """Get ready for the input. Returns a fingerprint, which changes whenever an answer could."""

    @property
    def screen(self) -> Callable[[Any], Any] | None:
        """The work on a list of examples that needs no device, if any. It pickles, as its result does."""

    def answers(self, screened: Any, /) -> list[Any]:
        """One for each example."""


M = TypeVar("M", bound=JobModel)


class WorkerPool(Generic[M]):
    """`model` is this process's own copy, once `load` has been called."""

    model: M

    def __init__(self, make_model: Callable[[], M]) -> None:
        self.lookahead = Lookahead()
        self.size, self._rank = int(os.environ.get("WORLD_SIZE", 1)), 0
        self._make_model = make_model
        self._screen: Callable[[Any], Any] | None = None
        self._dealt: deque[Callable[[], Any] | None] = deque()
        self._connected = True
        if self.size > 1:
            from jodi.runtime.hardware import choose_device
            from jodi.runtime.processes import join_processes, rank

            join_processes(choose_device())
            self._rank = rank()

    def lead(self, work: Callable[[], T]) -> T:
        """The first process does the work while the others serve it. All get its result or its error."""
        with closing(self.lookahead):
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

    def load(self) -> None:
        self._order("_load", [None] * self.size)

    def prepare(self, sample: Any) -> str:
        """Prepare every copy of the model, and return their fingerprint."""
        fingerprints = self._order("_prepare", [sample] * self.size)
        if len(set(fingerprints)) > 1:
            raise JodiError(
                "The processes have different models, or run them in different precisions. "
                "Give every machine the same model, and set JODI_PRECISION if their hardware differs."
            )
        return fingerprints[0]

    def answers(self, chunks: Iterable[Sequence[Any]]) -> Iterator[list[Any]]:
        """Each chunk's answers, in order. Chunks are dealt some rounds early, to be screened meanwhile."""
        rounds = deque[int]()
        for dealt in batched(chunks, self.size):
            # A round with nothing to answer is held too, or a long replay would time the other processes out.
            self._order("_accept", dealt + [[]] * (self.size - len(dealt)))
            rounds.append(len(dealt))
            if len(rounds) > self.lookahead.depth:
                yield from self._order("_answer", [None] * self.size)[: rounds.popleft()]
        for count in rounds:
            yield from self._order("_answer", [None] * self.size)[:count]

    def _load(self, _: None) -> None:
        self.model = self._make_model()

    def _prepare(self, sample: Any) -> str:
        fingerprint = self.model.prepare(sample)
        self._screen = self.model.screen
        return fingerprint

    def _accept(self, examples: Sequence[Any]) -> None:
        if not examples:
            self._dealt.append(None)
        elif self._screen:
            self._dealt.append(self.lookahead.screened(self._screen, examples))
        else:
            self._dealt.append(lambda: examples)

    def _answer(self, _: None) -> list[Any]:
        screened = self._dealt.popleft()
        return self.model.answers(screened()) if screened else []

    def _order(self, method: str, shares: list[Any]) -> list[Any]:
        self._exchange((method, shares))
        return _raised(self._carry_out(method, shares))

    def _carry_out(self, method: str, shares: list[Any]) -> list[Any]:
        try:
            outcome = getattr(self, method)(shares[self._rank])
        except (JodiError, OSError) as error:
            outcome = error
        return self._exchange(outcome)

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


def _raised(outcomes: list[Any]) -> list[Any]:
    for outcome in outcomes:
        if isinstance(outcome, Exception):
            raise outcome
    return outcomes
