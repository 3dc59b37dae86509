import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jodi.languages import ENGLISH, find_language
from jodi.text.quantities.matching import Matching, match_numbers
from jodi.text.quantities.tokens import QuantityTokens

quick = settings(max_examples=60, derandomize=True, deadline=None)
ZEROS = {"hin": "०", "ben": "০", "tam": "௦", "urd": "۰", "sat": "᱐", "mni": "꯰"}
PIECES = ["1", "५", ".", ",", "-", ":", "a", "and", "half", "one", "twenty", "0", "²", "½", "m", "million"]


def match(english: str, indic: str, language: str = "hin") -> Matching:
    return match_numbers(QuantityTokens(english, ENGLISH), QuantityTokens(indic, find_language(language)))


def agree(english: str, indic: str, language: str = "hin") -> bool:
    matching = match(english, indic, language)
    return not matching.conflict and all(
        number.form == "label" for side in matching.strays for number in side
    )


def in_digits_of(language: str, text: str) -> str:
    return text.translate({ord("0") + digit: ord(ZEROS[language]) + digit for digit in range(10)})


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
        ("two and a half million", "25 लाख"),
        ("four and half lakh", "साढ़े चार लाख"),
        ("12 and half lakh", "साढ़े बारह लाख"),
        ("twenty-five days", "पच्चीस दिन"),
        ("two hundred and five seats", "205 सीटें"),
        ("250,000 homes", "2 लाख 50 हज़ार घर"),
        ("half a million votes", "पाँच लाख वोट"),
        ("350 rupees", "साढ़े तीन सौ रुपये"),
        ("5 to 10 million", "50 लाख से 1 करोड़"),
        ("three million and five million", "30 लाख और 50 लाख"),
        ("10 billion", "एक हज़ार करोड़"),
        ("the 5th floor", "पाँचवीं मंज़िल"),
        ("the twenty-first century", "21वीं सदी"),
        ("in the 1990s", "90 के दशक में"),
        ("in the 1800s", "19वीं सदी में"),
        ("in 2016-17", "2016-2017 में"),
        ("for two decades", "20 साल तक"),
        ("for two weeks", "15 दिन तक"),
        ("for 100 miles", "160 किलोमीटर तक"),
        ("at 3:30", "साढ़े तीन बजे"),
        ("at 3:30", "3 बजकर 30 मिनट पर"),
        ("at 17:00", "शाम 5 बजे"),
        ("at 9.30 pm", "21:30 पर"),
        ("on 5 March 2020", "05.03.20 को"),
        ("on 22 October 2015", "2072 कार्तिक 5 को"),
        ("add 1/2 a cup", "आधा कप डालें"),
        ("add 2½ cups", "ढाई कप डालें"),
        ("about three quarters", "लगभग 75%"),
        ("about 12,500 crore", "लगभग 12, 500 करोड़"),
        ("about 2.5 lakh", "लगभग 2. 5 लाख"),
        ("call 9876543210", "कॉल 98765 43210"),
        ("pay Rs.500", "रु .500 दें"),
        ("the H1N1 virus", "एच1एन1 विषाणु"),
        ("COVID-19 spread", "कोरोना फैला"),
        ("Class XII", "कक्षा 12"),
        ("a book", "एक किताब"),
        ("Give me the key.", "मुझे चाबी दो।"),
        ("the two sisters", "दोनों बहनें"),
    ],
)
def test_one_number_written_two_ways(english: str, hindi: str) -> None:
    assert agree(english, hindi)


@pytest.mark.parametrize(
    ("english", "hindi"),
    [
        ("250 boats", "205 नावें"),
        ("5 million", "5 लाख"),
        ("five million", "पाँच करोड़"),
        ("2.5 metres", "25 मीटर"),
        ("in 1990", "2090 में"),
        ("three goats", "चार बकरियाँ"),
        ("5 men and 5 women", "5 पुरुष और 6 महिलाएँ"),
        ("a boat with 1 sail", "7 पाल वाली एक नाव"),
        ("at 9.30", "9:35 पर"),
        ("on 5 March 2020", "05/04/2020 को"),
        ("Class XII", "कक्षा 11"),
        ("pages 1-2", "पृष्ठ 12"),
        ("it is 10²", "यह 102 है"),
        ("COVID-19", "कोविड-18"),
        (" ".join(map(str, range(1000, 1500))), " ".join(map(str, [*range(1000, 1499), 1799]))),
    ],
    ids=lambda text: text[:20],
)
def test_different_numbers(english: str, hindi: str) -> None:
    assert match(english, hindi).conflict


@pytest.mark.parametrize(("english", "indic"), [("40 boats", "नावें"), ("5 million", "50 अज्ञात")])
def test_an_unknown_word_may_be_the_number(english: str, indic: str) -> None:
    matching = match(english, indic)
    assert matching.strays[0] and not matching.conflict


@pytest.mark.parametrize(
    ("language", "text"), [("mar", "वीस लाखांहून"), ("urd", "۲۰ لاکھ"), ("guj", "૨૦ લાખ"), ("mni", "মিলিয়ন 2")]
)
def test_other_languages(language: str, text: str) -> None:
    assert agree("two million", text, language)


@quick
@given(st.integers(0, 10**15), st.sampled_from(list(ZEROS)))
def test_digits_and_grouping_do_not_matter(value: int, language: str) -> None:
    assert agree(f"{value:,} trees", in_digits_of(language, indian_grouping(value)), language)


@quick
@given(st.text("0123456789", min_size=1, max_size=60), st.sampled_from(list(ZEROS)), st.data())
def test_one_changed_digit_is_found_at_any_length(digits: str, language: str, data: st.DataObject) -> None:
    place, step = data.draw(st.integers(0, len(digits) - 1)), data.draw(st.integers(1, 9))
    changed = f"{digits[:place]}{(int(digits[place]) + step) % 10}{digits[place + 1 :]}"
    assert match(f"code {digits}", "x " + in_digits_of(language, changed), language).conflict


@quick
@given(st.lists(st.sampled_from(PIECES)), st.sampled_from(["", " "]))
def test_any_text_agrees_with_itself(parts: list[str], space: str) -> None:
    assert agree(space.join(parts), space.join(parts))
