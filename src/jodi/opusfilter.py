"""A filter for OpusFilter pipelines. It has the methods of `opusfilter.FilterABC`, and does not import it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, islice, tee
from pathlib import Path
from typing import Any

import jodi
from jodi.errors import JodiError
from jodi.scoring.verdicts import TextPair

Segments = Sequence[str]
_BATCH_PAIRS = 2048


class JodiFilter:
    """Accepts the pairs that `jodi.Scorer` keeps, and takes its arguments. The first batch settles the languages."""

    score_direction, accept_threshold, reject_threshold = "clean_high", 0.0, 1 + 1e-6

    def __init__(
        self, model: str | None = None, name: str | None = None, workdir: str = "", **settings: Any
    ) -> None:
        self.name, self.workdir = name, workdir
        # OpusFilter's paths start from its output directory.
        if model and Path(workdir, model).exists():
            model = str(Path(workdir, model))
        self._scorer = jodi.Scorer(model, **settings)
        self.threshold = self._scorer.threshold
        self._is_prepared = False

    def score(self, pairs: Iterable[Segments]) -> Iterator[float]:
        waiting = map(_text_pair, pairs)
        while batch := list(islice(waiting, _BATCH_PAIRS)):
            if not self._is_prepared:
                self._scorer.prepare(batch)
                self._is_prepared = True
            yield from (row.score for row in self._scorer.assess(self._scorer.screen(batch)))

    def accept(self, score: float) -> bool:
        return score >= self.threshold

    def decisions(self, pairs: Iterable[Segments]) -> Iterator[bool]:
        return map(self.accept, self.score(pairs))

    def filter(self, pairs: Iterable[Segments]) -> Iterator[Segments]:
        pairs, judged = tee(pairs)
        return compress(pairs, self.decisions(judged))

    def filterfalse(self, pairs: Iterable[Segments]) -> Iterator[Segments]:
        pairs, judged = tee(pairs)
        return compress(pairs, (not is_kept for is_kept in self.decisions(judged)))


def _text_pair(segments: Segments) -> TextPair:
    if len(segments) != 2:
        raise JodiError(
            f"JodiFilter takes two inputs, English and an Indic language, and was given {len(segments)}."
        )
    return TextPair(segments[0].strip(), segments[1].strip())
