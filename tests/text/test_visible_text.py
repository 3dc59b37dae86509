import html

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jodi.text.crawled.visible import repair, visible_text
from jodi.text.keys import duplicate_hash

quick = settings(max_examples=100, derandomize=True, deadline=None)
PIECES = [
    "&",
    "amp;",
    "#10;",
    "#x9;",
    "Tab;",
    "lt;",
    "<b>",
    "</b>",
    " ",
    "'",
    "t",
    "n",
    "1",
    ",",
    "000",
    "Ã©",
    "क",
]


@pytest.mark.parametrize(
    ("crawled", "mended"),
    [
        ("It isn&#39;t here.", "It isn't here."),
        ("It isn&amp;#39;t &amp;amp;quot;here&amp;quot;.", 'It isn\'t "here".'),
        ("it isn & apos ; t here .", "it isn't here."),
        ("salt&nbsp;&AMP; pepper", "salt & pepper"),
        ("I canâ€™t find the cafÃ©.", "I can’t find the café."),
        ("नया घर".encode().decode("latin-1"), "नया घर"),
        ("Do n't take Ravi 's pen -LRB- the red one -RRB- .", "Don't take Ravi's pen (the red one)."),
        ("a well @-@ known bri@@ dge", "a well-known bridge"),
        ("25, 000 लोग आए ।", "25,000 लोग आए।"),
        ("३ , ४५ , ००० और 2 . 5 %", "३,४५,००० और 2.5%"),
        ("$12, 500 at 9 : 30", "$12,500 at 9:30"),
        ("\ufeffsoft\xadware", "software"),
    ],
)
def test_damage_is_mended(crawled: str, mended: str) -> None:
    assert repair(crawled) == visible_text(crawled) == mended


@pytest.mark.parametrize(
    "text",
    [
        "On May 5, 200 people came.",
        "Rooms 100, 200 and 300.",
        "R&D at AT&T; see https://example.org/?a=1&copy=2",
        "Press the 's' key.",
        "Take .5 mg if x < 5 and y > 3.",
        "The author is <unknown>.",
        "São Paulo, déjà vu",
        "Open %s or {name}.",
        "क्\u200dष",
    ],
)
def test_clean_text_is_left_alone(text: str) -> None:
    assert repair(text) == visible_text(text) == text


def test_repair_keeps_markup_valid_and_a_reader_sees_none() -> None:
    page = '<a href="?a=1&amp;b=2">Tom&#39;s</a> 1 &lt; 2<br>un<b>done</b>'
    assert repair(page) == page.replace("&#39;", "'")
    assert visible_text(page) == "Tom's 1 < 2 undone"


@quick
@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_repair_never_breaks_a_row(text: str) -> None:
    assert not set(repair(text)) & set("\t\r\n")


@quick
@given(st.text("ab'\"&<>क ").map("x{}x".format), st.integers(1, 3))
def test_escaping_makes_no_difference(text: str, times: int) -> None:
    escaped = text
    for _ in range(times):
        escaped = html.escape(escaped)
    assert visible_text(escaped) == visible_text(text)


@pytest.mark.parametrize(
    ("first", "second", "are_duplicates"),
    [
        ("The farmer's cow is ill.", "the farmer &apos;s cow is ill", True),
        ("“Go home,” he said!", "Go home, he said.", True),
        ("१२ आम |", "12 आम।", True),
        ("It is −7.", "It is -7.", True),
        ("A well-known man", "A well known man", True),
        ("Open %s", "Open %d", False),
        ("Hello {name}", "Hello name", False),
        ("<b>Stop</b>", "Stop", False),
        ("Group O-.", "Group O.", False),
        ("6 2", "62", False),
        ("6 - 2", "6 2", False),
        ("a != b", "a = b", False),
        ("...", "!", False),
    ],
)
def test_duplicates(first: str, second: str, are_duplicates: bool) -> None:
    assert (duplicate_hash(first) == duplicate_hash(second)) == are_duplicates


def test_backslash_escapes_are_seen_through_but_not_rewritten() -> None:
    text = r"He doesn\u2019t know.\nDon\'t ask \ud83d."
    assert (visible_text(text), repair(text)) == (r"He doesn’t know. Don't ask \ud83d.", text)
