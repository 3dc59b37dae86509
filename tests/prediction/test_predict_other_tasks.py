import io
import json

import pytest

import jodi
from jodi.cli.main import main
from jodi.runs.run import load_model
from task_support import ENGLISH, HINDI


@pytest.fixture
def predicted(task_runs, tmp_path):
    def predicted(task, text, name="in.txt", output="out.txt", **options):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        jodi.predict(task_runs[task], tmp_path / name, output=tmp_path / output, **options)
        return (tmp_path / output).read_bytes().decode("utf-8", "surrogateescape")

    return predicted


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("in.txt", "movie accha hai\n\nkal  match", "movie accha hai\ten hi hi\n\t\nkal  match\thi en"),
        ("in.txt", "movie accha\nkal match\n", "movie accha\ten hi\nkal match\thi en\n"),
        ("in.txt", "movie\nhai\n\nkal\n", "movie\ten\nhai\thi\n\nkal\thi\n"),
        (
            "in.conll",
            "\ufeff# id = 1\r\nmovie\tX\r\nhai\tX\r\n\r\n",
            "\ufeff# id = 1\r\nmovie\tX\ten\r\nhai\tX\thi\r\n\r\n",
        ),
        ("in.tsv", "word\ttag\nmovie\tX\nhai\tX\n", "word\ttag\ttags\nmovie\tX\ten\nhai\tX\thi\n"),
        ("in.tsv", "id\ttext\n7\tmovie hai\n", "id\ttext\ttags\n7\tmovie hai\ten hi\n"),
        ("in.jsonl", '{"tokens": ["movie", "hai"]}\n', '{"tokens": ["movie", "hai"], "tags": "en hi"}\n'),
        ("in.txt", "kal hai\nmovie hai\nphir hai\n", "kal hai\thi hi\nmovie hai\ten hi\nphir hai\thi hi\n"),
        ("in.tsv", "id\ttokens\n7\tmovie hai\n", "id\ttokens\ttags\n7\tmovie hai\ten hi\n"),
        ("in.csv", "sent_id,word\n1,movie\n2,hai\n", "sent_id,word,tags\n1,movie,en\n2,hai,hi\n"),
        ("in.txt", "", ""),
    ],
)
def test_tags_are_added_to_the_input_as_it_is(predicted, name, text, expected):
    assert predicted("tagging", text, name) == expected


def test_conllu_keeps_its_comments_and_ranges(predicted):
    rest = "\t_" * 8
    lines = ["# text = x", f"1-2\tmoviehai{rest}", f"1\tmovie{rest}", f"2\thai{rest}", ""]
    found = predicted("tagging", "\n".join(lines) + "\n", "in.conllu").splitlines()
    assert [line.removeprefix(given) for line, given in zip(found, lines, strict=True)] == [
        "",
        "\t_",
        "\ten",
        "\thi",
        "",
    ]


def test_a_long_sentence_loses_no_word(predicted):
    words = [*HINDI, *ENGLISH, "\u200d", "x" * 900] * 60
    tags = predicted("tagging", " ".join(words)).split("\t")[1].split(" ")
    right = [tag == ("hi" if word in HINDI else "en") for word, tag in zip(words, tags, strict=True)]
    assert sum(right) > 0.8 * len(words) and set(tags) == {"hi", "en"}


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("in.txt", "good hai, yaar\nbad hai, yaar\n", "good hai, yaar\tpositive\nbad hai, yaar\tnegative\n"),
        ("in.txt", "Text\r\ngood hai\r\n", "Text\tlabel\r\ngood hai\tpositive\r\n"),
        ("in.csv", 'text\n"good hai, yaar"\n', 'text,label\n"good hai, yaar",positive\n'),
        ("in.csv", "Label;Comment\nx;bad hai\n", "Label;Comment;prediction\nx;bad hai;negative\n"),
        ("in.csv", 'text\n"good hai\nyaar"\n', 'text,label\n"good hai\nyaar",positive\n'),
        ("in.csv", "id,tweet_body\n1,bad hai\n", "id,tweet_body,label\n1,bad hai,negative\n"),
        ("in.tsv", "1\tbad hai yaar\tx\n", "1\tbad hai yaar\tx\tnegative\n"),
        ("in.txt", b"ch\xe9\ngood hai\n", "ch\udce9\t\ngood hai\tpositive\n"),
    ],
)
def test_labels_are_added_to_the_input_as_it_is(predicted, name, text, expected):
    assert predicted("classification", text, name, f"out{name[2:]}") == expected


@pytest.mark.parametrize("name", ["in.txt", "in.csv"])
@pytest.mark.parametrize(
    "lines",
    [["good hai", "bad, share, comment", "bad hai", "good yaar"], ["good hai", "bad, share, comment"]],
)
def test_commas_in_sentences_make_no_columns(predicted, name, lines):
    found = predicted("classification", "\n".join(lines), name, "out.jsonl").splitlines()
    assert [(row["column_1"], bool(row["label"])) for row in map(json.loads, found)] == [
        (line, True) for line in lines
    ]


def test_a_classifier_of_one_text_does_not_guess_between_two(predicted):
    with pytest.raises(jodi.JodiError, match="Give --src-column"):
        predicted("classification", "src\ttgt\ngood hai\tbad hai\n")
    assert predicted("classification", "src\ttgt\ngood hai\tbad hai\n", src_column="tgt").endswith(
        "negative\n"
    )


def test_the_source_column_is_translated_wherever_it_stands(predicted, task_runs):
    (expected,) = load_model(task_runs["translation"]).predictor.translate(["@user movie accha hai"])
    found = predicted(
        "translation", "english\thinglish\nthe film\t@user movie accha hai\n", output="out.jsonl"
    )
    assert json.loads(found) == {
        "english": "the film",
        "hinglish": "@user movie accha hai",
        "translation": expected,
    }


def test_a_long_text_is_translated_piece_by_piece(task_runs, monkeypatch):
    translator = load_model(task_runs["translation"]).predictor
    echo = translator.tokenizer.batch_decode
    monkeypatch.setattr(
        translator, "_generated", lambda batch, _: echo(list(map(list, batch)), skip_special_tokens=True)
    )
    text = " ".join(f"Movie {number} accha hai." for number in range(100)) + " " + "kal phir " * 200 + "bas"
    assert translator.translate([text, "", "kal"]) == [text, "", "kal"]


def test_standard_input_goes_to_standard_output(task_runs, monkeypatch, capfd):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"good hai yaar\n")))
    assert main(["predict", str(task_runs["classification"])]) == 0
    assert capfd.readouterr().out == "good hai yaar\tpositive\n"


def test_the_input_is_never_overwritten(predicted):
    with pytest.raises(jodi.JodiError, match="also an input"):
        predicted("tagging", "movie hai\n", output="in.txt")
