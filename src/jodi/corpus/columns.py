"""The one column finder: which column holds each of a schema's fields, by its name and by its contents."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from statistics import fmean
from typing import Any, NoReturn

from jodi.corpus.contents import Contents
from jodi.corpus.names import PAIR_NAMES, SRC, TGT, VAGUE_NAMES, is_indic, language_name, plain_name, role_of
from jodi.corpus.schema import Field, Kind, Schema
from jodi.corpus.streams import SAVE_AS_UTF8
from jodi.corpus.table import Table, listed_in
from jodi.corpus.verdicts import flag_of
from jodi.errors import JodiError, suggestion
from jodi.languages import ENGLISH, HINDI, HINGLISH, find_language

# The evidence that columns hold a row's texts, in points. A choice must lead the next by the margin.
_EXACT_NAME, _VAGUE_NAME, _NAMES_GO_TOGETHER = 3, 2, 2
_PROSE, _EMPTY, _REPEATS, _NOT_TEXT = 1.5, -1, -2, -4
_ENGLISH_BESIDE_INDIC, _LIKE_LENGTHS = 3, 2
_MARGIN = 0.6
_MOST_CANDIDATES = 30
_ENTITY_TAG = re.compile(r"O|[BIESLU]-\S+")


@dataclass(frozen=True)
class ReadOptions:
    """A column is a header name or a number from 1. `language` may list several, with commas between them."""

    language: str | None = None
    src_column: str | None = None
    tgt_column: str | None = None
    skip_broken_rows: bool = False
    label_column: str | None = None
    source_language: str | None = None
    target_language: str | None = None

    @property
    def languages(self) -> list[str]:
        return [name.strip() for name in (self.language or "").split(",") if name.strip()]

    @property
    def language_codes(self) -> list[str]:
        return [find_language(name).code for name in self.languages]


class Column(Contents):
    def __init__(self, table: Table, place: int) -> None:
        super().__init__([record.cells[place] for record in table.head])
        self.place = place
        self.title = table.columns[place] if table.columns else ""
        self.name, self.role = plain_name(self.title), role_of(self.title)

    def __str__(self) -> str:
        return f"`{self.title}`" if self.title else f"column {self.place + 1}"

    def is_in(self, language: str) -> bool:
        """Whether its name is that of the language, which Jodi need not know."""
        named = self.role if self.role not in (None, SRC, TGT) else self.title
        return language_name(str(named)).casefold() == language_name(language).casefold()


# Each field's column, by the field's name. Choices may have several.
Columns = dict[str, list[Column]]


def find_columns(
    table: Table, schema: Schema[Any], options: ReadOptions, ignored: Sequence[int] = ()
) -> Columns:
    """For a table with a header or a sound row. `ignored` columns are taken only if the user chooses them."""
    return _Finder(table, schema, options, ignored).find()


class _Finder:
    def __init__(
        self, table: Table, schema: Schema[Any], options: ReadOptions, ignored: Sequence[int]
    ) -> None:
        self.table, self.schema, self.options, self.ignored = table, schema, options, ignored
        self.columns = [Column(table, place) for place in range(table.width)]
        self.texts = schema.of_kind(Kind.TEXT)[:2]
        self.found: Columns = {}

    def find(self) -> Columns:
        self._refuse_lost_letters()
        for field in self.schema.fields:
            if field.option and (choice := getattr(self.options, field.option)):
                self._take(field, self._chosen(choice))
        others = [field for field in self.schema.fields if field not in self.texts]
        for field in others:
            if field.name not in self.found and (named := self._by_name(field)):
                self._take(field, *named)
        for field in others:
            if field.name not in self.found and field.required:
                self._take(field, self._by_contents(field))
        self._find_texts()
        self._refuse_one_tag_a_sentence()
        if self.table.columns is None and self.table.format != "aligned":
            self._refuse_unnamed_flags()
            self._refuse_unknown_header()
        return {
            field.name: self.found[field.name] for field in self.schema.fields if field.name in self.found
        }

    @property
    def _free(self) -> list[Column]:
        taken = {column.place for columns in self.found.values() for column in columns}
        return [
            column
            for column in self.columns
            if column.place not in taken and column.place not in self.ignored
        ]

    def _take(self, field: Field, *columns: Column) -> None:
        for name, taken in self.found.items():
            if columns[0] in taken:
                raise JodiError(
                    f"{self.table.name}: {name} and {field.name} are both {columns[0]}. Choose two columns."
                )
        self.found[field.name] = list(columns)

    def _chosen(self, choice: str) -> Column:
        for column in self.columns:
            if column.title.strip().casefold() == choice.casefold():
                return column
        if choice.isdecimal() and 1 <= int(choice) <= len(self.columns):
            return self.columns[int(choice) - 1]
        raise JodiError(
            f"{self.table.name} has no column {choice}.{suggestion(choice, self.table.columns or ())} "
            f"Give a name from its header, or a number from 1 to {len(self.columns)}."
        )

    def _by_name(self, field: Field) -> list[Column]:
        names = list(map(plain_name, field.column_names))
        if field.kind is Kind.CHOICES:
            for name in names:
                series = [column for column in self._free if re.fullmatch(rf"{name}[a-z\d]", column.name)]
                if len(series) > 1:
                    return series
        named = sorted(
            (column for column in self._free if column.name in names), key=lambda c: names.index(c.name)
        )
        if field.kind in (Kind.LABEL, Kind.NUMBER):
            # `label` and `gold_label` say what they are. `category` and `sentiment` are only two candidates.
            if outright := [column for column in named if "label" in column.name or column.name == names[0]]:
                return outright[:1]
            named = [column for column in named if column.repeats or not column.is_prose]
            named = [column for column in named if column.distinct > 1] or named
            if len(named) > 1:
                self._ask([field], named)
        return named[:1]

    def _by_contents(self, field: Field) -> Column:
        free = [column for column in self._free if column.filled or not self.table.head]
        if field.kind is Kind.WORDS:
            fitting = [column for column in free if column.has_lists and not _numbers_words(column)][
                :1
            ] or free[:1]
        elif field.kind is Kind.TAGS:
            fitting = ([column for column in free if _has_entities(column)] or free)[-1:]
        elif field.kind is Kind.CHOICES:
            fitting = [column for column in free if all(isinstance(cell, list) for cell in column.cells)]
        elif field.kind is Kind.NUMBER:
            fitting = [column for column in free if column.is_numeric and not _numbers_rows(column)]
        else:
            fitting = self._like_labels(free) if field.kind in (Kind.LABEL, Kind.FLAG) else []
        if len(fitting) != 1:
            self._ask([field], fitting)
        return fitting[0]

    def _like_labels(self, free: list[Column]) -> list[Column]:
        """Labels repeat, unless the file is short or sorted by them."""
        free = [column for column in free if not (column.script and self._name_points(column))]
        repeating = [column for column in free if column.repeats and column.distinct > 1]
        short = [column for column in free if not column.is_prose and not _numbers_rows(column)] or free
        if repeating:
            return [column for column in repeating if column in short] or repeating
        return short if self.table.columns else short[-1:]

    def _find_texts(self) -> None:
        if self.schema.languages == "directed":
            wanted = (self.options.source_language, self.options.target_language)
            for field, language in zip(self.texts, wanted, strict=False):
                named = [column for column in self._free if language and column.is_in(language)]
                if named and field.name not in self.found:
                    self._take(field, named[0])
        missing = [field for field in self.texts if field.name not in self.found]
        if not missing or not (missing[0].required or missing[0] is self.texts[0]):
            return
        given = [self.found[field.name][0] for field in self.texts if field not in missing]
        free = sorted(self._in_wanted_language(self._free), key=self._points, reverse=True)[:_MOST_CANDIDATES]
        free.sort(key=lambda column: column.place)
        if given:
            best = [self._best([(*given, column) for column in free], missing)[1]]
        elif pairs := self._pairs(free):
            best = self._in_order(*self._best(pairs, missing))
        else:
            best = list(self._best([(column,) for column in free], missing[:1]))
        for field, column in zip(missing, best, strict=False):
            self._take(field, column)

    def _pairs(self, free: list[Column]) -> list[tuple[Column, ...]]:
        """The candidates for two texts, or none where one is to be read."""
        pairs: list[tuple[Column, ...]] = list(combinations(free, 2))
        with_text = [column for column in free if column.script]
        named = [column for column in with_text if self._name_points(column)]
        if len(self.texts) == 1:
            # What is to be translated may stand beside its reference translation.
            return pairs if self.schema.languages and len(with_text) > 1 and len(named) != 1 else []
        if self.texts[1].required:
            return pairs or self._ask(self.texts, [])
        if self.schema.languages:
            return list(combinations(with_text, 2))
        # Beside a column `text`, `source` and `target` may say where it came from and whom it is about.
        best = max(named, key=self._points, default=None)
        together = [
            (first, second)
            for first, second in combinations(with_text, 2)
            if self._go_together(first, second)
            and (best in (first, second) or (first.is_prose and second.is_prose))
            and not any(column.name in VAGUE_NAMES and column.repeats for column in (first, second))
        ]
        prose = [column for column in with_text if column.is_prose and not column.repeats]
        return list(together) or ([(*prose,)] if len(prose) == 2 and not named else [])

    def _in_wanted_language(self, free: list[Column]) -> list[Column]:
        """Of a table with a column for each of several languages."""
        indic = {str(column.role) for column in free if is_indic(column.role)}
        others = [column for column in free if not is_indic(column.role)]
        is_wide = len(indic) > 1 and any(column.role or column.script for column in others)
        if self.schema.languages != "english_first" or not is_wide:
            return free
        wanted = indic.intersection(self.options.language_codes or [HINDI.code])
        if len(wanted) != 1:
            raise JodiError(
                f"{self.table.name} has a column for each of {', '.join(sorted(map(language_name, indic)))}, and a "
                "row is one pair. Choose one of these with --language, or give --tgt-column."
            )
        return [column for column in free if column in others or column.role in wanted]

    def _best(self, candidates: list[tuple[Column, ...]], fields: list[Field]) -> tuple[Column, ...]:
        points = [sum(map(self._points, each)) + self._pair_points(*each) for each in candidates]
        leaders = [
            each for each, total in zip(candidates, points, strict=True) if total > max(points) - _MARGIN
        ]
        if len(leaders) != 1:
            self._ask(fields, [column for column in self.columns if any(column in each for each in leaders)])
        return leaders[0]

    def _points(self, column: Column) -> float:
        points = self._name_points(column)
        if not column.filled:
            return points + (_EMPTY if points else _EMPTY + _NOT_TEXT)
        if not column.script:
            return points + _NOT_TEXT
        if column.repeats:
            points += _REPEATS
        # For a translation, lengths tell more: the pairs of a glossary are single words.
        return (
            points + _PROSE if column.is_prose and not (self.schema.languages and self.texts[1:]) else points
        )

    def _name_points(self, column: Column) -> float:
        if self.schema.languages:
            return _VAGUE_NAME if column.name in VAGUE_NAMES else _EXACT_NAME if column.role else 0
        if any(_is_named(column, field) for field in self.texts):
            return _EXACT_NAME + (column.name == self.texts[0].name)
        return _VAGUE_NAME if column.role or any(column.name in pair for pair in PAIR_NAMES) else 0

    def _pair_points(self, first: Column, second: Column | None = None) -> float:
        if second is None:
            return 0
        points: float = _NAMES_GO_TOGETHER if self._go_together(first, second) else 0
        if not self.schema.languages or not (first.script and second.script):
            return points
        if self.schema.languages == "english_first":
            rows = [pair for pair in zip(first.scripts, second.scripts, strict=True) if all(pair)]
            points += _ENGLISH_BESIDE_INDIC * fmean([pair.count("Latin") == 1 for pair in rows] or [0])
        if self._name_points(first) == self._name_points(second) == _EXACT_NAME:
            return points + _LIKE_LENGTHS
        lengths = [
            sorted(map(len, pair)) for pair in zip(first.texts, second.texts, strict=True) if all(pair)
        ]
        return points + _LIKE_LENGTHS * fmean([shorter / longer for shorter, longer in lengths] or [0])

    def _go_together(self, first: Column, second: Column) -> bool:
        if any({first.name, second.name} == set(pair) for pair in PAIR_NAMES):
            return True
        if self.texts[1:] and self.texts[1].names and not self.schema.languages:
            orders = (first, second), (second, first)
            if any(all(map(_is_named, order, self.texts)) for order in orders):
                return True
        # To a classifier, `text` beside `translation` or `target` is still one text.
        is_one_text = not self.schema.languages and any(
            _is_named(each, self.texts[0]) for each in (first, second)
        )
        return bool(first.role and second.role) and first.role != second.role and not is_one_text

    def _in_order(self, first: Column, second: Column) -> list[Column]:
        """As the names say, or else as the file has them."""
        for order in ([first, second], [second, first]):
            if (order[0].name, order[1].name) in PAIR_NAMES:
                return order
        leading = HINGLISH if self.schema.languages == "directed" else ENGLISH.code
        ranks = {leading: -2, SRC: -1, TGT: 1}
        is_backwards = ranks.get(second.role or "", 0) < ranks.get(first.role or "", 0)
        if not self.schema.languages and _is_named(first, self.texts[0]) != _is_named(second, self.texts[0]):
            is_backwards = _is_named(second, self.texts[0])
        return [second, first] if is_backwards else [first, second]

    def _ask(self, fields: list[Field], candidates: list[Column]) -> NoReturn:
        wanted = [field for field in self.schema.fields if field.required]
        header = " and ".join(f"`{field.column_names[0]}`" for field in wanted)
        if len(self.columns) == 1:
            fix = " If each language has its own file, give both files." if self.schema.languages else ""
            raise JodiError(
                f"{self.table.name} has one column: no tab, comma or semicolon parts its lines into {header}.{fix}"
            )
        doubt = f": it could be any of {', '.join(map(str, candidates[:8]))}" if candidates else ""
        flags = " and ".join(f"--{field.option.replace('_', '-')}" for field in fields if field.option)
        raise JodiError(
            f"{self.table.name} has {self.table.describe_columns()}, and Jodi cannot tell where to find "
            f"{' and '.join(field.column_names[0] for field in fields)}{doubt}. "
            + (f"Give {flags}, or name the columns {header}." if flags else f"Name the columns {header}.")
        )

    def _refuse_lost_letters(self) -> None:
        for column in self.columns:
            if column.is_lost and not any(other.script not in (None, "Latin") for other in self.columns):
                raise JodiError(
                    f"{self.table.name}: {column} holds question marks in place of letters, as in "
                    f"{column.filled[0][:30]!r}. The file was saved in an encoding (ANSI) that cannot hold them, so "
                    f"go back to the original. {SAVE_AS_UTF8}"
                )

    def _refuse_unnamed_flags(self) -> None:
        """A headerless column of ones and zeros may mark false pairs, which must not be taken as true."""
        for field in self.schema.of_kind(Kind.FLAG):
            for column in self._free if field.name not in self.found else ():
                if set(map(flag_of, column.cells)) == {0, 1}:
                    raise JodiError(
                        f"{self.table.name} has no header, and {column} looks like labels. Add a header that names "
                        f"the columns `src`, `tgt` and, if they are labels, `{field.name}`."
                    )

    def _refuse_unknown_header(self) -> None:
        """A first row whose label stands alone among common ones would become a class of its own."""
        for column in self._found_of(Kind.LABEL):
            counts = list(map(column.count, column.filled))
            if len(counts) > 20 and counts[0] == 1 and min(counts[1:]) > 2:
                raise JodiError(
                    f"{self.table.name}: only the first row has the label {column.filled[0][:40]!r}, so it may be a "
                    "header. Put `text` and `label` above the columns, or give their names as --src-column and "
                    "--label-column."
                )

    def _refuse_one_tag_a_sentence(self) -> None:
        for words, tags in zip(self._found_of(Kind.WORDS), self._found_of(Kind.TAGS), strict=False):
            if words.has_lists and not tags.has_lists:
                raise JodiError(
                    f"{self.table.name} is not tagging data. That has a word and its tag on each line, and a blank "
                    "line after each sentence."
                )

    def _found_of(self, kind: Kind) -> list[Column]:
        return [self.found[field.name][0] for field in self.schema.of_kind(kind) if field.name in self.found]


def _is_named(column: Column, field: Field) -> bool:
    return column.name in map(plain_name, field.column_names)


def _has_entities(column: Column) -> bool:
    return all(_ENTITY_TAG.fullmatch(str(tag)) for cell in column.cells for tag in listed_in(cell))


def _counts_up(values: Sequence[Any]) -> bool:
    texts = list(map(str, values))
    return all(map(str.isdecimal, texts)) and all(int(now) == int(last) + 1 for last, now in pairwise(texts))


def _numbers_words(column: Column) -> bool:
    return all(_counts_up(listed_in(cell)) for cell in column.cells)


def _numbers_rows(column: Column) -> bool:
    return len(column.filled) > 3 and _counts_up(column.filled)
