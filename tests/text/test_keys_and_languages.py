import pytest
from hypothesis import given
from hypothesis import strategies as st

from jodi import JodiError
from jodi.languages import find_language
from jodi.text.keys import sentence_hash, sentence_key


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("\u095bरा रुको।", "\u091c\u093cरा रुको |"),
        ("“Go  home!”", "go home"),
        ("१२ आम", "12 आम"),
        ("क्\u200dष", "क्ष"),
    ],
)
def test_two_ways_of_typing_share_a_key(first, second):
    assert sentence_key(first) == sentence_key(second)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("वह काम करता है", "वह कम करती है"),
        ("2.5 km", "25 km"),
        ("It is -5.", "It is 5."),
        ("$5", "₹5"),
        ("?", "!"),
    ],
)
def test_different_sentences_do_not(first, second):
    assert sentence_key(first) != sentence_key(second)


@given(st.text("abc कखगािं़्१", min_size=1).map("क".__add__))
def test_case_spacing_and_final_punctuation_never_matter(text):
    assert sentence_hash(f"  {text.upper()} ।") == sentence_hash(text)


def test_the_hashes_that_run_folders_store_do_not_change():
    assert [sentence_hash(text) for text in ("It costs ₹2.50!", "ज़रा १२ दो।")] == [
        6365739883358277314,
        7753754293838226823,
    ]


@pytest.mark.parametrize("name", ["mr", "MAR", "Marathi", "mar_Deva", "mr-IN", "मराठी"])
def test_a_language_goes_by_any_of_its_names(name):
    assert find_language(name).code == "mar"


def test_an_unknown_language_suggests_the_nearest():
    with pytest.raises(JodiError, match="Did you mean Gujarati"):
        find_language("gujrati")
