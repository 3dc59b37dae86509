import os
import re
import subprocess
import sys
import time
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jodi.text.hinglish.spelling import respell

HINDI = "mujhe nahi pata ki woh kal ghar kyun gaya lekin uska jawab bahut zaroori tha"
PIECES = [*HINDI.split(), "Nahi", "KYA", "hai!", "(aur)", "the", "@nahi", "नहीं", "😀", " ", " ", "\n", "\t"]
texts = st.lists(st.sampled_from(PIECES) | st.integers(0, 0x2FFF).map(chr), max_size=30).map("".join)


def spellings(word: str, frame: str = "yeh bhi {} nahi hai") -> set[str]:
    place = frame.split().index("{}")
    return {respell(frame.format(word), Random(seed)).split()[place] for seed in range(150)}


@pytest.mark.parametrize(
    "pair",
    [
        "nahi nhi",
        "nahi nahiii",
        "bahut bohot",
        "kar kr",
        "jawab javab",
        "zaroori zaruri",
        "phenko fenko",
        "garchhu garchu",
    ],
)
def test_usual_variants_appear(pair: str) -> None:
    word, variant = pair.split()
    assert variant in spellings(word)


@pytest.mark.parametrize(
    "pair",
    [
        "kam kaam",
        "ki ke",
        "ho hu",
        "ho hoo",
        "rakh raakh",
        "main mein",
        "khana kana",
        "saath saat",
        "chhod chod",
        "kaha kahan",
    ],
)
def test_a_word_does_not_become_another(pair: str) -> None:
    first, second = pair.split()
    assert second not in spellings(first)
    assert first not in spellings(second)


@pytest.mark.parametrize(
    "word",
    [
        "@nahi",
        "(#nahi)",
        "https://nahi.in/kya",
        "nahi.com",
        "kya@nahi.in",
        "2baar",
        "नहीं",
        "😀",
        "meeting",
        "hahahaha",
        "kyā",
        "NaHi",
    ],
)
def test_other_things_are_left_alone(word: str) -> None:
    assert spellings(word) == {word}


@pytest.mark.parametrize(
    "text",
    [
        "He told me to do the main part",
        "Is the bar open to us or not?",
        "Rahul Sharma is going to Jaipur",
        "hi",
        "",
    ],
)
def test_english_comes_back_unchanged(text: str) -> None:
    assert {respell(text, Random(seed)) for seed in range(30)} == {text}


def test_an_ambiguous_word_changes_among_hindi() -> None:
    assert "toh" in spellings("to")


def test_capitals_and_punctuation_stay() -> None:
    assert len(spellings('"Bahut,')) > 3
    assert all(re.fullmatch('"B[a-z]+,', word) for word in spellings('"Bahut,'))
    assert all(re.fullmatch("H[A-Z]+!😀", word) for word in spellings("HAI!😀"))


def test_about_half_of_the_words_change() -> None:
    words = HINDI.split() * 40
    changed = sum(
        old != new for old, new in zip(words, respell(" ".join(words), Random(0)).split(), strict=True)
    )
    assert 0.4 < changed / len(words) < 0.7


@given(texts, st.integers())
def test_only_letters_change_and_the_seed_decides_how(text: str, seed: int) -> None:
    result = respell(text, Random(seed))
    assert re.sub("[A-Za-z]+", "a", result) == re.sub("[A-Za-z]+", "a", text)
    assert result == respell(text, Random(seed))


def test_another_process_agrees_and_needs_no_torch() -> None:
    code = (
        "import random, sys; from jodi.text.hinglish.spelling import respell; "
        "print(respell(sys.argv[1], random.Random(1))); assert 'torch' not in sys.modules"
    )
    printed = subprocess.check_output(
        [sys.executable, "-c", code, HINDI], env=os.environ | {"PYTHONHASHSEED": "7"}, text=True
    )
    assert printed.strip() == respell(HINDI, Random(1))


@pytest.mark.parametrize("unit", ["a", "!", "a.", "to hai "])
def test_long_text_is_quick(unit: str) -> None:
    start = time.process_time()
    respell(unit * (50_000 // len(unit)) + "1", Random(0))
    assert time.process_time() - start < 1
