from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jodi.languages import HINDI, find_language
from jodi.scoring.analysis import TextAnalysis
from jodi.scoring.checks import CATEGORIES, find_doubt, find_fault, find_meaning_fault, needs_no_model
from jodi.text.keys import duplicate_hash

HOME = ("I am going home.", "मैं घर जा रहा हूँ।")
KINDS_THAT_NEED_A_MODEL = {"acronym changed", "html entity hides negation", "software: sub", "software: ui"}


def cases(name: str) -> list[list[str]]:
    lines = (Path(__file__).parent / "cases" / name).read_text(encoding="utf-8").rstrip("\n").split("\n")
    return [line.split("\t") for line in lines]


def fault(english: str, indic: str, language: str = "hin") -> str | None:
    return find_fault(TextAnalysis((english, indic), find_language(language)))


def test_every_number_case_gets_its_label() -> None:
    assert [row for row in cases("numbers.tsv")[1:] if (fault(*row[:2]) is None) != (row[2] == "1")] == []


def test_crawled_pairs_that_need_no_model_get_their_labels() -> None:
    rows = [
        row
        for row in cases("crawled_pairs.tsv")[1:]
        if row[2] == "1" or row[3] not in KINDS_THAT_NEED_A_MODEL
    ]
    assert [row for row in rows if (fault(*row[:2]) is None) != (row[2] == "1")] == []


def test_rows_that_differ_in_a_sign_are_not_duplicates() -> None:
    rows = cases("dedup_signs.tsv")
    assert (
        len({duplicate_hash(row[0]) for row in rows}) == len({duplicate_hash(row[1]) for row in rows}) == 21
    )


@pytest.mark.parametrize(
    "pair",
    [
        ("Thank you", "धन्यवाद"),
        ("He walks slowly.", "वह धीरे धीरे चलता है।"),
        ("Open Microsoft Visual Studio Code.", "Microsoft Visual Studio Code खोलें।"),
        ("The doctor is in the hospital.", "डॉक्टर हॉस्पिटल में है।"),
        ("Bank of the West", "बैंक ऑफ़ द वेस्ट"),
        ("No, no, no, no!", "नहीं, नहीं, नहीं, नहीं!"),
        ("Heyyyyyyy! Zzzzzzz.", "अरे! खर्र।"),
        ("Many thanks.", "बहुत-बहुत धन्यवाद I"),
        ("They won in no time.", "वे देखते ही देखते जीत गए।"),
        ("Lakhs and crores were spent.", "अरबों-खरबों खर्च हुए।"),
        ("It was none other than the king.", "वह खुद राजा था।"),
        ("Wait here until I come back.", "जब तक मैं वापस नहीं आता, यहीं रुको।"),
        ("We paid $5 for 5 days in May.", "हमने मई में 5 दिन के 5 डॉलर दिए।"),
        ("It is impossible.", "यह संभव नहीं है।"),
        ("She returned to India with Kavita.", "वह कविता के साथ भारत लौटी|"),
        ('Type "save all the open files".', '"save all the open files" टाइप करें।'),
        ("It is -5 degrees.", "तापमान शून्य से 5 डिग्री नीचे है।"),
        ("Phase 2 begins.", "चरण -2 शुरू होता है।"),
        ("Walk 5 km.", "5 किलो मीटर चलो।"),
        ("Move %s to %s.", "%2$s में %1$s ले जाएँ।"),
        ("It rose 5%, a 20%sale.", "यह 5% बढ़ा, 20% सेल।"),
        ('<img src="a.png" alt="A cow"><br>Look', '<img alt="गाय" src="a.png"><br />देखो'),
        ("< b > Stop < / b >", "<b>रुको</b>"),
        ("{n, plural, one {file} other {files}}", "{n, plural, one {फ़ाइल} other {फ़ाइलें}}"),
        ("Buy it at Amazon.com.", "इसे अमेज़न डॉट कॉम पर खरीदें।"),
        ("See https://Example.org/a.", "https://example.org/a/ देखें।"),
        ("See www. example. org now.", "अभी www.example.org देखें।"),
        ("The RBI and the SBI met.", "आरबीआई और एसबीआई मिले।"),
        ("The government opened a school here.", "सरकाार ने यहाँ एक विद्यालय खोला।"),
    ],
)
def test_ordinary_text_passes(pair: tuple[str, str]) -> None:
    analysis = TextAnalysis(pair, HINDI)
    assert (find_fault(analysis), find_meaning_fault(analysis)) == (None, None)


@pytest.mark.parametrize(
    ("pair", "reason"),
    [
        ((HOME[0], "<br>"), "empty: tgt has no words"),
        ((HOME[0], "i am going home"), "copy: both sides are the same"),
        (("Cancel", "Cancel"), "copy: both sides are the same"),
        ((HOME[0], "aaaaaaaa"), 'garbled: junk, "aaaaaaaa" in tgt'),
        ((HOME[0], "??? ?? ?? ??? 1"), 'garbled: lost characters, "???" in tgt'),
        (
            (HOME[0], HOME[1].encode().decode("latin-1")),
            "garbled: tgt is in the wrong encoding, which --repair mends",
        ),
        ((HOME[0], "आई एम गोइंग होम।"), "transliterated: tgt spells out the English"),
        ((HOME[0], "मैं घर जा जा जा जा जा रहा हूँ।"), 'repetition: "जा" 5 times in tgt'),
        ((HOME[0], HOME[1] * 2), 'repetition: "मैं घर जा रहा हूँ" 2 times in tgt'),
        (
            ("He left as the shop was shut.", "वह गया as the shop was shut"),
            'untranslated: "as the shop was shut"',
        ),
        (("Copy %s to %s.", "%s कॉपी करें।"), 'placeholder: "%s" only in src'),
        (('<a href="/a">Go</a>', '<a href="/b">जाओ</a>'), 'tag: "<a href=/a>" / "<a href=/b>"'),
        (("Write to a@example.org.", "हमें लिखें।"), 'link: "a@example.org" only in src'),
        (("Visit example.org.", "example.com देखें।"), 'link: "example.org" / "example.com"'),
        (("It cost 5 million.", "इसमें 5 करोड़ लगे।"), "number: 5 million / 5 करोड़"),
        (("We need 250 bricks.", "हमें 205 ईंटें चाहिए।"), "number: 250 / 205"),
        (("What is 6 + 2?", "6 × 2 कितना है?"), "number: + 2 / × 2"),
        (("Walk 12 km.", "12 मीटर चलो।"), 'unit: "km" / "मीटर"'),
        (("It cost $40.", "इसमें 40 रुपये लगे।"), 'unit: "$" / "रुपये"'),
        (("Come at 6 am.", "शाम 6 बजे आओ।"), 'unit: "am" / "शाम"'),
        (("Turn left on Monday.", "सोमवार को दाएँ मुड़ो।"), 'term: "left" / "दाएँ"'),
        (("I write C++.", "मैं C# लिखता हूँ।"), 'term: "C++" / "C#"'),
        (("The CBI came.", "एफबीआई आई।"), 'term: "CBI" / "एफबीआई"'),
    ],
)
def test_a_fault_is_named(pair: tuple[str, str], reason: str) -> None:
    assert fault(*pair) == reason
    assert reason.partition(":")[0] in CATEGORIES


@pytest.mark.parametrize(
    ("pair", "reason"),
    [
        ((HOME[0], "मैं घर नहीं जा रहा हूँ।"), 'negation: "नहीं" only in tgt'),
        (("It isn&apos;t safe.", "यह सुरक्षित है।"), 'negation: "isn\'t" only in src'),
        (("I met Bhupendra.", "मैं सलीम से मिला।"), 'name: "Bhupendra" only in src'),
    ],
)
def test_a_fault_of_meaning_is_named(pair: tuple[str, str], reason: str) -> None:
    assert find_meaning_fault(TextAnalysis(pair, HINDI)) == reason


@pytest.mark.parametrize(
    ("language", "clean", "damaged"),
    [
        ("hin", "यह किताब प्रकाशित हुई।", "यह Ǒकताब Ĥकाͧशत हुई।"),
        ("ben", "সে বিদ্যালয়ে গেল।", "েস িবদ্যালেয় েগল।"),
        ("guj", "તે વિમાનમાં ગયો.", "તે િવમાનમાં ગયો."),
        ("pan", "ਉਹ ਪਿੰਡ ਗਿਆ।", "ਉਹ ਿਪੰਡ ਿਗਆ।"),
        ("ori", "ସେ ଘରକୁ ଗଲେ।", "େସ ଘରକୁ ଗେଲ।"),
        ("tam", "அவன் சென்னை சென்றான்.", "அவன் ெசன்ைன ெசன்றான்."),
        ("tam", "அவன் சென்னை சென்றான்.", "mtd; nrd;id nrd;whd;."),
        ("mal", "അവൻ കേരളത്തിൽ പോയി.", "അവൻ േകരളത്തിൽ േപായി."),
        ("tel", "అతను ఇంటికి వెళ్ళాడు.", "అతన ు ఇంట ిక ి వ ెళ్ళ ాడ ు."),
        ("kan", "ಅವನು ಮನೆಗೆ ಹೋದನು.", "CªÀ£ÀÄ ªÀÄ£ÉUÉ ºÉÆÃzÀ£ÀÄ."),
        ("urd", "وہ گھر گیا۔", "وہ گ\ufffdر گیا۔"),
    ],
)
def test_damage_is_found_in_every_script(language: str, clean: str, damaged: str) -> None:
    assert fault("He went there.", clean, language) is None
    assert str(fault("He went there.", damaged, language)).startswith("garbled: ")


@pytest.mark.parametrize(
    ("language", "monday", "friday"),
    [("mar", "सोमवारी", "शुक्रवारी"), ("tam", "திங்கட்கிழமை", "வெள்ளிக்கிழமை"), ("ben", "সোমবার", "শুক্রবার")],
)
def test_closed_sets_come_from_the_language(language: str, monday: str, friday: str) -> None:
    assert fault("On Monday", monday, language) is None
    assert fault("On Monday", friday, language) == f'term: "Monday" / "{friday}"'


def test_reasons_use_the_users_columns_in_their_order() -> None:
    def reason(*pair: str) -> str | None:
        return find_fault(TextAnalysis((pair[0], pair[1]), HINDI, english_first=False, columns=("hi", "en")))

    assert reason("नमस्ते", "Hello %s") == 'placeholder: "%s" only in en'
    assert reason("7 आम", "5 mangoes") == "number: 7 / 5"


def test_an_allowed_category_does_not_hide_the_next_fault() -> None:
    pair = TextAnalysis(("<b>5</b> mangoes", "7 आम"), HINDI)
    assert find_fault(pair, {"tag"}) == "number: 5 / 7"
    assert find_fault(pair, {"tag", "number"}) is find_doubt(pair, {"number"}) is None


@pytest.mark.parametrize(
    ("pair", "reason"),
    [
        (("5 cows", "7 गायी"), "language: X"),
        ((HOME[0], HOME[0]), "copy: both sides are the same"),
        (("12", "12"), None),
    ],
)
def test_a_wrong_language_takes_its_turn(pair: tuple[str, str], reason: str | None) -> None:
    assert find_fault(TextAnalysis(pair, HINDI), wrong_language="language: X") == reason


@pytest.mark.parametrize(
    ("pair", "is_right"),
    [
        (("2020", "२०२०"), True),
        (("PDF", "PDF"), True),
        (("https://example.org/a", "https://example.org/a"), True),
        (("{name}: %d", "{name}: %d"), True),
        (("2020", "2021"), False),
        (("Cancel", "Cancel"), False),
        (HOME, False),
    ],
)
def test_some_pairs_are_right_as_they_stand(pair: tuple[str, str], is_right: bool) -> None:
    analysis = TextAnalysis(pair, HINDI)
    assert needs_no_model(analysis) == is_right
    assert not is_right or find_fault(analysis) is None


def test_a_number_with_no_counterpart_is_only_a_doubt() -> None:
    pair = TextAnalysis(("40 boats sank.", "नावें डूब गईं।"), HINDI)
    doubt = find_doubt(pair)
    assert find_fault(pair) is None
    assert doubt and doubt.reason == "number: 40 / none" and doubt.weight > 0


PIECES = [
    *"0 1 ५ 12 000 9999999999999999999999999999999 . , : - / ( ) % $ < + ½ ² 〇 Ⅻ a and half twenty million".split(),  # noqa: SIM905
    *"लाख सौ साढ़े km pm May IV <b> {a} &#39; ि ् RBI".split(),  # noqa: SIM905
    *" " * 8,
]
texts = st.lists(st.sampled_from(PIECES)).map("".join) | st.text()


@settings(max_examples=300, derandomize=True, deadline=None)
@given(texts, texts)
def test_any_text_gets_a_verdict(english: str, indic: str) -> None:
    pair = TextAnalysis((english, indic), HINDI)
    reason = find_fault(pair, {"garbled"})
    assert reason is None or (reason.partition(":")[0] in CATEGORIES and reason.split() == reason.split(" "))
    doubt = find_doubt(pair)
    assert doubt is None or doubt.reason.startswith("number: ")


@pytest.mark.parametrize(
    ("english", "hindi", "reason"),
    [
        ("Take .25 mg daily.", "रोज़ 25 मिग्रा लें।", "number"),
        ("Add 0.5 litres.", "50 लीटर डालें।", "number"),
        ("The sum is 6 + 2.", "योग 6 - 2 है।", "number"),
        ("It works if a < b.", "यह तब चलता है जब a > b हो।", "term"),
        ("It is 12°C outside.", "बाहर 12°F है।", "unit"),
        ("The plant makes 50 MW.", "संयंत्र 50 किलोवाट बनाता है।", "unit"),
        ("Click <0>here</0>.", "<0>यहाँ क्लिक करें।", "tag"),
        ("Visit example.in today.", "आज sample.in देखें।", "link"),
        ("The shop is closed.", "The shop is closed. दुकान बंद है।", "untranslated"),
        ("The farmers of the district got water.", "जलि के कसिानों को पानी मलिा।", "garbled"),
        ("The farmers of our district got no water this year.", "हमर जल क कसन क इस सल पन नह मल", "garbled"),
        ("Click <0>here</0>.", "<0>यहाँ</0> क्लिक करें।", None),
        ("Pages 6 - 9 are lost.", "पृष्ठ 6-9 खो गए हैं।", None),
        ("The plant makes 1 GW.", "संयंत्र 1,000 मेगावाट बनाता है।", None),
        ("War of the Worlds", "War of the Worlds फ़िल्म", None),
        ("ka kha ga gha nga cha chha ja", "क ख ग घ ङ च छ ज", None),
    ],
)
def test_faults_of_crawled_text(english: str, hindi: str, reason: str | None) -> None:
    assert (fault(english, hindi) or "").partition(":")[0] == (reason or "")
