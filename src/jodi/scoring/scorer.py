"""Judge whether each English-Indic pair says the same thing, and say why not."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from jodi.corpus.pairs import MAX_CHARACTERS
from jodi.errors import JodiError
from jodi.files import fingerprint, fingerprint_code, fingerprint_files
from jodi.languages import ENGLISH, HINDI, Language, find_language
from jodi.runtime.interpreter import many_small_objects
from jodi.scoring.analysis import TextAnalysis
from jodi.scoring.builtin import builtin_folder, refusal
from jodi.scoring.checks import FORM_CHECKS, first_failure
from jodi.scoring.fitted import ARRAYS_FILE, SETTINGS_FILE, FittedScorer, is_fitted_scorer
from jodi.scoring.layout import detect_layout
from jodi.scoring.verdicts import Assessment, TextPair, Verdict
from jodi.text.words import has_words

if TYPE_CHECKING:
    from jodi.runs.run import Run
    from jodi.scoring.judges import Judge, Opinion

logger = logging.getLogger(__name__)

_SURROGATE = re.compile("[\ud800-\udfff]")
_SAMPLE_ROWS = 2000
_CHUNK_CHARACTERS = 150_000  # bounds the word vectors held at once
_FAILED_CHECK = 0.05  # of the model's own threshold: the most that such a pair can score


class Scorer:
    """Scores pairs from 0 to 1 with the built-in scorer, a `jodi fit` folder, or a pair model.

    The corpus's language and column order are fixed by `prepare`, or else by the first call of
    `score`. Use a new Scorer for another corpus.
    """

    def __init__(
        self,
        model: str | Path | None = None,
        *,
        language: str | Language | None = None,
        checks: bool = True,
        threshold: float | None = None,
        fast: bool = False,
        allow: Iterable[str] = (),
        unjudged: str = "error",
    ) -> None:
        if threshold is not None and not 0 <= threshold <= 1:
            raise JodiError(f"The threshold is a score between 0 and 1, not {threshold}.")
        self._given_language = find_language(language) if isinstance(language, str) else language
        if self._given_language == ENGLISH:
            raise JodiError(
                "--language names the Indic side of the pairs, such as Hindi. The other is English."
            )
        self.language = self._given_language
        self._checks = checks
        self._given_threshold = threshold
        self._english_first: bool | None = None
        path = None if model is None else Path(model).expanduser()
        self._folder = path if path and is_fitted_scorer(path) else None
        self._run = _load_run(model) if model is not None and self._folder is None else None
        self._fitted_scorers: dict[Path, FittedScorer] = {}

    @property
    def threshold(self) -> float:
        """The lowest score that is kept. A built-in one depends on the language, so `prepare` may change it."""
        if self._given_threshold is not None:
            return self._given_threshold
        return self._run.threshold if self._run else self._fitted.threshold

    @property
    def fingerprint(self) -> str:
        """Changes whenever a verdict could: with the model, the settings, the layout or Jodi's code."""
        from jodi.runtime.pretrained import model_fingerprint

        return fingerprint(
            self._run.fingerprint if self._run else model_fingerprint(self._fitted.encoder),
            fingerprint_files(self._fitted_folder / name for name in (SETTINGS_FILE, ARRAYS_FILE)),
            fingerprint_code(),
            [self._checks, self.threshold, self._english_first, self.language and self.language.code],
        )

    def prepare(
        self, sample_pairs: Iterable[Sequence[str]], columns: tuple[str, str] = ("src", "tgt")
    ) -> None:
        """Detect the column order and the language, and refuse a language that the model cannot judge."""
        sample = [pair for row in sample_pairs if _unreadable(pair := (row[0], row[1])) is None]
        english_first, detected = detect_layout(sample[:: len(sample) // _SAMPLE_ROWS + 1])
        own = self._run.language if self._run else self._fitted.language if self._folder else None
        language = self._given_language or detected or own or HINDI
        if self._run is None and self._folder is None:
            builtin_folder(language)
        elif own is not None and language != own:
            if self._given_language is None:
                raise refusal(f"This model was made for {own.name}. It has not learned", language)
            logger.warning("This model was made for %s, and may judge %s badly.", own.name, language.name)
        if language != self.language:
            self.__dict__.pop("_judge", None)
        self.language, self._english_first = language, english_first

    def score(self, pairs: Iterable[tuple[str, str]]) -> list[Verdict]:
        """Return a verdict for each pair, in order."""
        pairs = list(pairs)
        problems = [_unreadable(pair) for pair in pairs]
        readable = [pair for pair, problem in zip(pairs, problems, strict=True) if problem is None]
        if readable and self._english_first is None:
            self.prepare(readable)
        judged = (result for chunk in chunks(readable) for result in self._score_chunk(chunk))
        threshold = self.threshold
        verdicts = []
        for problem in problems:
            probability, reason = (0.0, problem) if problem else next(judged)
            score = round(probability, 4)
            verdicts.append(Verdict(score, score >= threshold, "" if score >= threshold else reason))
        return verdicts

    @property
    def screen(self) -> Callable[[Sequence[TextPair]], list[TextPair]]:
        return list

    def assess(self, screened: list[TextPair], doubts_below: float = 0) -> list[Assessment]:
        verdicts = self.score([(pair.src, pair.tgt) for pair in screened])
        return [Assessment(*verdict, (self.language or HINDI).code) for verdict in verdicts]

    @many_small_objects()
    def _score_chunk(self, pairs: Sequence[tuple[str, str]]) -> list[tuple[float, str]]:
        language, english_first = self.language or HINDI, bool(self._english_first)
        analyses = [TextAnalysis(pair, language, english_first=english_first) for pair in pairs]
        failures = [first_failure(FORM_CHECKS if self._checks else (), pair) for pair in analyses]
        undecided = [pair for pair, failure in zip(analyses, failures, strict=True) if not failure]
        opinions = self._judge.judge(undecided, self.threshold) if undecided else []
        judged = map(self._checked, undecided, opinions)
        return [(0.0, failure) if failure else next(judged) for failure in failures]

    def _checked(self, pair: TextAnalysis, opinion: "Opinion") -> tuple[float, str]:
        failure = first_failure(self._judge.checks, pair)
        return (opinion.probability * _FAILED_CHECK * self._judge.threshold, failure) if failure else opinion

    @cached_property
    def _judge(self) -> "Judge":
        from jodi.scoring.judges import AlignmentJudge, ClassifierJudge

        if self._run is None:
            return AlignmentJudge(self._fitted, self.language or HINDI, checks=self._checks)
        return ClassifierJudge(
            self._run.pair_judge, self._run.threshold, self._fitted.lexicon, checks=self._checks
        )

    @property
    def _fitted_folder(self) -> Path:
        """With a pair model this is the Hindi scorer, whose lexicon the name check consults."""
        return self._folder or builtin_folder(HINDI if self._run else self.language or HINDI)

    @property
    def _fitted(self) -> FittedScorer:
        folder = self._fitted_folder
        if folder not in self._fitted_scorers:
            self._fitted_scorers[folder] = FittedScorer.load(folder)
        return self._fitted_scorers[folder]


def _load_run(name: str | Path) -> "Run":
    from jodi.runs.run import load_model

    return load_model(name)


def _unreadable(pair: tuple[str, str]) -> str | None:
    for column, text in zip(("src", "tgt"), pair, strict=True):
        if not text.strip():
            return f"empty: {column}"
        if len(text) > MAX_CHARACTERS:
            return f"too long: {column} has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}"
        if not has_words(text):
            return f"empty: {column} has no words"
        if _SURROGATE.search(text):
            return f"undecodable: {column} is not valid Unicode"
    return None


def chunks(pairs: Iterable[tuple[str, str]]) -> Iterator[list[tuple[str, str]]]:
    chunk: list[tuple[str, str]] = []
    size = 0
    for pair in pairs:
        chunk.append(pair)
        size += len(pair[0]) + len(pair[1])
        if size >= _CHUNK_CHARACTERS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
