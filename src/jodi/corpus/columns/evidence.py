"""How the column finder weighs names against contents, to tell which columns hold a row's texts."""

from itertools import combinations
from statistics import correlation, fmean
from typing import Any

from jodi.corpus.columns.contents import Column
from jodi.corpus.columns.names import PAIR_NAMES, SRC, TGT, VAGUE_NAMES
from jodi.corpus.schema import Kind, Schema
from jodi.languages import ENGLISH, HINGLISH

TextColumns = tuple[Column, ...]

# In points. The best choice must lead the next by the margin, or the user is asked.
_EXACT_NAME, _VAGUE_NAME, _NAMES_GO_TOGETHER = 3, 2, 2
_PROSE, _EMPTY, _REPEATS, _NOT_TEXT = 1.5, -1, -2, -4
_ENGLISH_BESIDE_INDIC, _LIKE_LENGTHS, _LENGTHS_VARY_ALIKE = 3, 2, 2
_MARGIN = 0.6
_FEWEST_TO_CORRELATE = 10


class ColumnEvidence:
    def __init__(self, schema: Schema[Any]) -> None:
        self._fields, self._languages = schema.of_kind(Kind.TEXT)[:2], schema.languages

    def pairs_among(self, columns: list[Column]) -> list[TextColumns]:
        """The candidates for two texts, or none where one is to be read."""
        with_text = [column for column in columns if column.script]
        named = [column for column in with_text if self.name_points(column)]
        if len(self._fields) == 1:
            # What is to be translated may stand beside its reference translation.
            return list(combinations(with_text, 2)) if self._languages and len(named) != 1 else []
        if self._fields[1].required:
            return list(combinations(columns, 2))
        # Beside a column `text`, `source` and `target` may say where it came from and whom it is about.
        best = max(named, key=self.points, default=None)
        together: list[TextColumns] = [
            (first, second)
            for first, second in combinations(with_text, 2)
            if self._go_together(first, second)
            and (best in (None, first, second) or (first.is_prose and second.is_prose))
            and (
                _are_named_as_pair(first, second)
                or not any(column.name in VAGUE_NAMES and column.repeats for column in (first, second))
            )
        ]
        prose = tuple(column for column in with_text if column.is_prose and not column.repeats)
        return together or ([prose] if len(prose) == 2 and not named else [])

    def leaders(self, candidates: list[TextColumns]) -> list[TextColumns]:
        """The best candidate, and any that are about as good."""
        totals = [sum(map(self.points, texts)) + self._pair_points(*texts) for texts in candidates]
        least = max(totals, default=0) - _MARGIN
        return [texts for texts, total in zip(candidates, totals, strict=True) if total > least]

    def has_metadata(self, texts: TextColumns) -> bool:
        """Whether one side of a translation is a few short values, such as the names of sites."""
        if not self._languages or len(texts) < 2 or not all(column.filled for column in texts):
            return False
        is_doubtful = any(
            column.repeats and len(column.filled) > 4 and self.name_points(column) < _EXACT_NAME
            for column in texts
        )
        return is_doubtful and _length_ratio(*texts) < 0.5

    def in_order(self, first: Column, second: Column) -> TextColumns:
        """As the names say, or else as the file has them."""
        for order in ((first, second), (second, first)):
            if (order[0].name, order[1].name) in PAIR_NAMES:
                return order
        ranks = {HINGLISH if self._languages == "directed" else ENGLISH.code: -2, SRC: -1, TGT: 1}
        is_backwards = ranks.get(second.role or "", 0) < ranks.get(first.role or "", 0)
        is_main = [column.is_named_as(self._fields[0]) for column in (first, second)]
        if not self._languages and is_main[0] != is_main[1]:
            is_backwards = is_main[1]
        return (second, first) if is_backwards else (first, second)

    def points(self, column: Column) -> float:
        points = self.name_points(column)
        if not column.filled:
            return points + (_EMPTY if points else _EMPTY + _NOT_TEXT)
        if not column.script:
            return points + _NOT_TEXT
        if column.repeats:
            points += _REPEATS
        # For a translation, lengths tell more: the pairs of a glossary are single words.
        return points + _PROSE if column.is_prose and not (self._languages and self._fields[1:]) else points

    def name_points(self, column: Column) -> float:
        if self._languages:
            return _VAGUE_NAME if column.name in VAGUE_NAMES else _EXACT_NAME if column.role else 0
        if any(map(column.is_named_as, self._fields)):
            return _EXACT_NAME + 1 if column.name == self._fields[0].name else _EXACT_NAME
        return _VAGUE_NAME if column.role else 0

    def _pair_points(self, first: Column, second: Column | None = None) -> float:
        if second is None:
            return 0
        points: float = _NAMES_GO_TOGETHER if self._go_together(first, second) else 0
        if not self._languages or any(column.filled and not column.script for column in (first, second)):
            return points
        # Two such names are believed even while a column is empty, or its rows are noise.
        is_named = bool(points) and self.name_points(first) == self.name_points(second) == _EXACT_NAME
        if self._languages == "english_first":
            rows = [
                pair.count("Latin") == 1
                for pair in zip(first.scripts, second.scripts, strict=True)
                if all(pair)
            ]
            points += _ENGLISH_BESIDE_INDIC * fmean(rows or [is_named])
        ratio, likeness = (1, 1) if is_named else (_length_ratio(first, second), _correlation(first, second))
        return points + _LIKE_LENGTHS * ratio + _LENGTHS_VARY_ALIKE * likeness

    def _go_together(self, first: Column, second: Column) -> bool:
        if _are_named_as_pair(first, second):
            return True
        if not self._languages and any(column.is_named_as(self._fields[0]) for column in (first, second)):
            # To a classifier, `text` beside `translation` or `target` is still one text.
            return any(column.is_named_as(self._fields[-1]) for column in (first, second))
        return bool(first.role and second.role) and first.role != second.role


def _are_named_as_pair(first: Column, second: Column) -> bool:
    return (first.name, second.name) in PAIR_NAMES or (second.name, first.name) in PAIR_NAMES


def _lengths(first: Column, second: Column) -> list[tuple[int, int]]:
    return [
        (len(one), len(other)) for one, other in zip(first.texts, second.texts, strict=True) if one and other
    ]


def _length_ratio(first: Column, second: Column) -> float:
    return fmean([min(pair) / max(pair) for pair in _lengths(first, second)] or [0])


def _correlation(first: Column, second: Column) -> float:
    """A long sentence has a long translation, while its licence or its title is as long as any other's."""
    lengths = _lengths(first, second)
    sides = list(zip(*lengths, strict=True))
    if len(lengths) < _FEWEST_TO_CORRELATE or any(len(set(side)) == 1 for side in sides):
        return 0
    return max(0, correlation(sides[0], sides[1]))
