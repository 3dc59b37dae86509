"""Which languages a corpus holds, and for each row which side is English and what language the other is in."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from jodi.errors import JodiError
from jodi.files import fingerprint
from jodi.languages import ENGLISH, HINDI, Language, language_named
from jodi.scoring.verdicts import TextPair
from jodi.text.identify import count_languages, detect_language, identify, wrong_english
from jodi.text.scripts import ANOTHER_SCRIPT, is_mostly_latin, native_script

# A smaller sample may be all noise, so it proves nothing about the corpus.
_TELLING_ROWS = 20
_LEAST_PAIRS = 0.1  # of the rows, that must be English and Indic
_SOLE_LANGUAGE = 0.9
# Below either share, of all Indic rows or of those in its script, a detected language is strays or mistakes.
_LEAST_OF_ALL, _LEAST_OF_SCRIPT = 0.01, 0.03

ScriptCounts = Counter[tuple[str, Language]]  # rows by script and language


class Placement(NamedTuple):
    """With a `reason`, the row is in a wrong language, and `language` is the one that was expected of it."""

    english_first: bool
    language: Language
    reason: str | None


@dataclass(frozen=True)
class LanguagePlan:
    """The policy of docs/languages.md, settled once from a sample."""

    languages: tuple[Language, ...]  # that the corpus holds in earnest, the largest first
    unknown: tuple[str, ...]  # what rows declare that is no language of Jodi's
    exclusive: bool  # a row that declares nothing is noise unless it is in one of `languages`
    english_first: bool  # in most rows
    listed: tuple[Language, ...]  # by the user, who thereby rules out all others
    trusts_rows: bool
    expected: dict[str, tuple[str, ...]]  # for each script, the names of the corpus's languages in it
    columns: tuple[str, str]

    @classmethod
    def from_sample(
        cls,
        sample: Sequence[TextPair],
        declared: Sequence[Language] = (),
        columns: tuple[str, str] = ("src", "tgt"),
    ) -> Self:
        """Settle a corpus's languages, and refuse one that is not English and Indic."""
        # Copies and bare numbers say nothing about the language that a column should be in.
        written = [row for row in sample if row.src != row.tgt and all(map(native_script, row[:2]))]
        english_first = sum(is_mostly_latin(row.src) - is_mostly_latin(row.tgt) for row in written) >= 0
        oriented = (_oriented(row, english_first)[1] for row in written)
        pairs = [row for row in oriented if native_script(row.tgt) not in ("Latin", ANOTHER_SCRIPT)]
        _check_columns(written, pairs)

        tags = Counter(row.language for row in sample if row.language)
        # A list that no row agrees with corrects a misleading header or file name.
        trusts_rows = not (declared and tags) or any(language_named(tag) in declared for tag in tags)
        detected, is_sole = _in_earnest(
            _count([row.tgt for row in pairs if not (row.language and trusts_rows)])
        )
        sizes = _sizes(detected)
        for tag, rows in tags.items():
            if (language := language_named(tag)) and language != ENGLISH:
                sizes[language] += rows
        languages = tuple(sorted(dict.fromkeys(declared or sizes), key=lambda language: -sizes[language]))
        plan = cls(
            languages=languages,
            unknown=() if declared else tuple(tag for tag in tags if language_named(tag) is None),
            exclusive=bool(declared) or is_sole,
            english_first=english_first,
            listed=tuple(declared),
            trusts_rows=trusts_rows,
            expected=_expected(detected, languages if declared or not detected else ()),
            columns=columns,
        )
        if tags and not declared:
            _check_declarations(plan, pairs)
        return plan

    @property
    def fingerprint(self) -> str:
        return fingerprint(repr(self))

    def place(self, pair: TextPair) -> Placement:
        """Orient a row and name its language, or say that one of its sides is in the wrong one."""
        english_first, (english, indic, tag) = _oriented(pair, self.english_first)
        tag = tag if self.trusts_rows else ""
        declared = language_named(tag) if tag else None
        usual = next(iter(self.languages), HINDI)
        if tag and (declared is None or (self.listed and declared not in self.listed)):
            return Placement(english_first, usual, f"language: {declared.name if declared else tag}")
        language = usual = declared or usual
        if script := native_script(indic):
            expected = self.expected.get(script, ())
            if declared:
                expected = (declared.name, *expected) if self.listed else (declared.name,)
            name = identify(indic, script, expected)
            allowed = self.listed or ((declared,) if declared else self.languages if self.exclusive else None)
            found = language_named(name)
            if found is None or found == ENGLISH or (allowed and found not in allowed):
                return Placement(english_first, usual, f"language: {name}")
            language = found
        wrong = wrong_english(english)
        return Placement(
            english_first, language, wrong and f"language: {wrong} in {self.columns[not english_first]}"
        )


def _oriented(pair: TextPair, usually: bool) -> tuple[bool, TextPair]:
    """Tell whether a row has its English first, and return the row in that order."""
    english, indic = (pair.src, pair.tgt) if usually else (pair.tgt, pair.src)
    # An Indic side may be mostly Latin terms, but an English side seldom has an Indic letter.
    if native_script(english) not in ("Latin", None) and (
        native_script(indic) == "Latin" or (is_mostly_latin(indic) and not is_mostly_latin(english))
    ):
        return not usually, TextPair(indic, english, pair.language)
    return usually, TextPair(english, indic, pair.language)


def _check_columns(written: Sequence[TextPair], pairs: Sequence[TextPair]) -> None:
    """`pairs` are those of the `written` rows that have an Indic script, with that side second."""
    if len(written) < _TELLING_ROWS:
        return
    english = [row.src for row in pairs if is_mostly_latin(row.src)]
    if len(english) >= _LEAST_PAIRS * len(written) and detect_language(english) == ENGLISH:
        # Persian and Bhojpuri have the right scripts.
        known = _count([row.tgt for row in pairs]).total()
        if known >= _LEAST_PAIRS * len(written):
            return
    found = detect_language(row.src for row in written), detect_language(row.tgt for row in written)
    names = " and ".join(language.name if language else "another language" for language in found)
    raise JodiError(
        f"Jodi judges pairs of English and an Indic language in its own script, and these columns look like "
        f"{names}. If they are the wrong columns, name the right ones with --src-column and --tgt-column."
    )


def _check_declarations(plan: LanguagePlan, pairs: Sequence[TextPair]) -> None:
    """A header or a file name that names the wrong language would have every row rejected."""
    reasons = Counter(plan.place(pair).reason for pair in pairs if language_named(pair.language))
    if reasons.total() < _TELLING_ROWS or reasons[None] >= _LEAST_PAIRS * reasons.total():
        return
    if found := language_named(str(reasons.most_common(1)[0][0]).removeprefix("language: ")):
        raise JodiError(
            f"A column, the header or the file's name says that these pairs are {plan.languages[0].name}, but they "
            f"look like {found.name}. Correct it, or give --language {found.short_code}."
        )


def _count(texts: Sequence[str]) -> ScriptCounts:
    by_script: dict[str, list[str]] = {}
    for text in texts:
        by_script.setdefault(str(native_script(text)), []).append(text)
    return Counter(
        {
            (script, language): rows
            for script, alike in by_script.items()
            for name, rows in count_languages(alike, script).items()
            if (language := language_named(name))
        }
    )


def _sizes(counts: ScriptCounts) -> Counter[Language]:
    return Counter(language for _, language in counts.elements())


def _in_earnest(counts: ScriptCounts) -> tuple[ScriptCounts, bool]:
    """Leave out the strays, and tell whether one language is so much of the sample that all others are noise."""
    total, sizes = counts.total(), _sizes(counts)
    if total >= _TELLING_ROWS and max(sizes.values()) > _SOLE_LANGUAGE * total:
        sole = sizes.most_common(1)[0][0]
        return Counter(key for key in counts.elements() if key[1] == sole), True
    of_script = Counter(script for script, _ in counts.elements())
    least = {
        script: max(_LEAST_OF_ALL * total, _LEAST_OF_SCRIPT * rows) for script, rows in of_script.items()
    }
    return Counter({key: rows for key, rows in counts.items() if rows >= least[key[0]]}), False


def _expected(detected: ScriptCounts, declared: Sequence[Language]) -> dict[str, tuple[str, ...]]:
    """For each script, the likeliest language first. A declared language is expected in any of its scripts."""
    found = [(script, language) for language in declared for script in language.scripts] or detected
    expected: dict[str, tuple[str, ...]] = {}
    for script, language in sorted(found, key=lambda key: (-detected[key], key[0] != key[1].script)):
        expected[script] = (*expected.get(script, ()), language.name)
    return expected
