import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jodi.codemix.sentence import Mixed, mix_sentence
from jodi.codemix.tagger import tag_sides
from jodi.languages import HINDI
from jodi.scoring.analysis import TextAnalysis


def mixed(english, hindi, links, tags=("NOUN", "NOUN")):
    """`links` is `english=hindi` or `english=hindi=strength`. Linked words get `tags`, and the others X."""
    pair = TextAnalysis((english, hindi), HINDI)
    words = [[word.text for word in side.words] for side in pair.sides]
    strengths = np.zeros([len(side) for side in words], np.float32)
    tagged = [["X"] * len(side) for side in words]
    for link in links.split():
        first, second, strength = [*link.split("="), "1"][:3]
        row, column = words[0].index(first), words[1].index(second)
        strengths[row, column] = float(strength)
        tagged[0][row], tagged[1][column] = tags
    return mix_sentence(pair, strengths, *tagged)


@pytest.mark.parametrize(
    ("english", "hindi", "links", "hinglish"),
    [
        ("Water is in the house.", "घर में पानी है।", "Water=पानी house=घर", "house mein water hai."),
        ("It is my sister's.", "यह मेरी बहन का है।", "sister's=बहन", "yeh meri sister ka hai."),
        ("WHERE IS THE KEY?", "चाबी कहाँ है?", "KEY=चाबी", "key kahan hai?"),
        ("Is there an ATM?", "क्या एटीएम है?", "ATM=एटीएम", "kya ATM hai?"),
        ("One (red) book", "एक (लाल) किताब |", "red=लाल book=किताब", "ek (red) book."),
        ("Make a request.", "अनुरोध करो।", "request=अनुरोध", "request karo."),
        ("Two books", "दो किताबें I", "books=किताबें", "do books."),
    ],
)
def test_partners_are_switched(english, hindi, links, hinglish):
    assert mixed(english, hindi, links).text == hinglish


@pytest.mark.parametrize(
    ("english", "hindi", "links"),
    [
        ("the house", "वह घर", "house=घर=0.6"),
        ("my parents", "मेरे माता पिता", "parents=माता=0.8 parents=पिता=0.5"),
        ("the prime minister", "वह प्रधानमंत्री", "minister=प्रधानमंत्री=0.99 prime=प्रधानमंत्री=0.01"),
        ("non-toxic paint", "विषरहित रंग", "toxic=विषरहित"),
        ("small houses", "छोटे-छोटे घर", "small=छोटे"),
        ("small houses", "छोटे छोटे घर", "small=छोटे"),
        ("four times", "चार बार", "times=बार"),
        ("for the reason of rain", "बारिश के कारण", "reason=कारण"),
        ("She is a contributor.", "वह योगदान करती है।", "contributor=योगदान"),
        ("Give me a hug.", "मुझे गले लगाओ।", "hug=गले"),
        ("the tallest tree", "सबसे ऊँचा पेड़", "tallest=ऊँचा"),
        ("It is impossible.", "यह संभव नहीं है।", "impossible=संभव"),
        ("It is not possible.", "यह असंभव है।", "possible=असंभव"),
    ],
)
def test_a_switch_that_would_break_the_sentence_is_not_made(english, hindi, links):
    assert mixed(english, hindi, links).english_words == 0


@pytest.mark.parametrize(
    ("tags", "count"), [(("ADJ", "ADJ"), 1), (("NOUN", "ADJ"), 0), (("VERB", "VERB"), 0), (("PROPN",) * 2, 0)]
)
def test_only_two_nouns_or_two_adjectives(tags, count):
    assert mixed("It is cold.", "यह ठंडा है।", "cold=ठंडा", tags).english_words == count


@pytest.mark.parametrize(
    ("english", "hindi", "typed"),
    [
        ("Australia's", "ऑस्ट्रेलिया", "australia"),
        ("BBC", "बीबीसी", "BBC"),
        ("masks", "मास्क", "mask"),
        ("Pelé", "पेले", "pele"),
        ("India", "भारत", "bharat"),
        ("Russian", "रूसी", "rusi"),
    ],
)
def test_a_spelled_out_word_gets_its_english_spelling_and_is_no_switch(english, hindi, typed):
    result = mixed(f"in {english}", f"{hindi} में", f"{english}={hindi}", ("PROPN", "PROPN"))
    assert result == Mixed(f"{typed} mein", 0, 2)


def test_the_index_leaves_numbers_out():
    assert mixed("I have 12 books.", "मेरे पास 12 किताबें हैं।", "books=किताबें").mixing_index == 25
    assert Mixed("", 3, 0).mixing_index == 0


def test_the_tagger_sees_punctuation_and_clitics_as_tokens():
    class Echo:
        def tag(self, sentences):
            self.seen = sentences
            return sentences

    tagger, pair = Echo(), TextAnalysis(("Ravi's tea isn't hot...", '"चाय", ठंडी।'), HINDI)
    assert tag_sides(tagger, pair.sides) == [["Ravi", "tea", "is", "hot"], ["चाय", "ठंडी"]]
    assert tagger.seen == [
        ["Ravi", "'s", "tea", "is", "n't", "hot", "..."],
        ['"', "चाय", '"', ",", "ठंडी", "।"],
    ]


@given(
    st.lists(st.sampled_from(["tea", "Cup's", "red", "7", "not", "-", "BBC"]), max_size=6),
    st.lists(st.sampled_from(["चाय", "कप", "लाल", "७", "नहीं", "-", "।", "बीबीसी"]), max_size=6),
    st.integers(0, 99),
)
def test_any_alignment_gives_ascii_and_an_index_in_range(english, hindi, seed):
    pair = TextAnalysis((" ".join(["water", *english]), " ".join(["पानी", *hindi])), HINDI)
    sizes = [len(side.words) for side in pair.sides]
    strengths = (np.random.default_rng(seed).random(sizes) < 0.3).astype(np.float32)
    result = mix_sentence(pair, strengths, ["NOUN"] * sizes[0], ["NOUN"] * sizes[1])
    assert result.text.isascii()
    assert 0 <= result.mixing_index <= 50
