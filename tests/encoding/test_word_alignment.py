import numpy as np
import pytest

from jodi.encoding.tokens import WordEncoder
from jodi.languages import HINDI
from jodi.scoring.aligner import Aligner
from jodi.scoring.lexicon import Lexicon
from jodi.text.words import split_words

pytestmark = pytest.mark.real_model


@pytest.fixture(scope="module")
def encoder() -> WordEncoder:
    return WordEncoder()


def test_words_are_linked_across_word_order(encoder: WordEncoder) -> None:
    pairs = [("The children drink cold water.", "बच्चे ठंडा पानी पीते हैं।"), ("", "…")]
    [(pair, strengths)] = Aligner(encoder, Lexicon.learn([]), HINDI).align(pairs)
    links = {
        (pair.english.words[row].text, pair.indic.words[column].text)
        for row, column in np.argwhere(strengths > 0.5)
    }
    assert {("children", "बच्चे"), ("cold", "ठंडा"), ("water", "पानी")} <= links


def test_every_word_of_a_long_text_has_a_vector(encoder: WordEncoder) -> None:
    text = "नदी के किनारे एक पुराना मंदिर है। " * 80
    sentence = encoder.encode({text: split_words(text)})[text]
    assert sentence.vectors.shape[1] == 560
    assert np.linalg.norm(sentence.vectors.astype(float), axis=2) == pytest.approx(1, abs=0.01)
