"""Checks that placeholders, tags, links and addresses came through unchanged."""

import re
from collections import Counter

from jodi.scoring.analysis import Side, TextAnalysis
from jodi.scoring.reasons import contrast
from jodi.text.words import in_quotes

_BREADCRUMBS = re.compile(r"(?:[^»›«‹]{1,30} [»›] ){2,6}")
_ANY_ARROW = re.compile("[»›>→/|]")


def check_placeholders(pair: TextAnalysis) -> str | None:
    english, indic = _unmatched(pair, "placeholder")
    # In right-to-left text, "3%" is often stored as "%3".
    indic = [key for key in indic if not (key[1:].isdigit() and key[1:] in pair.english.prose)]
    return _difference("placeholder", pair, english, indic)


def check_tags(pair: TextAnalysis) -> str | None:
    english, indic = ([f"<{key}>" for key in keys] for keys in _unmatched(pair, "tag"))
    return _difference("tag", pair, english, indic)


def check_links(pair: TextAnalysis) -> str | None:
    if not pair.english.markup and not pair.indic.markup:
        return None
    links = _unmatched(pair, "link")
    mentions = _unmatched(pair, "mention")
    english, indic = (
        _absent(links[place] + mentions[place], pair.sides[1 - place]) for place in range(len(pair.sides))
    )
    # A bare domain may be spelled in the Indic script, so it only counts against another one.
    if not (english and indic) and set(english + indic).isdisjoint(links[0] + links[1]):
        return None
    return _difference("link", pair, english, indic)


def _absent(links: list[str], other: Side) -> list[str]:
    """Leave out the links that the other side has after all, broken up or lower-cased by a tokeniser."""
    if not links or any(piece.kind in ("link", "mention") for piece in other.markup):
        return links
    squeezed = other.text.replace(" ", "").lower()
    return [link for link in links[:10] if link.lower() not in squeezed]


def check_boilerplate(pair: TextAnalysis) -> str | None:
    """A web page's trail of links, such as "Home » News »", before the sentence on one side only."""
    for side, other in (pair.sides, pair.sides[::-1]):
        trail = ("»" in side.text or "›" in side.text) and _BREADCRUMBS.match(side.text)
        if trail and not _ANY_ARROW.search(other.text):
            return f"boilerplate: {in_quotes(trail[0])} only in {side.column}"
    return None


def _unmatched(pair: TextAnalysis, kind: str) -> tuple[list[str], list[str]]:
    if not pair.english.markup and not pair.indic.markup:
        return [], []
    english, indic = (
        Counter(piece.key for piece in side.markup if piece.kind == kind) for side in pair.sides
    )
    # A name or a link may be said once for twice. Each tag, and each %s, must have its own partner.
    left, right = (
        [key for key in one - other if key not in other or kind == "tag" or key in ("%s", "%d", "%@", "{}")]
        for one, other in ((english, indic), (indic, english))
    )
    return left, right


def _difference(category: str, pair: TextAnalysis, english: list[str], indic: list[str]) -> str | None:
    if english and indic:
        return contrast(category, pair, in_quotes(english[0]), in_quotes(indic[0]))
    for side, keys in zip(pair.sides, (english, indic), strict=True):
        if keys:
            return f"{category}: {in_quotes(keys[0])} only in {side.column}"
    return None
