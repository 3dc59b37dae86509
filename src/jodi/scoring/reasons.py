"""The wording of rejections that both the checks and the fitted scorer give."""

from jodi.scoring.analysis import Side, TextAnalysis
from jodi.text.words import quote


def quoted(side: Side, first: int, last: int | None = None) -> str:
    return quote(side.text, side.words[first], side.words[first if last is None else last])


def negation_reason(side: Side, index: int) -> str:
    return f"negation: {quoted(side, index)} only in {side.column}"


def name_reason(side: Side, index: int) -> str:
    return f"name: {quoted(side, index)} only in {side.column}"


def contrast(category: str, pair: TextAnalysis, english: str, indic: str) -> str:
    """A reason that sets what one side has against what the other has, in the order of the user's columns."""
    return f"{category}: " + " / ".join(pair.in_user_order(english, indic))
