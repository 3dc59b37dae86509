import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jodi.text.crawled.repetition import find_loop, is_unnatural
from jodi.text.names import find_capitalised, match_names
from jodi.text.negation import find_negations
from jodi.text.sounds import sound_similarity
from jodi.text.words import fold, split_words

quick = settings(max_examples=60, derandomize=True, deadline=None)
texts = st.text(st.one_of(st.characters(max_codepoint=0x97F, exclude_categories=["Cs"]), st.just(" ")))


@quick
@given(texts)
def test_words_know_their_places(text: str) -> None:
    assert all(text[word.start : word.end] == word.text for word in split_words(text))


@quick
@given(st.text(st.characters(min_codepoint=0x900, max_codepoint=0x97F), min_size=1))
def test_folding_ignores_the_normal_form(word: str) -> None:
    assert fold(word) == fold(unicodedata.normalize("NFD", word))


def test_folding_keeps_vowel_signs() -> None:
    assert fold("\u095bरा") == fold("ज\u093cरा") == fold("जरा")
    assert fold("काम") != fold("कम")


@pytest.mark.parametrize(
    ("english", "indic"),
    [
        ("Sharma", "शर्मा"), ("Washington", "वॉशिंगटन"), ("Philip", "फ़िलिप"), ("BBC", "बीबीसी"),
        ("Westminster", "वेस्ट मिंस्टर"), ("New York", "न्यूयॉर्क"), ("London", "لندن"), ("Kolkata", "কলকাতা"),
        ("Brigade", "பிரிகேட்"), ("August", "ഓഗസ്റ്റ്"), ("Pakistan", "پاڪستان"), ("London", "لٔنٛدَن"),
        ("Manipur", "ꯃꯅꯤꯄꯨꯔ"), ("Dumka", "ᱫᱩᱢᱠᱟ"),
    ],
)  # fmt: skip
def test_names_match_across_scripts(english: str, indic: str) -> None:
    assert match_names(split_words(english), split_words(indic))


@pytest.mark.parametrize(("english", "hindi"), [("Sharma", "गुप्ता"), ("Paris", "लंदन"), ("BBC", "सीएनएन")])
def test_other_names_do_not(english: str, hindi: str) -> None:
    assert not match_names(split_words(english), split_words(hindi))


@quick
@given(texts, texts)
def test_sound_similarity_is_a_share(first: str, second: str) -> None:
    rows, columns = split_words(first), split_words(second)
    similarity = sound_similarity(rows, columns)
    assert similarity.shape == (len(rows), len(columns))
    assert ((similarity >= 0) & (similarity <= 1)).all()


def test_a_capital_that_opens_a_sentence_is_no_name() -> None:
    text = "Rain fell in Pune. Then I met Asha."
    words = split_words(text)
    assert [words[index].text for index in find_capitalised(text, words)] == ["Pune", "Asha"]


@pytest.mark.parametrize(
    ("text", "language", "negated"),
    [
        ("She didn’t come.", "eng", True),
        ("He is not only kind but wise.", "eng", False),
        ("It is cold, isn't it?", "eng", False),
        ("Take bus No. 7.", "eng", False),
        ("वह नहीं आई।", "hin", True),
        ("वहाँ मत जाओ।", "hin", True),
        ("उसे सौ मत मिले।", "hin", False),
        ("ठंड है ना?", "hin", False),
        ("कोई न कोई आएगा।", "hin", False),
        ("ती आली नाही.", "mar", True),
        ("ऊ आउँदैन।", "nep", True),
    ],
)
def test_outright_negation(text: str, language: str, negated: bool) -> None:
    assert bool(find_negations(text, split_words(text), language).outright) == negated


def loops(text: str) -> bool:
    words = split_words(text)
    loop = find_loop(words)
    return loop is not None and is_unnatural(loop, len(words))


def test_reduplication_is_no_loop() -> None:
    assert not loops("वह धीरे धीरे चलता है।")
    assert not loops("नहीं, नहीं, नहीं!")


@quick
@given(
    st.lists(st.sampled_from(["नदी", "घर", "पेड़", "लाल", "वह", "गया"]), min_size=1, unique=True),
    st.integers(4, 9),
)
def test_a_phrase_said_again_and_again_is_a_loop(phrase: list[str], times: int) -> None:
    assert loops(" ".join(["आज", *phrase * times, "था"]))
