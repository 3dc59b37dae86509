"""Tags, placeholders, links and addresses: the parts of a text that a translation must carry over unchanged."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

_INLINE_NAMES = (
    "a|abbr|b|bdi|bdo|big|cite|code|del|em|font|i|ins|kbd|mark|nobr|nowiki|q|s|samp|small|span|strike|strong"
    "|sub|sup|tt|u|var|wbr|g|x|bx|ex|bpt|ept|ph|mrk"
)
_BLOCK_NAMES = (
    "article|blockquote|body|br|button|center|dd|div|dl|dt|figcaption|footer|h[1-6]|head|header|hr|html|img"
    "|input|li|nav|ol|option|p|pre|section|table|tbody|td|th|thead|tr|ul"
)
_INLINE = re.compile(_INLINE_NAMES, re.IGNORECASE)
_KNOWN = re.compile(f"{_INLINE_NAMES}|{_BLOCK_NAMES}", re.IGNORECASE)
_ATTRIBUTE = r"""\s++([\w:-]++)\s*+=\s*+("[^"<>]*+"|'[^'<>]*+'|[^\s"'<>]++)"""
_ATTRIBUTES = re.compile(_ATTRIBUTE)
_TAG = re.compile(
    r"< ?(?P<end>/?) ?(?P<name>[A-Za-z][A-Za-z0-9:_-]*+|[0-9]{1,2})"
    rf"(?P<attributes>(?:{_ATTRIBUTE}(?:\s++[a-z]++(?!\s*=))*+)*+)"
    r"\s*+(?P<empty>/?) ?>"
)
_TRANSLATED_ATTRIBUTES = frozenset({"alt", "title", "placeholder", "label", "aria-label", "value"})

_URL_CHARACTER = r"[A-Za-z0-9._~:/?#@!$&*+,;=%()'-]"
_ANY_CODE = re.compile(r"[%{@/.](?:(?<!\.)|[A-Za-z]{2})")
_CODE = re.compile(
    rf"(?P<link>(?<![A-Za-z0-9])(?i:(?:https?|ftp)://|www\.)[A-Za-z0-9]{_URL_CHARACTER}*+"
    r"|(?<![A-Za-z0-9._+-])[A-Za-z0-9._+-]++@[A-Za-z0-9-]++(?:\.[A-Za-z0-9-]++)++)"
    r"|(?P<mention>(?<![A-Za-z0-9.-])(?:[A-Za-z0-9-]++\.){1,4}(?:com|org|net|gov|edu|nic|info|io|in|ly)(?:\.[a-z]{2})?"
    rf"(?![A-Za-z0-9])(?:/{_URL_CHARACTER}*+)?|(?<![\w@])@[A-Za-z_][A-Za-z0-9_]++)"
    r"|(?P<placeholder>(?<!\d)%(?:\d{1,2}\$|\([A-Za-z_]\w*+\))?[-+0#]?\d{0,2}(?:\.\d)?l{0,2}"
    r"(?:[sdS@]|[ifuxr](?![A-Za-z]))|(?<![\d%])%[1-9](?![\d.,]\d|\d)|%[A-Z_]{3,30}%"
    r"|[$%#]?\{\{? ?[$-]?[A-Za-z0-9_][A-Za-z0-9_.-]*+(?:[:!][^{}\s]{1,12})? ?\}\}?|\{\}"
    r"|\{ ?[A-Za-z0-9_]++(?=, ?(?P<choice>plural|select|selectordinal),))"
)
_POSITION = re.compile(r"(?<=%)\d+\$")
_HOST = re.compile(r"(?:[a-z]+://)?[^/]*", re.IGNORECASE)


class Markup(NamedTuple):
    """A piece of markup, its span in the text, and a key that is blind to harmless ways of writing it.

    A ``mention`` is a bare domain or an account's name, which a translator may spell in another script.
    """

    kind: Literal["tag", "placeholder", "link", "mention"]
    start: int
    end: int
    key: str


def find_tags(text: str) -> list[Markup]:
    """Return the HTML and XML tags. A word in angle brackets, such as <unknown>, is not one."""
    if "<" not in text:
        return []
    matches = list(_TAG.finditer(text))
    closed = {match["name"] for match in matches if match["end"]}
    return [
        Markup("tag", *match.span(), _tag_key(match))
        for match in matches
        if match["attributes"] or match["empty"] or match["name"] in closed or _is_known(match)
    ]


def _is_known(tag: re.Match[str]) -> bool:
    is_comparison = tag[0][1] == " " and len(tag["name"]) == 1  # a < b > c
    return not is_comparison and _KNOWN.fullmatch(tag["name"]) is not None


def _tag_key(tag: re.Match[str]) -> str:
    attributes = sorted(
        f"{name.lower()}=" + "".join(value.strip("\"'").rstrip("/").split())
        for name, value in _ATTRIBUTES.findall(tag["attributes"])
        if name.lower() not in _TRANSLATED_ATTRIBUTES
    )
    return " ".join([tag["end"] + tag["name"].lower(), *attributes])


def is_inline(tag: Markup) -> bool:
    """Tell whether the tag can stand inside a word, as <b> can and <br> cannot."""
    name = tag.key.lstrip("/").partition(" ")[0]
    return name.isdigit() or _INLINE.fullmatch(name) is not None


def find_codes(text: str) -> list[Markup]:
    """Return the placeholders, links and addresses of a text that has no tags left."""
    return list(_codes(text)) if _ANY_CODE.search(text) else []


def _codes(text: str) -> Iterator[Markup]:
    has_choices = False
    for match in _CODE.finditer(text):
        typed, start = match[0], match.start()
        if not match["placeholder"]:
            typed = typed.rstrip(".,;:!?)'-")  # the sentence's punctuation, or the hyphen of a case ending
            path = _HOST.sub("", typed, count=1)
            key = typed[: len(typed) - len(path)].lower() + path.rstrip("/")
            yield Markup("link" if match["link"] else "mention", start, start + len(typed), key)
        elif match["choice"] or not (has_choices and typed.startswith("{")):
            # Inside {count, plural, one {file} other {files}}, braces hold text to translate.
            has_choices = has_choices or bool(match["choice"])
            key = _POSITION.sub("", typed).replace(" ", "")  # a translation numbers %s to reorder it
            yield Markup("placeholder", start, match.end(), key)


def between(text: str, pieces: list[Markup]) -> list[str]:
    """Return the text before, between and after the pieces."""
    starts, ends = [0, *(piece.end for piece in pieces)], [*(piece.start for piece in pieces), len(text)]
    return [text[start:end] for start, end in zip(starts, ends, strict=True)]
