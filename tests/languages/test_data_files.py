"""Every language's data file is checked here, so that a new one needs no test of its own."""

import pickle
from collections import Counter

import pytest
import regex

from jodi.languages import LANGUAGES, language_named
from jodi.text.negation import affirm, find_negations, negate
from jodi.text.quantities.number_words import number_word
from jodi.text.scripts import SCRIPTS, script_counts
from jodi.text.words import fold, split_words

each_language = pytest.mark.parametrize("language", LANGUAGES, ids=lambda language: language.code)


def number_forms(language):
    numbers = language.numbers
    tables = (numbers.counts, numbers.loose, numbers.scales, numbers.shifts)
    return [form for table in tables for forms in table.values() for form in forms]


def term_forms(language):
    return [form for members in language.terms.values() for forms in members.values() for form in forms]


def test_the_scheduled_languages_are_all_there():
    scheduled = "as bn brx doi gu hi kn ks kok mai ml mni mr ne or pa sa sat sd ta te ur"
    assert len({language_named(code) for code in scheduled.split()} - {None}) == 22


@each_language
def test_each_name_leads_to_its_language_alone(language):
    for name in (
        language.code,
        language.short_code,
        language.name,
        language.flores_code,
        *language.other_names,
    ):
        assert language_named(name) is language
    assert pickle.loads(pickle.dumps(language)) is language


@each_language
def test_each_entry_is_one_word_in_a_script_of_the_language(language):
    assert set(language.scripts) <= set(SCRIPTS)
    lists = [*vars(language.grammar).values(), *vars(language.abbreviations).values()]
    listed = [word for words in lists for word in words]
    for form in [*listed, *number_forms(language), *term_forms(language)]:
        word = form.removeprefix("?").removesuffix("*")
        assert [found.text for found in split_words(word)] == [word]
        assert script_counts(word).keys() <= set(language.scripts), word
        assert len(fold(word)) > 1 or not form.endswith("*"), form


@each_language
def test_terms_have_the_keys_of_english_and_no_word_twice(language):
    english = LANGUAGES[0].terms
    for name, members in language.terms.items():
        assert members.keys() <= english[name].keys()
        words = Counter(word for forms in members.values() for word in set(map(fold, forms)))
        assert max(words.values()) == 1, words.most_common(1)


@each_language
def test_counts_are_read_back_and_complete_ones_have_no_gap(language):
    numbers = language.numbers
    for value, forms in numbers.counts.items():
        assert {number_word(fold(form), language.code).value for form in forms} == {value}, forms
    if numbers.complete:
        needed = [*range(20), *range(20, 100, 10 if language.code == "eng" else 1)]
        assert [value for value in needed if value not in numbers.counts] == []


@each_language
def test_negative_forms_negate_and_plain_ones_do_not(language):
    def is_negated(form):
        text = f"x {form.replace('-', 'xx')} y"
        return bool(find_negations(text, split_words(text), language.code).outright)

    table = language.negation
    for pattern in (*table.outright, *table.implied, *table.idioms, *table.verbs):
        regex.compile(pattern)
    for plain, negative in table.pairs:
        assert plain.startswith("-") == negative.startswith("-")
        assert not is_negated(plain), plain
        assert negative.startswith("-") or is_negated(negative), negative
    assert all(is_negated(word) for word in (table.before_verb, table.after_verb) if word)


@pytest.mark.parametrize(
    ("code", "plain", "negative"),
    [
        ("hin", "वह चाय पीता है।", "वह चाय नहीं पीता है।"),
        ("hin", "यह पानी साफ़ है।", "यह पानी साफ़ नहीं है।"),
        ("urd", "وہ چائے پیتا ہے۔", "وہ چائے نہیں پیتا ہے۔"),
        ("mar", "हे पाणी स्वच्छ आहे.", "हे पाणी स्वच्छ नाही."),
        ("nep", "ऊ काम गर्छ।", "ऊ काम गर्दैन।"),
        ("ben", "সে কাল আসবে।", "সে কাল আসবে না।"),
        ("asm", "মোৰ কিতাপ আছে।", "মোৰ কিতাপ নাই।"),
        ("tam", "அந்தப் பாலம் கட்டப்பட்டது.", "அந்தப் பாலம் கட்டப்படவில்லை."),
        ("tel", "ఇంట్లో పాలు ఉన్నాయి.", "ఇంట్లో పాలు లేవు."),
        ("kan", "ಈ ಬಸ್ಸು ಬರುತ್ತದೆ.", "ಈ ಬಸ್ಸು ಬರುವುದಿಲ್ಲ."),
        ("mal", "അവൻ ഇവിടെ വരുന്നു.", "അവൻ ഇവിടെ വരുന്നില്ല."),
    ],
)
def test_a_negation_is_added_and_removed(code, plain, negative):
    assert negate(plain, split_words(plain), code) == negative
    assert affirm(negative, split_words(negative), code) == plain
    assert affirm(plain, split_words(plain), code) is None


def test_a_missing_table_finds_and_changes_nothing():
    text = "මම ගෙදර යන්නේ නැහැ"
    words = split_words(text)
    assert find_negations(text, words, "sin") == ([], [])
    assert negate(text, words, "sin") is None
    assert number_word(words[0].folded, "sin") is None


@pytest.mark.parametrize(
    ("code", "word", "meaning"),
    [
        ("hin", "पांचवीं", (5, "loose")),
        ("mar", "पंचेचाळीस", (45, "count")),
        ("mar", "कोटींचा", (1e7, "scale")),
        ("ben", "তিনটি", (3, "loose")),
        ("tam", "மில்லியனுக்கும்", (1e6, "scale")),
        ("tam", "நூற்றாண்டில்", (100, "loose")),
        ("urd", "million", (1e6, "scale")),
    ],
)
def test_number_words_are_read_with_their_endings(code, word, meaning):
    assert number_word(fold(word), code) == meaning
