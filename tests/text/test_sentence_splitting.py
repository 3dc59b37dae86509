import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jodi.text.sentences import document_sentences, paragraphs, split_sentences
from support import sample_pairs


@pytest.mark.parametrize(
    "sentences",
    [
        ["वह घर गया।", "फिर सो गया |", "क्या तुम आओगे?", "नहीं॥"],
        ["डॉ. ए.पी.जे. अब्दुल कलाम यहाँ आए थे।", "बच्चे खुश हैं.", "टी.वी. बंद है।"],
        ["सब लोग आए I", "मेला लगा।"],
        ["“क्यों?” उसने पूछा।", "उसने कहा, “चलो।”", "हम चल दिए।"],
        ["Dr. P. V. Rao paid Rs. 2.5 lakh to Acme Ltd. in Jan. 2020.", "No.", "He left the U.S.", "The end!"],
        ['"Is it late?" she asked.', '"It is."', "See notes.txt or www.example.org for more."],
        ["Delhi is the capital.[1]", "It is large.[2][3]", "She has a Ph.D. from www.India.Gov.in today."],
        ["the rain came.", "the farmers were happy."],
        ["बारिश देर से आई.", "किसान परेशान हो गए.", "उ.प्र. सरकार ने बी.एससी. की फ़ीस घटाई."],
        ["चरण I में 50 लोग थे।[4]", "श्रीमती. पी. राव ने टाटा प्रा. लि. छोड़ी।"],
        ["1. Boil the water.", "2. Wait... then add tea."],
        ["وہ گھر گیا۔", "کیا تم آؤ گے؟", "ہاں۔"],
    ],
)
def test_sentences_come_back_as_typed(sentences):
    assert list(split_sentences(" ".join(sentences))) == sentences


def test_a_missing_space_does_not_hide_a_sentence():
    assert list(split_sentences("It rained.Friends left.")) == ["It rained.", "Friends left."]
    assert list(split_sentences("बारिश हुई |सब चले गए।")) == ["बारिश हुई |", "सब चले गए।"]


@given(st.lists(st.sampled_from([*".!?।|\"'“” \n\tI1,)", "Dr", "Go", "on", "है", "ए"])).map("".join))
def test_no_character_is_lost(text):
    sentences = list(split_sentences(text))
    assert "".join("".join(sentences).split()) == "".join(text.split()) and all(sentences)


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("width", [50, 72, 100])
def test_wrapped_text_gives_its_paragraphs(side, width):
    texts = [" ".join(pair[side] for pair in sample_pairs()[start : start + 8]) for start in (100, 200, 300)]
    wrapped = "\n\n".join(textwrap.fill(text, width, break_on_hyphens=False) for text in texts)
    link = "Source: https://example.org/" + "long/" * 30
    assert list(paragraphs([*wrapped.splitlines(), "", link])) == [*texts, link]


def test_a_text_that_is_already_split_is_not_split_again():
    lines = [f"This is line {number}." for number in range(150)] + ["Yes. It is."]
    assert list(document_sentences(lines)) == lines
    assert list(document_sentences(lines[-5:]))[-2:] == ["Yes.", "It is."]


def test_unpunctuated_lines_stay_apart():
    lines = [pair[0].rstrip(".?!") for pair in sample_pairs()[::10]]
    titles = [
        "Farmers wait for rain in the north",
        "Schools open again after the break",
        "Onion prices fall for a third week",
    ]
    assert list(paragraphs(lines)) == lines and list(paragraphs(titles)) == titles


@pytest.mark.parametrize(
    "text",
    [
        "हे गाव ता. खेड, जि. पुणे येथे आहे. तिथे एक शाळा आहे.",
        "त्यांचा पत्ता मु. पो. वडगाव असा आहे. ते शेतकरी आहेत.",
        "काही फळे, उदा. आंबा, उन्हाळ्यात येतात. हा किल्ला इ.स. 1650 मध्ये बांधला.",
        "आदेश क्र. 45 दि. 3 मई को जारी हुआ। सब सहमत थे।",
        "திரு. கே. ராமன் வந்தார். அவர் ரூ. 50 கொடுத்தார்.",
        "ᱤᱧ ᱚᱲᱟᱜ ᱤᱧ ᱪᱟᱞᱟᱜᱼᱟ ᱾ ᱟᱢ ᱦᱤᱡᱩᱜ ᱢᱮ ᱾",
        "ꯑꯩ ꯆꯠꯀꯅꯤ꯫ ꯅꯪ ꯂꯥꯛꯎ꯫",
    ],
)
def test_each_languages_abbreviations_and_stops_are_known(text):
    assert len(list(split_sentences(text))) == 2
