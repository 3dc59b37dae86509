"""What became of a corpus: counts by reason and language, and a bounded set of examples."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from jodi.languages import ENGLISH, language_named

HISTOGRAM_BINS = 50
_NAMED_REASONS = 3


class ShownRow(NamedTuple):
    place: str
    src: str
    tgt: str
    score: float | None
    reason: str


@dataclass
class RowCounts:
    """`reasons` counts the rejected rows by the category of their reason."""

    rows: int = 0
    kept: int = 0
    reasons: Counter[str] = field(default_factory=Counter)

    @property
    def rejected(self) -> int:
        return self.rows - self.kept

    def share(self, count: int) -> str:
        return f"{count / max(self.rows, 1):.1%}"

    def commonest_reasons(self) -> str:
        return _listed(self.reasons.most_common(_NAMED_REASONS))


@dataclass
class Summary(RowCounts):
    """`threshold` is None where the decisions were read from a file. The histograms count scored rows.

    `languages` goes by code, with "" for the rows whose language is unknown. `exceptions` counts the rows that were
    kept whatever their score, `other_languages` those rejected for their language, and `repairable` those
    rejected for damage that `repair` mends. `excluded` and `marked` are None unless test sets or labels were given.
    `data` has the rows of a job in memory.
    After `sample=N`, only `corpus_rows` and `estimated_seconds` describe the whole input.
    """

    threshold: float | None = None
    languages: dict[str, RowCounts] = field(default_factory=dict)
    exceptions: Counter[str] = field(default_factory=Counter)
    other_languages: Counter[str] = field(default_factory=Counter)
    repairable: int = 0
    excluded: int | None = None
    marked: int | None = None
    kept_histogram: list[int] = field(default_factory=lambda: [0] * HISTOGRAM_BINS, repr=False)
    rejected_histogram: list[int] = field(default_factory=lambda: [0] * HISTOGRAM_BINS, repr=False)
    examples: dict[str, list[ShownRow]] = field(default_factory=dict, repr=False)
    corpus_rows: int | None = None
    estimated_seconds: float | None = None
    data: Any = field(default=None, repr=False, compare=False)

    @property
    def has_several_languages(self) -> bool:
        return len(self.languages.keys() - {""}) > 1

    def named_languages(self) -> list[tuple[str, RowCounts]]:
        """The largest first, and the rows of no known language last."""
        ordered = sorted(self.languages.items(), key=lambda entry: (not entry[0], -entry[1].rows))
        return [(_name_of(code), counts) for code, counts in ordered]

    def notes(self) -> list[str]:
        notes = []
        if self.exceptions:
            notes.append(f"Kept whatever their score: {_listed(self.exceptions.most_common())}.")
        if self.repairable:
            notes.append(f"--repair would mend the encoding of {self.repairable:,} of the garbled rows.")
        if self.excluded is not None:
            notes.append(f"--exclude matched {self.excluded:,} of the rows.")
        if self.marked is not None:
            notes.append(f"--labels matched {self.marked:,} of the rows.")
        return notes + self._language_advice()

    def __str__(self) -> str:
        cutoff = "" if self.threshold is None else f" at threshold {self.threshold:g}"
        lines = [f"Kept {self.kept:,} of {self.rows:,} rows ({self.share(self.kept)}){cutoff}."]
        if self.reasons:
            lines[0] += f" Rejected {self.rejected:,}:"
        width, digits = max(map(len, self.reasons), default=0), len(f"{self.rejected:,}")
        for reason, count in self.reasons.most_common():
            lines.append(f"  {reason:<{width}}  {count:>{digits},}  {self.share(count):>6}")
        return "\n".join(lines + self._language_table() + self.notes())

    def _language_table(self) -> list[str]:
        if not self.has_several_languages:
            return []
        languages = self.named_languages()
        width, digits = max(len(name) for name, _ in languages), len(f"{self.rows:,}")
        return ["Kept by language:"] + [
            f"  {name:<{width}}  {counts.kept:>{digits},} of {counts.rows:>{digits},}  "
            f"{counts.share(counts.kept):>6}  {counts.commonest_reasons()}".rstrip()
            for name, counts in languages
        ]

    def _language_advice(self) -> list[str]:
        others = [
            (language, count)
            for name, count in self.other_languages.most_common()
            if (language := language_named(name)) and language != ENGLISH
        ]
        if not others:
            return []
        judged = [language_named(code) for code, counts in self.languages.items() if counts.kept]
        wanted = [*filter(None, judged), *(language for language, _ in others)]
        flag = ",".join(dict.fromkeys(language.short_code for language in wanted))
        found = _listed([(language.name, count) for language, count in others])
        return [
            f"Rejected for being in another language: {found}. To keep such rows, give --language {flag}."
        ]


def _listed(counts: list[tuple[str, int]]) -> str:
    return ", ".join(f"{name} ({count:,})" for name, count in counts)


def _name_of(code: str) -> str:
    language = language_named(code)
    return language.name if language else code or "unknown"
