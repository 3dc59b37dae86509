import random

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from jodi.errors import JodiError
from jodi.languages import HINDI, find_language
from jodi.text.keys import sentence_key
from jodi.text.noise import EDIT_KINDS, corrupt

quick = settings(max_examples=25, derandomize=True, deadline=None)
PAIR = (
    "The old bridge near Patna was closed for 45 days after the floods.",
    "बाढ़ के बाद पटना के पास का पुराना पुल 45 दिनों तक बंद रहा।",
)
DONOR = (
    "Farmers told Meena that cotton prices had fallen sharply.",
    "किसानों ने मीना को बताया कि कपास के दाम तेज़ी से गिरे हैं।",
)


def edit(kind: str, seed: int, pair: tuple[str, str] = PAIR) -> tuple[str, str] | None:
    return corrupt(kind, pair, donor=DONOR, language=HINDI, rng=random.Random(seed))


@pytest.mark.parametrize("kind", EDIT_KINDS)
@quick
@given(st.integers(0, 10**6))
def test_one_side_changes_and_the_form_does_not(kind: str, seed: int) -> None:
    false = edit(kind, seed)
    assert false is not None
    assert false == edit(kind, seed)
    assert sum(sentence_key(new) != sentence_key(old) for new, old in zip(false, PAIR, strict=True)) == 1
    for new, old in zip(false, PAIR, strict=True) if kind != "copy" else ():
        assert new == " ".join(new.split())
        assert regex.findall(r"\p{P}", new.replace("n't", " not")) == [old[-1]]
        assert not new[0].islower()


@pytest.mark.parametrize("kind", sorted(set(EDIT_KINDS) - {"language", "opposite"}))
def test_either_side_may_change(kind: str) -> None:
    results = [edit(kind, seed) for seed in range(20)]
    assert {false[0] == PAIR[0] for false in results if false} == {True, False}


@pytest.mark.parametrize("kind", ["number", "name", "omission", "opposite"])
def test_a_kind_that_does_not_apply(kind: str) -> None:
    assert edit(kind, 0, ("Thank you.", "धन्यवाद।")) is None


def test_a_negation_is_removed_from_one_side() -> None:
    pair = ("She isn't at home.", "वह घर पर नहीं है।")
    assert {edit("negation", seed, pair) for seed in range(10)} == {
        ("She is at home.", pair[1]),
        (pair[0], "वह घर पर है।"),
    }


def test_columns_may_be_reversed() -> None:
    false = corrupt("language", PAIR[::-1], donor=DONOR[::-1], language=HINDI, rng=random.Random(0))
    assert false is not None
    assert false[1] == PAIR[0]


@pytest.mark.parametrize("language", ["hin", "tam", "urd", "sat"])
@quick
@given(st.lists(st.text("aB 1५है.'\"(ன்ہ\u200d", max_size=30), min_size=4, max_size=4), st.integers(0, 99))
def test_any_text_is_safe(language: str, texts: list[str], seed: int) -> None:
    for kind in EDIT_KINDS:
        pair, donor = (texts[0], texts[1]), (texts[2], texts[3])
        assert (
            corrupt(kind, pair, donor=donor, language=find_language(language), rng=random.Random(seed))
            != pair
        )


def test_an_unknown_kind_is_explained() -> None:
    with pytest.raises(JodiError, match="Did you mean omission"):
        edit("omision", 0)
