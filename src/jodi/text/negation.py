"""Find the words that negate a sentence, outright or by their meaning, and add or remove a negation."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple

import regex

from jodi.languages import find_language
from jodi.text.memo import for_each_word
from jodi.text.words import Word, fold, split_words

_WORDS_BEFORE, _WORDS_AFTER = 10, 2  # that an idiom may span


class Negations(NamedTuple):
    """Indices of the words that negate outright, and of those that may stand in for one."""

    outright: list[int]
    implied: list[int]


class _Rules:
    """A language's negation table, folded and compiled."""

    def __init__(self, language: str) -> None:
        self.table = table = find_language(language).negation
        self.outright, self.implied, self.verbs = (
            _any_of(map(fold, patterns)) for patterns in (table.outright, table.implied, table.verbs)
        )
        # Lower case would turn \S into \s, so only the words within an idiom are folded.
        self.idioms = _any_of(
            regex.sub(r"[^\x00-\x7f]+", lambda run: fold(run[0]), one) for one in table.idioms
        )
        self.particles, self.removable, self.auxiliaries = (
            frozenset(map(fold, words)) for words in (table.particles, table.removable, table.auxiliaries)
        )


_rules = cache(_Rules)


def _any_of(patterns: Iterable[str]) -> regex.Pattern[str]:
    return regex.compile("|".join(patterns) or "(?!)")


def knows_negation(language: str) -> bool:
    """Tell whether negation can be recognised in the language with this code."""
    return bool(find_language(language).negation.outright)


def find_negations(text: str, words: Sequence[Word], language: str) -> Negations:
    """Find the negators among the ``words`` of ``text``."""
    found, strengths = Negations([], []), _strength(language)
    for index, word in enumerate(words):
        if strength := strengths[word.folded]:
            is_outright = strength == "outright" and not _is_idiom(text, words, index, _rules(language))
            (found.outright if is_outright else found.implied).append(index)
    return found


@for_each_word
def _strength(folded: str, language: str) -> Literal["outright", "implied"] | None:
    rules = _rules(language)
    if rules.outright.fullmatch(folded):
        return "outright"
    return "implied" if rules.implied.fullmatch(folded) else None


def _is_idiom(text: str, words: Sequence[Word], index: int, rules: _Rules) -> bool:
    """Idioms are matched against the words and punctuation around a negator, as in ` cold , <isn't> it ? `."""
    parts: list[str] = []
    for place in range(max(index - _WORDS_BEFORE, 0), min(index + _WORDS_AFTER + 1, len(words))):
        word, next_start = words[place], words[place + 1].start if place + 1 < len(words) else len(text)
        parts += [
            f"<{word.folded}>" if place == index else word.folded,
            text[word.end : next_start].strip()[:3],
        ]
    if rules.idioms.search(f" {' '.join(filter(None, parts))} "):
        return True
    if words[index].folded not in rules.particles:
        return False
    # A particle negates nothing at the end of a clause (है ना?) or inside an echo (कोई न कोई).
    if index + 1 == len(words) or text[words[index].end : words[index + 1].start].strip()[:1] in tuple(
        "?,।!"
    ):
        return True
    return index > 0 and words[index - 1].folded == words[index + 1].folded


def negate(text: str, words: Sequence[Word], language: str) -> str | None:
    """Return an Indic statement with its last verb negated, or None where no edit is safe."""
    if len(words) < 2 or text.rstrip(" \"'”’").endswith(("?", "؟")):  # "Is it not late?" asks much the same
        return None
    return _first_with(_negated(text, words, _rules(language)), _count(text, words, language) + 1, language)


def affirm(text: str, words: Sequence[Word], language: str) -> str | None:
    """Return an Indic sentence with one negation fewer, or None where no edit is safe."""
    negators = [words[index] for index in find_negations(text, words, language).outright]
    edits = (edit for word in reversed(negators) for edit in _affirmed(text, word, _rules(language)))
    return _first_with(edits, len(negators) - 1, language) if len(words) > 2 else None


def _count(text: str, words: Sequence[Word], language: str) -> int:
    return len(find_negations(text, words, language).outright)


def _first_with(edits: Iterable[str], negations: int, language: str) -> str | None:
    return next((edit for edit in edits if _count(edit, split_words(edit), language) == negations), None)


def _negated(text: str, words: Sequence[Word], rules: _Rules) -> Iterator[str]:
    table, last = rules.table, len(words) - 1
    # An ending is safe to change only on the last word, which is the verb in these languages.
    yield from _swapped(text, words[last], table.pairs)
    index = last
    while index > 1 and words[index].folded in rules.auxiliaries:
        index -= 1
    is_verb = rules.verbs.fullmatch(words[index].folded)
    if table.before_verb and (is_verb or index < last):
        # After a lone copula's complement (अच्छा नहीं है), but before a participle (नहीं करता है).
        start = words[index + (index == last - 1 and not is_verb)].start
        yield f"{text[:start]}{table.before_verb} {text[start:]}"
    if table.after_verb and is_verb:
        yield f"{text[: words[index].end]} {table.after_verb}{text[words[index].end :]}"
    whole_words = [pair for pair in table.pairs if not pair[0].startswith("-")]
    for word in reversed(words[1:last]):
        yield from _swapped(text, word, whole_words)


def _affirmed(text: str, negator: Word, rules: _Rules) -> Iterator[str]:
    yield from _swapped(text, negator, [(negative, plain) for plain, negative in rules.table.pairs])
    if negator.folded in rules.removable:
        yield (text[: negator.start].rstrip() + text[negator.end :]).lstrip()


def _swapped(text: str, word: Word, pairs: Iterable[tuple[str, str]]) -> Iterator[str]:
    """Yield the text with the word, or its ending, changed by each pair that fits it, the longest first."""
    for old, new in sorted(pairs, key=lambda pair: (pair[0].startswith("-"), -len(pair[0]))):
        if not old.startswith("-"):
            if word.folded == fold(old):
                yield text[: word.start] + new + text[word.end :]
        elif word.text[1:].endswith(old[1:]):
            yield text[: word.end - len(old[1:])] + new[1:] + text[word.end :]
