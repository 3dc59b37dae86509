"""Mend crawled text: entities, mojibake and the spacing that tokenisers leave."""

import html
import re
from functools import lru_cache, partial
from html.entities import html5

from jodi.text.crawled.markup import Markup, between, find_tags, is_inline

_INVISIBLE = "\x00-\x08\x0e-\x1b\x7f\xad\u200b\u2060\ufeff"
# Clean text fails this one search and is left alone. Opening with a character class makes the search quick.
_MAY_NEED_MENDING = re.compile(
    rf"[ &<@,(\[\-\\\xc2-\xf0{_INVISIBLE}](?:(?<![ ,(\[\-])|(?<= )(?:[,.;:!?%)\]।॥۔،؟'’]|n['’]t|N['’]T)"
    r"|(?<=\d,) \d|(?<=[(\[]) |(?<=-)[LR][RS]B-)"
)
_UNSEEN = re.compile(f"[{_INVISIBLE}]")
_ENTITY = re.compile(
    r"&(?: ?amp ?; ?(?=(?:amp|quot|apos|nbsp|lt|gt|# ?\d{1,7}) ?;)|amp;(?=#?[A-Za-z0-9]{2,8};))*+"
    r"(?:(?P<name>#?[A-Za-z0-9]{1,31});| ?(?P<spaced>amp|quot|apos|nbsp|lt|gt|# ?\d{2,5}) ?;"
    r"|(?P<open>nbsp|quot(?![a-z])|#\d{2,5}+))"
)
# The first two bytes of a UTF-8 character, read as Latin-1 or Windows-1252.
_MOJIBAKE = re.compile("[\xc2-\xf0][\x80-\xbfŒœŠšŸŽžƒˆ˜–—‘’‚“”„†‡•…‰‹›€™]")
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}
_BRACKET = re.compile("|".join(_BRACKETS))
_JOINER = re.compile(r" @([-,.])@ |(?<=[^\s@])@@ ")  # of Moses and of subword-nmt
_CLITIC = re.compile(
    r"(?i)(?<=[a-z]) (n['’]t)\b|(?<=[a-z]n)(?: ['’] ?|['’] )(t)\b|(?<=[a-z.\d]) ['’] ?(s|re|ve|ll|d|m)\b(?!['’])"
)
_SPACED_DIGITS = re.compile(r"\d(?: [,.:] ?|, )\d")
_SPACED_GROUPS = re.compile(
    r"(?<![\d,.])(?P<currency>(?:[$£€₹]|\b[Rr]s ?\.?) ?)?(?P<digits>\d{1,3}(?: ?, ?\d{2,3}+(?!\d)){1,6})"
)
_GROUPED = re.compile(r"\d{1,3}(?:,\d{3})+|\d{1,2}(?:,\d\d)+,\d{3}")
_SPACED_POINT = re.compile(r"(?<=\d) (?:(\.) (?=\d)|(:) (?=\d\d(?!\d)))")
_LOOSE_SPACE = re.compile(
    r" (?:(?=[,.;:!?)\]।॥۔،؟](?:[\s\"'”’)]|$))(?<=\S )|(?<=[(\[] )(?=\S)|(?<=\d )(?=%(?:\s|$)))"
)
_ACCESS_KEY = re.compile(r" ?\([&_][A-Za-z]\)|^&(?=[^\W\d_]{2})")  # of a menu: &File, फ़ाइल (&F)
# As source code and JSON write them. They may be meant, so `repair` leaves them.
_BACKSLASHED = re.compile(r"""\\(?:u(?![dD][89a-fA-F])([0-9a-fA-F]{4})|(['"])|(?<![A-Z]:\\)[nt]|r(?=\\n))""")


def visible_text(text: str) -> str:
    """Return the text that a reader would see: mended, without tags, on one line and with single spaces."""
    return text_and_tags(text)[0]


@lru_cache(maxsize=2)  # a pair's sides are read once for their languages, and again for the checks
def text_and_tags(text: str) -> tuple[str, list[Markup]]:
    """Return the visible text and the tags taken out of it, which include escaped ones."""
    if not _MAY_NEED_MENDING.search(text) and "(_" not in text:
        is_tidy = text.isprintable() and "  " not in text
        return text.strip() if is_tidy else " ".join(text.split()), []
    text = _decoded(_BACKSLASHED.sub(_unescaped, text) if "\\" in text else text, keep="")
    if tags := find_tags(text):
        gaps = ["" if is_inline(tag) else " " for tag in tags]
        text = "".join(part + gap for part, gap in zip(between(text, tags), [*gaps, ""], strict=True))
    return _ACCESS_KEY.sub("", _detokenised(" ".join(text.split()))), tags


def repair(text: str) -> str:
    """Mend the text but keep its tags, placeholders and line breaks. Clean text comes back unchanged."""
    if not _MAY_NEED_MENDING.search(text):
        return text
    tags = find_tags(text)
    # Between tags, these three must stay escaped for the markup to stay valid.
    parts = [_detokenised(_decoded(part, keep="<>&" if tags else "")) for part in between(text, tags)]
    typed = [text[tag.start : tag.end] for tag in tags]
    return "".join(part + tag for part, tag in zip(parts, [*typed, ""], strict=True))


def _unescaped(escape: re.Match[str]) -> str:
    return chr(int(escape[1], 16)) if escape[1] else escape[2] or " "


def _decoded(text: str, keep: str) -> str:
    if "&" in text:
        text = _ENTITY.sub(partial(_character, keep=keep), text)
    if _MOJIBAKE.search(text):
        import ftfy  # slow to import, and most corpora never need it

        text = ftfy.fix_encoding(text)
    return _UNSEEN.sub("", text)


def _character(entity: re.Match[str], keep: str) -> str:
    name = (entity["name"] or entity["spaced"] or entity["open"]).replace(" ", "")
    if name.startswith("#"):
        character = html.unescape(f"&{name};").replace("\ufffd", entity[0])
    else:
        character = html5.get(f"{name};") or html5.get(f"{name.lower()};") or entity[0]
    if character.isspace():
        return " "  # a tab or a line break would split the row that holds it
    return html.escape(character) if character and character in keep else character


def _detokenised(text: str) -> str:
    if "B-" in text:
        text = _BRACKET.sub(lambda bracket: _BRACKETS[bracket[0]], text)
    if "@" in text:
        text = _JOINER.sub(r"\1", text)
    if "'" in text or "’" in text:
        text = _CLITIC.sub(lambda clitic: clitic[1] or "'" + (clitic[2] or clitic[3]), text)
    if _SPACED_DIGITS.search(text):
        text = _SPACED_POINT.sub(r"\1\2", _SPACED_GROUPS.sub(_joined_groups, text))
    return _LOOSE_SPACE.sub("", text)


def _joined_groups(match: re.Match[str]) -> str:
    """Join `25, 000` and `$12, 500`. Bare `12, 500` may be two numbers, and stays."""
    digits = match["digits"].replace(" ", "")
    is_certain = match["currency"] or any(int(group[0]) == 0 for group in digits.split(",")[1:])
    return (match["currency"] or "") + digits if is_certain and _GROUPED.fullmatch(digits) else match[0]
