import csv
import json
from collections import Counter

import pytest
from datasets import ClassLabel, Dataset, Features, List, Value
from hypothesis import given
from hypothesis import strategies as st

from jodi import JodiError
from jodi.corpus.columns.sides import name_of_language_in
from jodi.corpus.options import ReadOptions
from jodi.corpus.reader import read_rows
from jodi.corpus.splits import split_corpus
from jodi.corpus.store import Store
from jodi.tasks.classification.schema import LABELLED
from jodi.tasks.tagging.schema import TAGGED
from jodi.tasks.translation.schema import DIRECTED
from support import write_pairs

SENTENCES = [('#chai is " , garam', "other en other other hi"), ("# 1 hai", "other other hi")]
CONLL = '#chai\tother\nis\ten\n"\tother\n,\tother\ngaram\thi\n\n#\tother\n1\tother\nhai\thi\n'
CONLLU = (
    "# newdoc id = a\n# text = don't go\n1-2\tdon't\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "1\tdo\tdo\tAUX\tVB\t_\t3\taux\t_\t_\n2\tn't\tnot\tPART\tRB\t_\t3\tadvmod\t_\t_\n"
    "2.1\tyou\t_\tPRON\t_\t_\t_\t_\t_\t_\n3\t#\t#\tSYM\tNN\t_\t0\troot\t_\t_\n"
    "4\t10 000\t_\tNUM\tCD\t_\t3\tdep\t_\t_\n\n"
)
OPINIONS = [("kya baat, yaar", "positive"), ('"bekaar" hai', "negative"), ("NA", "neutral")]


@pytest.fixture
def read(tmp_path):
    def read(schema, text, name="data.txt", dropped=None, **options):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        items = read_rows([tmp_path / name], schema, ReadOptions(**options), dropped)
        return [item[: 3 if item.text_pair else 2] for item in items]

    return read


@pytest.mark.parametrize(
    "text",
    [
        CONLL,
        "\ufeff" + CONLL.replace("\n", "\r\n"),
        CONLL.replace("\t", " "),
        CONLL.replace("\t", "   "),
        CONLL.replace("\n", "\t\n"),
        "\n\n" + CONLL.replace("\n\n", "\n \n\t\n\n") + "\n\n",
        "# sent_enum = 1\n" + CONLL.replace("\n\n", "\n\n# the second post\n"),
        "-DOCSTART- -X- O\n\n" + CONLL.replace("\t", " NN "),
        "My tagged posts\n\nWord\tTag\n" + CONLL,
        CONLL.replace('"', '""""').replace(",", '","'),
        CONLL.replace('"', '""""').replace(",", '","').replace("\t", ",").replace("\n\n", "\n,\n"),
        CONLL.replace('"', '""""').replace("\t", ";"),
        "".join(f"{words}\t{tags}\n" for words, tags in [("tokens", "tags"), *SENTENCES]),
        "".join(json.dumps({"tokens": w.split(), "ner_tags": t.split()}) + "\n" for w, t in SENTENCES),
    ],
)
def test_tagged_sentences_as_people_save_them(read, text):
    assert read(TAGGED, text) == SENTENCES


def test_conllu_gives_its_words_and_not_its_ranges_or_empty_nodes(read):
    assert read(TAGGED, CONLLU) == [("do n't # 10\u00a0000", "AUX PART SYM NUM")]
    assert read(TAGGED, CONLLU, label_column="XPOS")[0][1] == "VB RB NN CD"


def test_a_column_of_word_numbers_is_not_the_words(read):
    assert read(TAGGED, "1\tchai\thi\n2\ttime\ten\n\n1\t7\tother\n") == [
        ("chai time", "hi en"),
        ("7", "other"),
    ]


@pytest.mark.parametrize("line", [b"chai\n", b"#chai\n", b"ch\xe9\thi\n", b"a\tb\tc\n"])
def test_a_broken_word_stops_the_reader_or_costs_its_sentence(read, line):
    text, dropped = b"ek\thi\n" + line + b"\n" + CONLL.encode(), Counter()
    with pytest.raises(JodiError, match=r"line 2: .*--skip-broken-rows"):
        read(TAGGED, text)
    assert read(TAGGED, text, dropped=dropped, skip_broken_rows=True) == SENTENCES
    assert dropped == {"broken row": 1}


@pytest.mark.parametrize(
    "text",
    [
        "Sentence #,Word,POS,Tag\nSentence: 1,kal,N,O\n,Delhi,N,B-LOC\nSentence: 2,chalo,V,O\n,yaar,N,O\n",
        "s0\tkal\tO\ns0\tDelhi\tB-LOC\ns1\tchalo\tO\ns1\tyaar\tO\n",
        "1\tkal\tO\t-\tasha\n2\tDelhi\tB-LOC\t-\tasha\n\n1\tchalo\tO\t-\tasha\n2\tyaar\tO\t-\tasha\n",
        "# id 0d88\tdomain=train\nkal _ _ O\nDelhi _ _ B-LOC\n\nchalo _ _ O\nyaar _ _ O\n",
        "meta\t3\tpositive\nkal\tO\nDelhi\tB-LOC\n\nmeta\t4\nchalo\tO\nyaar\tO\n",
        "Word\tPOS\tEntity\nkal\tN\tO\nDelhi\tN\tB-LOC\n\nchalo\tV\tO\nyaar\tN\tO\n",
        "id,text,labels\n1,kal Delhi,O B-LOC\n2,chalo yaar,O O\n",
        """tokens,tags\n"['kal', 'Delhi']","['O', 'B-LOC']"\n['chalo' 'yaar'],['O' 'O']\n""",
        "".join(
            json.dumps({"sentence_id": number, "words": word, "labels": tag}) + "\n"
            for number, word, tag in [
                (0, "kal", "O"),
                (0, "Delhi", "B-LOC"),
                (1, "chalo", "O"),
                (1, "yaar", "O"),
            ]
        ),
    ],
)
def test_the_layouts_of_public_entity_data(read, text):
    assert read(TAGGED, text) == [("kal Delhi", "O B-LOC"), ("chalo yaar", "O O")]


def test_a_word_is_not_a_header(read):
    assert read(TAGGED, "kal\thi\n\nword\tlang\n") == [("kal", "hi"), ("word", "lang")]


def test_other_data_is_not_taken_for_tagging(read):
    with pytest.raises(JodiError, match="not tagging data"):
        read(TAGGED, "text\tlabel\nkya baat hai\tpositive\nbekaar hai\tnegative\n")


_words = st.text(st.sampled_from("ab#-_.,;|\"'=1कि😀"), min_size=1, max_size=5)
_tags = st.sampled_from(["O", "B-PER", "lang1", "."])


@given(
    st.lists(st.lists(st.tuples(_words, _tags), min_size=1, max_size=6), max_size=5),
    st.sampled_from(["\n", "\r\n"]),
)
def test_any_words_come_back_from_conll(tmp_path_factory, sentences, ending):
    sentences = [[('"', "O"), ("plain", "O")], *sentences]
    path = tmp_path_factory.mktemp("conll") / "data.conll"
    path.write_text(
        "\n".join("".join(f"{word}\t{tag}\n" for word, tag in rows) for rows in sentences),
        "utf-8",
        newline=ending,
    )
    found = [
        list(zip(item.text.split(" "), item.answer.split(" "), strict=True))
        for item in read_rows([path], TAGGED)
    ]
    assert found == sentences


def test_class_numbers_in_parquet_get_their_names(tmp_path):
    names = ClassLabel(names=["en", "hi"])
    features = Features(
        {"tokens": List(Value("string")), "tags": List(names), "text": Value("string"), "label": names}
    )
    rows = {
        "tokens": [["chai", "time"], []],
        "tags": [[1, 0], []],
        "text": ["chai", "unlabelled"],
        "label": [1, -1],
    }
    Dataset.from_dict(rows, features).to_parquet(path := tmp_path / "data.parquet")
    assert [item[:2] for item in read_rows([path], TAGGED)] == [("chai time", "hi en")]
    assert [item[:2] for item in read_rows([path], LABELLED)] == [("chai", "hi")]


def _lines(layout, header=""):
    return header + "".join(
        layout.format(text=text, label=label, id=id) + "\n" for id, (text, label) in enumerate(OPINIONS)
    )


@pytest.mark.parametrize(
    "text",
    [
        _lines("{text}\t{label}", "text\tlabel\n"),
        _lines("{text}\t{label}\r", "\ufeffComments, March\r\n\r\nComment\tSENTIMENT\r\n"),
        _lines("{label}\t{id}\t{text}\n", "Label\tid\tText\n"),
        _lines("{id}\t{text}\t{label}", "id\tbody\tclass\n"),
        _lines("{text}\t{label}", "tweet\tmood\n"),
        _lines("{text}\t{label}"),
        _lines("{id}\t{text}\t{label}"),
    ],
)
def test_labelled_texts_as_people_save_them(read, text):
    assert read(LABELLED, text) == OPINIONS


@given(
    st.lists(st.tuples(st.text('ab ,;"\n\tकि', min_size=1).map(lambda text: f"x{text}x"), _tags), min_size=1),
    st.sampled_from(",;"),
)
def test_any_labelled_text_comes_back_from_csv(tmp_path_factory, rows, delimiter):
    path = tmp_path_factory.mktemp("csv") / "data.csv"
    with path.open("w", encoding="utf-8-sig", newline="") as stream:
        csv.writer(stream, delimiter=delimiter).writerows([("Text", "Label"), *rows])
    assert [item[:2] for item in read_rows([path], LABELLED)] == rows


@pytest.mark.parametrize(
    "header",
    ["premise\thypothesis\tlabel\n", "sentence1\tsentence2\tgold_label\n", "text\ttext_pair\tlabel\n", ""],
)
def test_two_texts_and_a_label(read, header):
    text = header + "woh aaya\the came\t1.0\nwoh gaya\tshe sang\t0\nchai lo\thave tea\t1\n"
    assert read(LABELLED, text)[:2] == [("woh aaya", "1", "he came"), ("woh gaya", "0", "she sang")]


@pytest.mark.parametrize(
    "text",
    [
        "text,source,target,label\nkya baat,twitter,women,yes\nbas karo,blog,men,no\nab nahi,blog,men,NaN\n",
        "user,tweet_text,label\nasha,kya baat,yes\nravi,bas karo,no\n",
        "date,headline,label\n2026-01-01 10:00,kya baat,yes\n2026-01-02 11:00,bas karo,no\n",
        "tweet_body\tmood\nkya baat\tyes\nbas karo\tno\n",
        "meta\t1\tyes\nkya\tHin\nbaat\tHin\n\nmeta\t2\tno\nbas\tHin\nkaro\tHin\n",
        "# sent_enum = 0\tyes\nkya\tlang2\nbaat\tlang2\n\n# sent_enum = 1\tno\nbas\tlang2\nkaro\tlang2\n",
    ],
)
def test_the_text_among_other_columns(read, text):
    assert read(LABELLED, text) == [("kya baat", "yes"), ("bas karo", "no")]


@pytest.mark.parametrize("labels", [["news", "spam", "review"] * 10, ["a"] * 250 + ["b"] * 250])
def test_a_file_without_a_header_loses_no_row(read, labels):
    rows = [(f"text number {number}", label) for number, label in enumerate(labels)]
    assert read(LABELLED, "".join(f"{text}\t{label}\n" for text, label in rows)) == rows


def test_no_premise_is_on_both_sides_of_the_split(tmp_path):
    rows = [(f"premise {n} here", f"guess {n} " + "so " * k, "abc"[k]) for n in range(100) for k in range(3)]
    data = write_pairs(tmp_path / "nli.tsv", rows, ("premise", "hypothesis", "label"))
    store = Store([data], ReadOptions(), LABELLED)
    premises = [{store[row].text for row in part} for part in split_corpus(store.keys, seed=0).rows.values()]
    assert sum(map(len, premises)) == 100


def test_what_could_be_misread_is_refused(read):
    rows = [f"text number {number}\t{'ab'[number % 2]}" for number in range(30)]
    with pytest.raises(JodiError, match="may be a header"):
        read(LABELLED, "\n".join(["The body\tmood", *rows]))
    two_labels = "\n".join(f"{row}\t{number % 3}" for number, row in enumerate(rows))
    with pytest.raises(JodiError, match="--label-column"):
        read(LABELLED, two_labels)
    assert read(LABELLED, two_labels, src_column="1", label_column="3")[1] == ("text number 1", "1")


MIXED, PLAIN, NATIVE = "mujhe chai pasand hai", "I like the tea", "मुझे चाय पसंद है"


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        (f"hinglish\tenglish\n{MIXED}\t{PLAIN}", {}, (MIXED, PLAIN)),
        (f"English\tHinglish\n{PLAIN}\t{MIXED}", {}, (MIXED, PLAIN)),
        (f"Sentence,English_Translation\n{MIXED},{PLAIN}", {}, (MIXED, PLAIN)),
        (f"{MIXED}\t{PLAIN}", {}, (MIXED, PLAIN)),
        (f"{PLAIN}\t{MIXED}", {"source_language": "hinglish"}, (MIXED, PLAIN)),
        (f"hinglish\tenglish\n{MIXED}\t{PLAIN}", {"target_language": "Hinglish"}, (PLAIN, MIXED)),
        (f"tgt\tscore\tsrc\n{NATIVE}\t0.9\t{PLAIN}", {}, (PLAIN, NATIVE)),
        (f"src\ttgt\n{NATIVE}\t{PLAIN}", {}, (NATIVE, PLAIN)),
        (f"src\ttgt\n{PLAIN}\t{NATIVE}", {"target_language": "en"}, (NATIVE, PLAIN)),
        (f"src\ttgt\n{PLAIN}\t{NATIVE}", {"src_column": "tgt"}, (NATIVE, PLAIN)),
        (
            f"en\thi\tmr\n{PLAIN}\t{NATIVE}\tx",
            {"source_language": "Hindi", "target_language": "en"},
            (NATIVE, PLAIN),
        ),
        (f"en\tfr\n{PLAIN}\tJ'aime le thé", {}, (PLAIN, "J'aime le thé")),
        (f"english\tfrench\n{PLAIN}\tJ'aime le thé", {}, (PLAIN, "J'aime le thé")),
        (f"src\ttgt\tkeep\n{PLAIN}\t{NATIVE}\t1\nother\twrong\t0", {}, (PLAIN, NATIVE)),
        (f"en_query\tcs_query\n{PLAIN}\t{MIXED}", {}, (MIXED, PLAIN)),
        ("de\tfr\nIch mag Tee\tJ'aime le thé", {}, ("Ich mag Tee", "J'aime le thé")),
        (json.dumps({"translation": {"en": PLAIN, "hi": NATIVE}}), {}, (PLAIN, NATIVE)),
    ],
)
def test_the_direction_of_translation(read, text, options, expected):
    assert read(DIRECTED, text, **options) == [expected]


@pytest.mark.parametrize(
    "options", [{"target_language": "Tamil"}, {"source_language": "Hinglish", "target_language": "en"}]
)
def test_a_language_that_the_file_lacks_is_refused(read, options):
    with pytest.raises(JodiError, match="--source-language"):
        read(DIRECTED, f"english\thindi\n{PLAIN}\t{NATIVE}", **options)


def test_a_side_s_language_is_named_only_when_it_is_known():
    formal = "unhone apni youth ka kuch samay gaon mein bitaya aur uske baad ve ghar laut gaye the"
    found = [name_of_language_in([text]) for text in (MIXED, formal, PLAIN, NATIVE, "Ich mag keinen Tee")]
    assert found == ["Hinglish", "Hinglish", "English", "Hindi", None]
