"""The work on a pair's text that comes before the model: its language, the exact checks, and tokenizing.

Nothing here imports torch, and all of it pickles, so that a job can run it ahead in other processes.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from jodi.corpus.schema import MAX_CHARACTERS
from jodi.errors import JodiError
from jodi.languages import Language, language_named
from jodi.runtime.interpreter import many_small_objects
from jodi.scoring.analysis import TextAnalysis
from jodi.scoring.checks import find_doubt, find_fault, find_meaning_fault, needs_no_model, numbers_agree
from jodi.scoring.language_plan import LanguagePlan
from jodi.scoring.opinions import Candidate
from jodi.scoring.verdicts import Assessment, TextPair
from jodi.text.crawled.visible import visible_text
from jodi.text.words import has_words, with_dandas

_MOST_NAMED = 25
_SURROGATE = re.compile("[\ud800-\udfff]")
_LIST_MARKER = re.compile(
    r"(?:[-*•·▪●]|\(?(?:\d{1,3}|[ivx]{1,4}|\w)\)|\d{1,2}\.|\d{1,2}(?:\.\d{1,2}){2,}\.?) (?=\S+ \S)"
)


class Pending(NamedTuple):
    """A pair that the model must judge. `penalty` comes off its log-odds, for the `suspicion` that a check has."""

    candidate: Candidate
    english_first: bool
    penalty: float = 0
    suspicion: str = ""


class Screened(NamedTuple):
    """`inputs` are the model's, for the rows that are pending."""

    rows: list[Assessment | Pending]
    inputs: Any
    columns: tuple[str, str]


@dataclass(frozen=True)
class Screen:
    """`languages` are those that the model can judge, if it cannot judge all. `by_rules` adds the rules of meaning."""

    plan: LanguagePlan
    columns: tuple[str, str]
    checks: bool
    by_rules: bool
    allow: tuple[str, ...]
    languages: frozenset[Language] | None
    unjudged: str
    threshold: float
    tokenize: Callable[[Sequence[Candidate]], Any]

    @many_small_objects()
    def __call__(self, pairs: Sequence[TextPair]) -> Screened:
        rows = list(map(self._screened, pairs))
        candidates = [row.candidate for row in rows if isinstance(row, Pending)]
        return Screened(rows, self.tokenize(candidates) if candidates else None, self.columns)

    def _screened(self, pair: TextPair) -> Assessment | Pending:
        if problem := unreadable(pair, self.columns):
            return Assessment(0.0, False, problem)
        if pair.language and not self.plan.listed and language_named(pair.language) is None:
            return self._unjudged(pair.language, "")
        english_first, language, wrong_language = self.plan.place(visible(pair))
        analysis = TextAnalysis(pair[:2], language, english_first=english_first, columns=self.columns)
        is_judged = self.languages is None or language in self.languages
        if not is_judged and self.unjudged != "error":
            return self._unjudged(language.name, language.code)
        if not is_judged and not pair.language and language not in self.plan.languages:
            # Too rare to have shown in the sample. It must not stop a job that is hours old.
            return Assessment(0.0, False, f"language: {language.name}", language.code)
        if fault := self._fault(analysis, wrong_language):
            return Assessment(0.0, False, fault, language.code)
        if self.checks and needs_no_model(analysis):
            return Assessment(1.0, True, "", language.code)
        if not is_judged:
            return self._unjudged(language.name, language.code)
        english, indic = map(_without_marker, (analysis.english.text, with_dandas(analysis.indic.text)))
        candidate = Candidate(english, indic, language.code, self.checks and numbers_agree(analysis))
        doubt = find_doubt(analysis, self.allow) if self.checks else None
        return Pending(candidate, english_first, *((doubt.weight, doubt.reason) if doubt else ()))

    def _unjudged(self, name: str, code: str) -> Assessment:
        if self.unjudged == "error":
            raise refusal([name])
        is_kept = self.unjudged == "keep"
        return Assessment(self.threshold if is_kept else 0.0, is_kept, f"unjudged: {name}", code)

    def _fault(self, pair: TextAnalysis, wrong_language: str | None) -> str | None:
        for side in pair.sides:
            if not has_words(side.text) and not (self.checks and needs_no_model(pair)):
                return f"empty: {side.column} has no words"
        if not self.checks:
            return None
        fault = find_fault(pair, self.allow, wrong_language)
        return fault or (find_meaning_fault(pair, self.allow) if self.by_rules else None)


def _without_marker(text: str) -> str:
    """A list's bullet or number is often on one side only. Spaces take its place, so that no word moves."""
    marker = _LIST_MARKER.match(text)
    return text[marker.end() :].rjust(len(text)) if marker else text


def visible(pair: TextPair) -> TextPair:
    return TextPair(visible_text(pair.src), visible_text(pair.tgt), pair.language)


def unreadable(pair: TextPair, columns: tuple[str, str]) -> str | None:
    for column, text in zip(columns, pair[:2], strict=True):
        if not text.strip():
            return f"empty: {column}"
        if len(text) > MAX_CHARACTERS:
            return f"too long: {column} has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}"
        if not text.isascii() and _SURROGATE.search(text):
            return f"undecodable: {column} is not valid Unicode"
    return None


def refusal(names: Sequence[str]) -> JodiError:
    """Of languages that the model cannot judge, by their names or as the rows declare them."""
    lines = [
        f"This model cannot judge {', '.join(names[:_MOST_NAMED])}, and would throw good pairs away.",
        "To pass over those rows, add --unjudged keep or --unjudged reject.",
        "To reject them as noise, name the languages that you want with --language.",
    ]
    if known := next(filter(None, map(language_named, names)), None):
        lines += [
            f"To judge them, fit the scorer on a few thousand English-{known.name} pairs that you trust:",
            f"  jodi fit TRUSTED.tsv -o scorers/{known.code}",
            f"  jodi filter CORPUS.tsv -o CLEAN.tsv --model scorers/{known.code}",
        ]
    return JodiError("\n".join(lines))
