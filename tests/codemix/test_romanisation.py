import unicodedata

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

import jodi
from jodi.codemix.letters import letters_of, standard_form
from jodi.codemix.spelling_rules import spell_by_rule

DEVANAGARI = [chr(code) for code in (*range(0x900, 0x980), *range(0xA8E0, 0xA900))]
any_hindi = st.text([*DEVANAGARI, *" |:,.\u200d"], max_size=30)
syllables = st.tuples(st.sampled_from([*"कखगजडफमरसह", "ज़", "ड़", "फ़"]), st.sampled_from(["", *"ािीुूेो"]))
words = st.lists(syllables.map("".join), min_size=1, max_size=5).map("".join)


@pytest.mark.parametrize(
    ("hindi", "typed"),
    [
        ("करना", "karna"),
        ("समझना", "samajhna"),
        ("कमल", "kamal"),
        ("मित्र", "mitra"),
        ("लंबा", "lamba"),
        ("लड़का", "ladka"),
        ("ज़मीन", "zamin"),
        ("ज्ञान", "gyaan"),
        ("बात", "baat"),
    ],
)
def test_the_rules_spell_as_people_type(hindi, typed):
    assert "".join(spell_by_rule(letters_of(standard_form(hindi)))) == typed


@pytest.mark.parametrize(
    ("hindi", "typed"),
    [
        ("मुझे यह काम नहीं करना है।", "mujhe yeh kaam nahi karna hai."),
        ("वह घर में है |", "woh ghar mein hai."),
        ("वह घर में है I", "woh ghar mein hai."),
        ("चलो।अब चलो॥", "chalo. ab chalo."),
        ("डॉ॰ राम, २०२४", "dr. raam, 2024"),
        ("बढ़ने पहनने स्थानीय", "badhne pahanne sthaniya"),
        ("ॐ", "om"),
        ("अत: नाम: राम", "atah naam: raam"),
        ("क्\u200dया हूँ हूं", "kya hoon hoon"),
        ("a | b, Wi-Fi है?", "a | b, Wi-Fi hai?"),
    ],
)
def test_sentences(hindi, typed):
    assert jodi.romanise(hindi) == typed


def test_every_character_alone_and_after_a_consonant():
    assert all(jodi.romanise(f"{sign} क{sign} {sign}़").isascii() for sign in DEVANAGARI)


@given(any_hindi)
def test_no_devanagari_is_left_and_a_second_pass_changes_nothing(text):
    typed = jodi.romanise(text)
    assert not regex.search(r"\p{Script_Extensions=Devanagari}", typed)
    assert jodi.romanise(typed) == typed


@given(words)
def test_nukta_encodings_and_joiners_make_no_difference(word):
    apart = unicodedata.normalize("NFD", word)
    joined = apart.replace("ज\u093c", "\u095b").replace("ड\u093c", "\u095c").replace("फ\u093c", "\u095e")
    assert jodi.romanise(apart) == jodi.romanise(joined) == jodi.romanise("\u200c".join(apart))
    assert regex.fullmatch("[a-z]+", jodi.romanise(apart))


@given(st.text(st.characters(max_codepoint=0x8FF)))
def test_other_scripts_are_untouched(text):
    assert jodi.romanise(text) == text
