import pickle

import pytest

from jodi.errors import JodiError
from jodi.languages import find_language
from jodi.scoring.language_plan import LanguagePlan
from jodi.scoring.screening import Screen
from jodi.scoring.verdicts import TextPair
from support import sample_pairs

ENGLISH = "The children are playing in the garden."
HINDI = TextPair(ENGLISH, "बच्चे बगीचे में खेल रहे हैं।")
MARATHI = TextPair(ENGLISH, "मुले बागेत खेळत आहेत.")
TAMIL = TextPair(ENGLISH, "குழந்தைகள் தோட்டத்தில் விளையாடுகிறார்கள்.")
SHORT = TextPair("India", "भारत")


def plan_of(sample, *declared, **options):
    return LanguagePlan.from_sample(sample, [find_language(name) for name in declared], **options)


def outcomes(plan, *pairs):
    return [placement.reason or placement.language.code for placement in map(plan.place, pairs)]


def swapped(pair):
    return TextPair(pair.tgt, pair.src, pair.language)


def codes(plan):
    return [language.code for language in plan.languages]


def test_beside_one_main_language_others_are_noise():
    plan = plan_of([HINDI] * 46 + [MARATHI, TAMIL] * 2)
    assert codes(plan) == ["hin"]
    assert outcomes(plan, HINDI, SHORT, MARATHI, TAMIL) == [
        "hin",
        "hin",
        "language: Marathi",
        "language: Tamil",
    ]


@pytest.mark.parametrize("copies", [1, 30])
def test_in_a_mixed_corpus_each_row_has_its_own_language(copies):
    plan = plan_of([MARATHI, MARATHI, MARATHI, HINDI, HINDI, TAMIL] * copies)
    assert codes(plan) == ["mar", "hin", "tam"]
    assert outcomes(plan, HINDI, MARATHI, TAMIL) == ["hin", "mar", "tam"]


def test_a_small_sample_rules_nothing_out():
    assert outcomes(plan_of([HINDI] * 5), MARATHI, TAMIL) == ["mar", "tam"]


def test_strays_are_placed_but_not_counted_as_languages_of_the_corpus():
    plan = plan_of([HINDI, TAMIL] * 100 + [MARATHI])
    assert set(codes(plan)) == {"hin", "tam"}
    assert outcomes(plan, MARATHI) == ["mar"]


def test_a_list_of_languages_keeps_those_alone():
    plan = plan_of([HINDI] * 40 + [TAMIL] * 40, "mr", "hi")
    assert codes(plan) == ["hin", "mar"]
    assert outcomes(plan, HINDI, MARATHI, TAMIL) == ["hin", "mar", "language: Tamil"]


def test_a_row_is_held_to_the_language_that_it_declares():
    rows = [HINDI._replace(language="hin")] * 40 + [SHORT._replace(language="mar")]
    mislabelled = MARATHI._replace(language="hin")
    assert codes(plan_of(rows)) == ["hin", "mar"]
    assert outcomes(plan_of(rows), rows[0], rows[-1], mislabelled) == ["hin", "mar", "language: Marathi"]
    assert outcomes(plan_of(rows, "hi"), rows[-1]) == ["language: Marathi"]
    assert outcomes(plan_of(rows, "hi", "mr"), mislabelled) == ["mar"]


def test_a_list_corrects_a_misleading_header():
    rows = [MARATHI._replace(language="hin"), SHORT._replace(language="hin")]
    assert outcomes(plan_of(rows, "mr"), *rows) == ["mar", "mar"]


def test_a_declared_language_that_is_unknown_is_named():
    french = TextPair(ENGLISH, "Les enfants jouent dans le jardin.", "fra")
    plan = plan_of([HINDI._replace(language="hin"), french])
    assert plan.unknown == ("fra",)
    assert outcomes(plan, french) == ["language: fra"]


def test_a_language_may_have_several_scripts():
    rows = [TextPair("and his house", text) for text in ("ꯑꯃꯁꯨꯡ ꯃꯍꯥꯛꯀꯤ ꯌꯨꯝ", "অমসুং মহাক্কী য়ুম অদু")]
    bengali = TextPair("I am going home.", "আমি এখন আমার বাড়ি যাচ্ছি।")
    for plan in (plan_of(rows, "mni"), plan_of(rows[:1] * 30)):
        assert outcomes(plan, *rows, bengali) == ["mni", "mni", "language: Bengali"]


@pytest.mark.parametrize("usual", [HINDI, swapped(HINDI)])
def test_each_row_has_its_own_direction(usual):
    terms = TextPair("Open Microsoft Visual Studio Code.", "Microsoft Visual Studio Code खोलें।")
    quoting = TextPair("The word घर means a house.", "घर शब्द का अर्थ मकान है।")
    plan = plan_of([usual] * 30 + [TextPair(ENGLISH, ENGLISH)] * 60)
    assert plan.english_first == (usual == HINDI)
    for pair in (HINDI, terms, quoting):
        assert plan.place(pair) == (True, find_language("hi"), None)
        assert plan.place(swapped(pair)) == (False, find_language("hi"), None)


@pytest.mark.parametrize(
    ("pair", "reason"),
    [
        (TextPair(ENGLISH, "孩子们在花园里玩。"), "language: another script"),
        (TextPair(ENGLISH, "The kids play outside."), "language: English"),
        (TextPair(ENGLISH, "लइका बगइचा में खेलत बाड़न अउर हमनी देखत बानी।"), "language: Bhojpuri"),
        (TextPair("Bachche bagiche mein khel rahe hain.", HINDI.tgt), "language: romanised Hindi in en"),
        (TextPair(MARATHI.tgt, HINDI.tgt), "language: Marathi in en"),
        (TextPair("孩子们在花园里玩。", HINDI.tgt), "language: another script in en"),
        (TextPair(HINDI.tgt, "Les enfants sont dans le jardin."), "language: French in hi"),
    ],
)
def test_other_languages_are_noise_even_in_a_mixed_corpus(pair, reason):
    assert outcomes(plan_of([HINDI, MARATHI], columns=("en", "hi")), pair) == [reason]


@pytest.mark.parametrize(
    "pair",
    [
        TextPair(ENGLISH, "Vado a casa."),
        TextPair(HINDI.tgt, MARATHI.tgt),
        TextPair(ENGLISH, "回家"),
        TextPair(ENGLISH, "بچه‌ها در باغ هستند و این را دوست دارند که بازی است"),
        TextPair("Les enfants sont dans le jardin.", HINDI.tgt),
    ],
)
def test_a_corpus_of_other_languages_is_refused(pair):
    with pytest.raises(JodiError, match="English and an Indic language"):
        plan_of([pair] * 30)


def test_a_plan_travels_to_workers_and_its_fingerprint_follows_it():
    plan = plan_of([HINDI, MARATHI])
    assert pickle.loads(pickle.dumps(plan)) == plan
    assert (
        plan.fingerprint
        == plan_of([HINDI, MARATHI]).fingerprint
        != plan_of([HINDI, MARATHI], "hi").fingerprint
    )


def test_a_sample_without_words_gives_a_plan():
    plan = plan_of([TextPair("1", "१"), TextPair("", "")])
    assert plan.languages == ()
    assert outcomes(plan, TextPair("1", "१"), TAMIL) == ["hin", "tam"]


def test_a_corpus_that_is_not_in_its_declared_language_is_refused():
    with pytest.raises(JodiError, match=r"are Hindi, but they look like Marathi.*--language mr"):
        plan_of([MARATHI._replace(language="hin")] * 30)


def test_a_stray_row_that_the_model_cannot_judge_stops_nothing():
    sinhala = TextPair(ENGLISH, "ළමයි වත්තේ සෙල්ලම් කරනවා.")
    plan = plan_of([HINDI, TAMIL] * 100)
    screen = Screen(plan, ("src", "tgt"), True, False, (), frozenset(plan.languages), "error", 0.5, list)
    assert screen([sinhala]).rows[0][:3] == (0, False, "language: Sinhala")
    with pytest.raises(JodiError, match="cannot judge Sinhala"):
        screen([sinhala._replace(language="sin")])


def test_a_lone_short_row_of_hindi_is_not_taken_for_a_rare_language():
    alone = [LanguagePlan.from_sample([TextPair(*pair)]).languages for pair in sample_pairs()]
    assert {language.code for languages in alone for language in languages} == {"hin"}
