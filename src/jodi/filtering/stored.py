"""Recognise the output of `score`, and read its verdicts back."""

import re

from jodi.corpus.columns import peek
from jodi.corpus.layout import cell_text
from jodi.corpus.table import Record, Table
from jodi.scoring.verdicts import Verdict

SCORE_NAMES = ("score", "keep", "reason")
_SCORE = re.compile(r"[01]\.\d{4}")
_KEEP = {"1": True, "true": True, "0": False, "false": False}
_ADDED_TO_BROKEN_ROW = re.compile(r'[\t,;|]0\.0000[\t,;|]0[\t,;|]"?([^\t]+?)"?\r*\n?\Z')


def find_verdict_columns(table: Table) -> list[int] | None:
    """The places of the newest `score`, `keep` and `reason`, if the table has them."""
    if table.columns is None:
        head = peek(table)
        if not head or not all(_ends_with_verdict(record.cells) for record in head):
            return None
        width = len(head[0].cells)
        return list(range(width - len(SCORE_NAMES), width))
    places = {name.casefold(): place for place, name in enumerate(table.columns)}
    prefixes = [name.removesuffix("score") for name in places if re.fullmatch("(jodi_)*score", name)]
    for prefix in sorted(prefixes, reverse=True):
        if all(prefix + name in places for name in SCORE_NAMES):
            return [places[prefix + name] for name in SCORE_NAMES]
    return None


def stored_verdict(record: Record, places: list[int]) -> Verdict | None:
    if not record.cells:
        added = _ADDED_TO_BROKEN_ROW.search(record.raw)
        return Verdict(0.0, False, added[1]) if added else None
    score, keep, reason = (cell_text(record.cells[place]).strip() for place in places)
    try:
        # A spreadsheet may have saved the score with a decimal comma.
        verdict = Verdict(float(score.replace(",", ".")), _KEEP[keep.lower()], reason)
    except (ValueError, KeyError):
        return None
    return verdict if 0 <= verdict.score <= 1 else None


def _ends_with_verdict(cells: list[str]) -> bool:
    return len(cells) >= 5 and _SCORE.fullmatch(cells[-3]) is not None and cells[-2] in _KEEP
