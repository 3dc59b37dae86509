import pytest

from jodi.errors import JodiError
from jodi.scoring.scorer import Scorer

pytestmark = pytest.mark.real_model

TRUE_PAIRS = [
    ("Thank you", "धन्यवाद"),
    ("He walks slowly.", "वह धीरे धीरे चलता है।"),
    ("Open Microsoft Word and click on File.", "Microsoft Word खोलें और File पर क्लिक करें।"),
    ("The project will cost 2.5 million rupees.", "इस परियोजना पर २५ लाख रुपये खर्च होंगे।"),
    ("India beat Australia by six wickets in Chennai.", "भारत ने चेन्नई में ऑस्ट्रेलिया को छह विकेट से हराया।"),
    ("My grandmother told us stories every night.", "मेरी दादी हमें हर रात कहानियाँ सुनाती थीं।"),
]
FALSE_PAIRS = {
    ("The ferry was carrying 250 passengers.", "नौका में 205 यात्री सवार थे।"): "number: 250 / 205",
    ("The vaccine is not safe for children.", "यह टीका बच्चों के लिए सुरक्षित है।"): 'negation: "not" only in src',
    ("Sunita Verma teaches at this school.", "सुनीता चौहान इस स्कूल में पढ़ाती हैं।"): 'name: "Verma" / "चौहान"',
    ("He sold his house last year.", "उसने पिछले साल अपना घर खरीदा।"): 'word: "sold" / "खरीदा"',
    (
        "Many families left the village after the terrible floods.",
        "कई परिवारों ने गाँव छोड़ दिया।",
    ): "missing in tgt",
    ("The train arrived late.", "ट्रेन देर से पहुँची और यात्रियों ने मुआवज़े की माँग की।"): "missing in src",
    ("The library opens at dawn in winter.", "किसान खेत में गेहूँ काट रहे हैं।"): "unrelated",
    ("I am going home.", "मी घरी जात आहे."): "language: Marathi",
    ("I am going home.", " "): "empty: tgt",
    ("...", "मैं घर जा रहा हूँ।"): "empty: src has no words",
    ("word " * 2001, "शब्द"): "too long: src",
}
EVERY_PAIR = [*TRUE_PAIRS, *FALSE_PAIRS]


@pytest.fixture(scope="module")
def scorer() -> Scorer:
    scorer = Scorer()
    scorer.prepare(TRUE_PAIRS)
    return scorer


@pytest.mark.parametrize("pair", TRUE_PAIRS)
def test_a_true_pair_is_kept(scorer: Scorer, pair: tuple[str, str]) -> None:
    [(score, keep, reason)] = scorer.score([pair])
    assert (score >= scorer.threshold, keep, reason) == (True, True, "")


@pytest.mark.parametrize("pair", FALSE_PAIRS, ids=FALSE_PAIRS.values())
def test_a_false_pair_is_rejected_with_its_reason(scorer: Scorer, pair: tuple[str, str]) -> None:
    [(score, keep, reason)] = scorer.score([pair])
    assert 0 <= score < scorer.threshold
    assert not keep
    assert reason.startswith(FALSE_PAIRS[pair])


def test_a_score_does_not_depend_on_other_rows(scorer: Scorer) -> None:
    alone = [scorer.score([pair])[0].score for pair in EVERY_PAIR]
    together = [verdict.score for verdict in scorer.score(EVERY_PAIR)]
    assert together == pytest.approx(alone, abs=0.01)


def test_a_long_pair_is_judged_to_its_end(scorer: Scorer) -> None:
    english, hindi = (" ".join(side * 4) for side in zip(*TRUE_PAIRS[1:], strict=True))
    stray = " Thieves stole a golden statue from the museum and escaped by boat."
    assert [verdict.keep for verdict in scorer.score([(english, hindi), (english + stray, hindi)])] == [
        True,
        False,
    ]


def test_reversed_columns_get_the_same_scores_and_their_own_reasons(scorer: Scorer) -> None:
    verdicts = Scorer().score([pair[::-1] for pair in EVERY_PAIR])
    assert [verdict.score for verdict in verdicts] == [verdict.score for verdict in scorer.score(EVERY_PAIR)]
    assert {"number: 205 / 250", 'negation: "not" only in tgt'} <= {verdict.reason for verdict in verdicts}


def test_a_marathi_corpus_is_judged_as_marathi() -> None:
    scorer = Scorer()
    verdicts = scorer.score(
        [("I am going home.", "मी घरी जात आहे."), ("I have a fever.", "मला ताप आहे."), TRUE_PAIRS[-1]]
    )
    assert [verdict.reason for verdict in verdicts] == ["", "", "language: Hindi"]


def test_an_unsupported_language_is_refused_with_commands() -> None:
    with pytest.raises(JodiError, match=r"(?s)Tamil.*jodi train --recipe.*--model runs/tam"):
        Scorer().score([("I am going home.", "நான் வீட்டிற்கு செல்கிறேன்.")])


def test_settings_change_the_fingerprint() -> None:
    scorers = [Scorer(), Scorer(checks=False), Scorer(threshold=0.9), Scorer(language="mr")]
    assert len({scorer.fingerprint for scorer in scorers}) == len(scorers)
    assert Scorer().fingerprint == scorers[0].fingerprint
