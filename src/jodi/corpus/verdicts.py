"""Recognise the columns that `score` added, and read its verdicts back."""

import re
from typing import Any, NamedTuple

from jodi.corpus.columns.names import plain_name
from jodi.corpus.table import Record, Table, number_of, text_of

SCORE_NAMES = ("score", "keep", "reason")
_SCORE = re.compile(r"[01][.,]\d{1,4}|[01]")
_FLAGS = {
    **dict.fromkeys(("1", "true", "yes", "translation"), 1),
    **dict.fromkeys(("0", "false", "no", "mismatch"), 0),
}
_ADDED_TO_BROKEN_ROW = re.compile(r'[\t,;| ]0\.0000[\t,;| ]0[\t,;| ]"?([^\t]+?)"?\r*\n?\Z')


class Stored(NamedTuple):
    score: float
    keep: bool
    reason: str


def flag_of(cell: Any) -> int | None:
    """Spreadsheets also write 1 as `1.00`, `1,0` or `1E+00`."""
    text = text_of(cell).lower()
    if text in _FLAGS:
        return _FLAGS[text]
    number = number_of(text)
    return int(number == 1) if number in (0, 1) else None


def find_verdict_columns(table: Table) -> list[int] | None:
    """The places of the newest `score`, `keep` and `reason`, if they hold what Jodi writes there."""
    if table.columns is None:
        places = list(range(table.width - len(SCORE_NAMES), table.width))
        is_scored = table.width >= 5 and any(len(text_of(record.cells[-3])) == 6 for record in table.head)
        is_scored = is_scored and all(_SCORE.fullmatch(text_of(record.cells[-3])) for record in table.head)
        return places if is_scored and _holds_verdicts(table, places) else None
    names = [name.casefold() for name in table.columns]
    prefixes = [name.removesuffix("score") for name in names if re.fullmatch("(jodi_)*score", name)]
    for prefix in sorted(prefixes, key=len, reverse=True):
        if all(prefix + name in names for name in SCORE_NAMES):
            places = [names.index(prefix + name) for name in SCORE_NAMES]
            return places if _holds_verdicts(table, places) else None
    return None


def find_keep_column(table: Table, verdict_columns: list[int] | None) -> int | None:
    """Jodi's newest, or else the user's own."""
    if verdict_columns:
        return verdict_columns[1]
    names = list(map(plain_name, table.columns or ()))
    return names.index("keep") if "keep" in names else None


def stored_verdict(record: Record, places: list[int]) -> Stored | None:
    if not record.cells:
        added = _ADDED_TO_BROKEN_ROW.search(record.raw)
        return Stored(0.0, False, added[1]) if added else None
    score, keep, reason = (record.cells[place] for place in places)
    number, flag = number_of(score), flag_of(keep)
    if number is None or flag is None or not 0 <= number <= 1:
        return None
    return Stored(number, bool(flag), text_of(reason))


def _holds_verdicts(table: Table, places: list[int]) -> bool:
    """A user's own columns of these names have other scales, words for `keep`, or reasons for good rows."""
    like = unlike = 0
    for record in table.head:
        if text_of(record.cells[places[0]]):
            verdict, keep = stored_verdict(record, places), text_of(record.cells[places[1]]).lower()
            is_like = (
                verdict
                and keep not in ("yes", "no")
                and not (verdict.keep and verdict.reason and verdict.score >= 0.5)
            )
            like, unlike = like + bool(is_like), unlike + (not is_like)
    return like >= unlike
