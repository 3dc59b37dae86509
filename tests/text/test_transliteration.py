import random

import pytest

from jodi.text.transliteration import for_encoder
from jodi.text.words import split_words


@pytest.mark.parametrize(
    ("text", "readable"),
    [
        ("ꯃꯍꯥꯛꯀꯤ ꯑꯈꯟꯅꯕ ꯂꯩꯐꯝ ꯲꯵꯫", "মহাক্কী অখন্নবা লৈফম 25।"),
        ("ᱵᱷᱟᱨᱚᱛ ᱥᱚᱨᱠᱟᱨ ᱯᱨᱚᱫᱷᱟᱱ ᱑᱒ ᱾", "भारत सरकार प्रधान 12 ।"),
        ("تہٕ منٛز ٲس", "تہ منز اس"),
    ],
)
def test_letters_that_the_encoder_lacks_are_rewritten(text, readable):
    assert for_encoder(text) == readable


@pytest.mark.parametrize("text", ["It's 2.5 km.", "यह किताब है।", "اُس نے کہا", "هي ڪتاب آهي", "অসমৰ ৰাজধানী"])
def test_other_text_is_left_alone(text):
    assert for_encoder(text) == text


def test_rewriting_keeps_the_number_of_words():
    rng = random.Random(0)
    blocks = [range(0xABC0, 0xABFA), range(0x1C50, 0x1C80), range(0x0620, 0x0700)]
    for _ in range(3000):
        letters = [chr(point) for block in rng.sample(blocks, rng.randint(1, 2)) for point in block]
        text = "".join(rng.choice(letters if rng.random() < 0.7 else " .,'a1") for _ in range(12))
        assert len(split_words(for_encoder(text))) == len(split_words(text)), ascii(text)
