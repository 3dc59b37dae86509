from functools import partial

import pytest

from jodi.errors import JodiError
from jodi.languages import HINDI
from jodi.scoring.analysis import TextAnalysis
from jodi.scoring.builtin import builtin_folder
from jodi.scoring.checks import (
    FACT_CHECKS,
    FORM_CHECKS,
    check_names,
    check_negation,
    check_numbers,
    first_failure,
)
from jodi.scoring.fitted import FittedScorer
from jodi.scoring.layout import detect_layout

LEXICON = FittedScorer.load(builtin_folder(HINDI)).lexicon
CHECKS = (*FORM_CHECKS, *FACT_CHECKS, check_numbers, check_negation, partial(check_names, lexicon=LEXICON))
HOME = ("I am going home.", "मैं घर जा रहा हूँ।")


@pytest.mark.parametrize(
    "pair",
    [
        ("Thank you", "धन्यवाद"),
        ("He walks slowly.", "वह धीरे धीरे चलता है।"),
        ("Open Microsoft Visual Studio Code.", "Microsoft Visual Studio Code खोलें।"),
        ("The doctor is in the hospital.", "डॉक्टर हॉस्पिटल में है।"),
        ("Bank of the West", "बैंक ऑफ़ द वेस्ट"),
        ("No, no, no, no!", "नहीं, नहीं, नहीं, नहीं!"),
        ("Many thanks.", "बहुत-बहुत धन्यवाद I"),
        ("They won in no time.", "वे देखते ही देखते जीत गए।"),
        ("It cost two and a half million.", "इसमें 25 लाख लगे।"),
        ("Lakhs and crores were spent.", "अरबों-खरबों खर्च हुए।"),
        ("It was none other than the king.", "वह खुद राजा था।"),
        ("Wait here until I come back.", "जब तक मैं वापस नहीं आता, यहीं रुको।"),
        ("We paid $5 for 5 days in May.", "हमने मई में 5 दिन के 5 डॉलर दिए।"),
        ("It is impossible.", "यह संभव नहीं है।"),
        ("She returned to India with Kavita.", "वह कविता के साथ भारत लौटी|"),
        ('Type "save all the open files".', '"save all the open files" टाइप करें।'),
    ],
)
def test_ordinary_text_passes(pair: tuple[str, str]) -> None:
    assert first_failure(CHECKS, TextAnalysis(pair, HINDI)) is None


@pytest.mark.parametrize(
    ("pair", "reason"),
    [
        ((HOME[0], "i am going home"), "copy: both sides are the same"),
        ((HOME[0], "मी घरी जात आहे."), "language: Marathi"),
        ((HOME[0], "আমি বাড়ি যাচ্ছি।"), "language: Bengali"),
        ((HOME[0], "我要回家了"), "language: another script"),
        (("Main ghar ja raha hoon aur woh bhi.", HOME[1]), "language: romanised Hindi in src"),
        ((HOME[0], "आई एम गोइंग होम।"), "transliterated: tgt spells out the English"),
        ((HOME[0], "मैं घर जा जा जा जा जा रहा हूँ।"), 'repetition: "जा" 5 times in tgt'),
        (
            ("He left as the shop was shut.", "वह गया as the shop was shut"),
            'untranslated: "as the shop was shut"',
        ),
        (("It cost 5 million.", "इसमें 5 करोड़ लगे।"), "number: 5 million / 5 करोड़"),
        (("Walk 12 km.", "12 मीटर चलो।"), 'unit: "km" / "मीटर"'),
        (("It cost $40.", "इसमें 40 रुपये लगे।"), 'unit: "$" / "रुपये"'),
        (("Come at 6 am.", "शाम 6 बजे आओ।"), 'unit: "am" / "शाम"'),
        (("Turn left on Monday.", "सोमवार को दाएँ मुड़ो।"), 'word: "left" / "दाएँ"'),
        (("We need 250 bricks.", "हमें 205 ईंटें चाहिए।"), "number: 250 / 205"),
        ((HOME[0], "मैं घर नहीं जा रहा हूँ।"), 'negation: "नहीं" only in tgt'),
        (("I met Bhupendra.", "मैं सलीम से मिला।"), 'name: "Bhupendra" only in src'),
    ],
)
def test_a_fault_is_named(pair: tuple[str, str], reason: str) -> None:
    assert first_failure(CHECKS, TextAnalysis(pair, HINDI)) == reason


def test_copies_do_not_hide_the_layout() -> None:
    assert detect_layout([HOME[::-1]] * 5 + [(HOME[0], HOME[0])] * 40) == (False, HINDI)


@pytest.mark.parametrize("pair", [(HOME[0], "Vado a casa."), (HOME[1], "मी घरी जात आहे."), (HOME[0], "回家")])
def test_a_corpus_of_other_languages_is_refused(pair: tuple[str, str]) -> None:
    with pytest.raises(JodiError, match="English and an Indic language"):
        detect_layout([pair] * 30)
