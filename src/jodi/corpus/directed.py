"""Read translation data: sentence pairs in any two languages, from a source to a target."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from jodi.corpus.columns import ReadOptions, by_content, chosen_column, column_script, peek, role_of
from jodi.corpus.formats import open_aligned, open_with
from jodi.corpus.headers import read_with_header
from jodi.corpus.items import Item, column_named, items_in, label_text, plain_name, translation_keys
from jodi.corpus.labelled import TEXT_NAMES, describe_columns
from jodi.corpus.pairs import refuse_unreadable
from jodi.corpus.sources import AlignedFiles, Part
from jodi.corpus.store import Reader
from jodi.corpus.table import Table, suffix_of
from jodi.errors import JodiError
from jodi.languages import ENGLISH, HINGLISH, Language, language_named
from jodi.text.identify import detect_language
from jodi.text.scripts import dominant_script

_FALSE = {"0", "false", "no", "mismatch"}
_TELLING_WORDS = {
    HINGLISH: re.compile(r"(?i)\b(hai|hain|nahi|kya|ko|ki|ka|ke|bhi|aur|liye|karo|toh|mujhe|raha|tha)\b"),
    ENGLISH.name: re.compile(r"(?i)\b(the|and|you|that|this|with|my|it|are|what|for|of|to)\b"),
}


def read_directed(parts: Sequence[Part], options: ReadOptions, dropped: Counter[str]) -> Iterator[Item]:
    for part in parts:
        if isinstance(part, AlignedFiles):
            table = open_aligned(part.src, part.tgt)
        else:
            is_header = partial(is_directed_header, options)
            table = open_with(part, partial(read_with_header, is_header, csv=suffix_of(part) == ".csv"))
        if table.columns == []:
            refuse_unreadable(table)
            continue
        verdicts = [place for name in ("label", "keep") if (place := column_named(table, [name])) is not None]
        columns = directed_columns(table, options)
        for column, language in zip(columns, (options.source_language, options.target_language), strict=True):
            _refuse_other_language(table, column, language_name(language or ""), options)
        for record, item in items_in(table, columns, options, dropped):
            if any(label_text(record.cells[place]).casefold() in _FALSE for place in verdicts):
                dropped["marked as a false pair"] += 1
            else:
                yield item


DIRECTED = Reader("sentence and its translation", Item, read_directed, translation_keys)


def language_name(name: str) -> str:
    """One name for each language that Jodi knows, and any other as it was given."""
    if plain_name(name) in {"hinglish", "hilatn", "hinlatn", "hien", "hing", "codemixed", "csquery"}:
        return HINGLISH
    language = language_named(name)
    return language.name if language else name.strip()


def name_of_language_in(texts: Sequence[str]) -> str | None:
    """None for a language that Jodi does not know, such as another in Latin script."""
    if sum(dominant_script(text) == "Latin" for text in texts) * 2 <= len(texts):
        language = detect_language(texts)
        return language.name if language else None
    for name, words in _TELLING_WORDS.items():
        if sum(bool(words.search(text)) for text in texts) * 4 > len(texts):
            return name
    return None


def is_directed_header(options: ReadOptions, cells: list[str]) -> bool:
    roles = {_role(cell, options) for cell in cells} - {None}
    # Beside English, one word in Latin letters names a language, as in `en`, `fr`.
    are_names = len(set(cells)) == 2 and all(re.fullmatch(r"[A-Za-z][A-Za-z_-]+", cell) for cell in cells)
    return len(roles) >= 2 or options.is_header(cells) or (are_names and bool(roles & {"English", HINGLISH}))


def source_column(table: Table, options: ReadOptions) -> int | None:
    """The text to translate, if it is chosen or named, in a table that may have no target."""
    names, head = [name.strip().casefold() for name in table.columns or []], peek(table)
    if options.src_column:
        return chosen_column(table, options.src_column, names, len(names or head[0].cells))
    roles = [_role(name, options) for name in table.columns or []]
    if options.source_language and options.source_language in roles:
        return roles.index(options.source_language)
    named = [place for place, role in enumerate(roles) if role]
    prose = [place for place in range(len(names or head[0].cells)) if column_script(head, place)]
    return next((found[0] for found in (named, prose) if len(found) == 1), None)


def directed_columns(table: Table, options: ReadOptions) -> tuple[int, int]:
    """As chosen, or by the languages. Otherwise Hinglish or `src` or the first column is the source."""
    names, head = [name.strip().casefold() for name in table.columns or []], peek(table)
    width = len(names) or (len(head[0].cells) if head else 2)
    roles = [_role(name, options) for name in table.columns or []]
    wanted = [name and language_name(name) for name in (options.source_language, options.target_language)]
    chosen = [chosen_column(table, name, names, width) for name in (options.src_column, options.tgt_column)]
    source, target = (
        roles.index(language) if column is None and language and language in roles else column
        for column, language in zip(chosen, wanted, strict=True)
    )
    if source is None and target is None:
        sides = _usual_sides(table, roles, width)
        return sides[::-1] if _is_reversed(table, sides, wanted) else sides
    if source is None or target is None:
        others = [side for side in _usual_sides(table, roles, width) if side not in (source, target)]
        source, target = others[0] if source is None else source, others[-1] if target is None else target
    if source == target:
        raise JodiError(f"{table.name}: the source and the target are the same column. Choose two.")
    return source, target


def _role(name: str, options: ReadOptions) -> str | None:
    """`src`, `tgt` or a language's name."""
    given = [language_name(each) for each in (options.source_language, options.target_language) if each]
    bare = re.sub(r"(?i)[ _-](translation|sentence|text)s?$", "", name.strip())
    for language in (HINGLISH, *given):
        if language_name(bare).casefold() == language.casefold():
            return language
    role = role_of(bare) or role_of(name)
    return (
        role.name
        if isinstance(role, Language)
        else role or ("src" if plain_name(name) in TEXT_NAMES else None)
    )


def _usual_sides(table: Table, roles: list[str | None], width: int) -> tuple[int, int]:
    named = [place for place, role in enumerate(roles) if role]
    if "src" in roles and "tgt" in roles:
        return roles.index("src"), roles.index("tgt")
    if len(named) == 2:
        first, second = named
        is_second_the_source = roles[second] in (HINGLISH, "src") or roles[first] == "tgt"
        return (second, first) if is_second_the_source else (first, second)
    source, target = (None, None) if len(named) > 2 else by_content(peek(table), width)
    if source is None or target is None:
        raise JodiError(
            f"{table.name} has {describe_columns(table)}, and Jodi cannot tell which two to translate between. "
            "Give --source-language and --target-language, or --src-column and --tgt-column."
        )
    return (target, source) if roles[target : target + 1] == [HINGLISH] else (source, target)


def _is_reversed(table: Table, sides: tuple[int, int], wanted: list[str | None]) -> bool:
    """Whether the columns' text fits the wanted languages better the other way round."""
    head = peek(table)

    def fit(column: int, language: str | None) -> int:
        found = name_of_language_in([str(record.cells[column] or "")[:500] for record in head])
        script = _script_of(language or "")
        return 0 if language is None else (found == language) + (column_script(head, column) == script)

    return sum(map(fit, sides[::-1], wanted)) > sum(map(fit, sides, wanted))


def _refuse_other_language(table: Table, column: int, name: str, options: ReadOptions) -> None:
    """Any language may be romanised, so Latin letters alone contradict none."""
    expected, role = _script_of(name), _role(table.columns[column], options) if table.columns else None
    if expected is None or role == name:
        return
    script = column_script(peek(table), column)
    is_named_otherwise = role not in (None, "src", "tgt") and expected != "Latin"
    if is_named_otherwise or script not in (None, "Latin", expected):
        raise JodiError(
            f"{table.name} has no {name} to translate: column {column + 1} is "
            f"{role if is_named_otherwise else f'in {script} script'}. Check the file, --source-language and "
            "--target-language."
        )


def _script_of(name: str) -> str | None:
    language = ENGLISH if name == HINGLISH else language_named(name)
    return language.script if language else None
