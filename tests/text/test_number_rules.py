import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jodi.text.numbers import Number, compare_numbers, find_numbers
from jodi.text.words import split_words

quick = settings(max_examples=60, derandomize=True, deadline=None)
DEVANAGARI_DIGITS = str.maketrans("0123456789", "०१२३४५६७८९")


def numbers(text: str, language: str) -> list[Number]:
    return find_numbers(text, split_words(text), language)


def strays(english: str, indic: str, language: str = "hin") -> tuple[list[float], list[float]]:
    difference = compare_numbers(numbers(english, "eng"), numbers(indic, language))
    return [number.value for number in difference.first], [number.value for number in difference.second]


def indian_grouping(value: int) -> str:
    head, groups = str(value)[:-3], [str(value)[-3:]]
    while head:
        head, groups = head[:-2], [head[-2:], *groups]
    return ",".join(groups)


@pytest.mark.parametrize(
    ("english", "hindi"),
    [
        ("12 cows", "१२ गायें"),
        ("100,000 people", "1 लाख लोग"),
        ("2.5 million trees", "25 लाख पेड़"),
        ("1.1 million trees", "ग्यारह लाख पेड़"),
        ("$2.5bn", "ढाई अरब डॉलर"),
        ("twenty-five days", "पच्चीस दिन"),
        ("two hundred and five seats", "205 सीटें"),
        ("250,000 homes", "2 लाख 50 हज़ार घर"),
        ("half a million votes", "पाँच लाख वोट"),
        ("350 rupees", "साढ़े तीन सौ रुपये"),
        ("5 to 10 million", "50 लाख से 1 करोड़"),
        ("three million and five million", "30 लाख और 50 लाख"),
        ("10 billion", "एक हज़ार करोड़"),
        ("the 5th floor", "पाँचवीं मंज़िल"),
        ("in the 1990s", "90 के दशक में"),
        ("at 3:30", "साढ़े तीन बजे"),
        ("at 17:00", "शाम 5 बजे"),
        ("the H1N1 virus", "एच1एन1 विषाणु"),
        ("a book", "एक किताब"),
        ("Give me the key.", "मुझे चाबी दो।"),
        ("the two sisters", "दोनों बहनें"),
    ],
)
def test_one_number_written_two_ways(english: str, hindi: str) -> None:
    assert strays(english, hindi) == ([], [])


@pytest.mark.parametrize(
    ("english", "hindi", "expected"),
    [
        ("250 boats", "205 नावें", ([250], [205])),
        ("5 million", "5 लाख", ([5e6], [5e5])),
        ("2.5 metres", "25 मीटर", ([2.5], [25])),
        ("in 1990", "2090 में", ([1990], [2090])),
        ("three goats", "चार बकरियाँ", ([3], [4])),
        ("5 men and 5 women", "5 पुरुष और 6 महिलाएँ", ([5], [6])),
        ("40 boats sank", "नावें डूब गईं", ([40], [])),
    ],
)
def test_different_numbers(english: str, hindi: str, expected: tuple[list[float], list[float]]) -> None:
    assert strays(english, hindi) == expected


@pytest.mark.parametrize(("language", "text"), [("mar", "वीस लाखांहून"), ("urd", "۲۰ لاکھ"), ("guj", "૨૦ લાખ")])
def test_other_languages(language: str, text: str) -> None:
    assert strays("two million", text, language) == ([], [])


@quick
@given(st.integers(0, 10**11))
def test_digits_and_grouping_do_not_matter(value: int) -> None:
    assert strays(f"{value:,} trees", f"{indian_grouping(value).translate(DEVANAGARI_DIGITS)} पेड़") == ([], [])


@quick
@given(st.integers(100, 10**18), st.integers(1, 9))
def test_a_changed_number_is_found(value: int, step: int) -> None:
    assert all(strays(f"code {value}", f"कोड {value + step}"))


@quick
@given(
    st.lists(
        st.sampled_from(
            [
                "1",
                "५",
                ".",
                ",",
                "-",
                ":",
                "a",
                "and",
                "half",
                "one",
                "twenty",
                "लाख",
                "सौ",
                "साढ़े",
                "million",
                "0",
                "²",
                "½",
                "m",
            ]
        )
    ),
    st.sampled_from(["", " "]),
)
def test_any_text_agrees_with_itself(parts: list[str], space: str) -> None:
    found = numbers(space.join(parts), "hin")
    assert compare_numbers(found, found)[:2] == ([], [])
