import io
import json

import pandas
import pytest

import jodi
from jodi.cli.main import main
from jodi.runs.run import load_model
from support import sample_pairs
from task_support import ENGLISH, HINDI

ROWS = {
    "pairs": "The tea number {0} is hot.\tचाय {0} गरम है।\n",
    "tagging": "movie {0} accha hai\n",
    "classification": "good {0} hai yaar\n",
    "translation": "movie {0} accha hai\n",
}


@pytest.fixture
def runs(task_runs, tiny_run):
    return task_runs | {"pairs": tiny_run}


@pytest.fixture
def predicted(runs, tmp_path):
    def predicted(task, text, name="in.txt", output="out.txt", **options):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        jodi.predict(runs[task], tmp_path / name, output=tmp_path / output, **options)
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


@pytest.fixture
def _decisive_pair_model(tiny_run, monkeypatch):
    """Its probabilities differ only beyond the four decimals that a score has."""

    def predict(_, pairs):
        return [0.5 if "bad" in pair[0] + pair[1] else 0.500001 for pair in pairs]

    monkeypatch.setattr(type(load_model(tiny_run).predictor), "predict", predict)


@pytest.mark.usefixtures("_decisive_pair_model")
def test_a_pair_model_s_label_is_the_last_column(predicted, caplog):
    good, bad = "The tea is hot.\tचाय गरम है।", "A bad row.\tबारिश हो रही है।"
    found = predicted("pairs", f"src\ttgt\r\n{good}\r\nbroken\r\n{bad}", "in.tsv", "out.tsv")
    assert found == f"src\ttgt\tlabel\r\n{good}\ttranslation\r\nbroken\tmismatch\r\n{bad}\tmismatch"
    assert "line 3" in caplog.text
    found = predicted("pairs", "src,tgt,label\nहाँ जी,Yes sir,0\n", "in.csv", "out.csv")
    assert found == "src,tgt,label,prediction\nहाँ जी,Yes sir,0,translation\n"


def test_a_pair_model_labels_two_files(tiny_run, tmp_path):
    pairs = [pair[:2] for pair in sample_pairs()[:5]]
    for side, name in enumerate(("a.en", "a.hi")):
        (tmp_path / name).write_text("\n".join(pair[side] for pair in pairs), encoding="utf-8")
    assert jodi.predict(tiny_run, tmp_path / "a.en", tmp_path / "a.hi", output=tmp_path / "out.tsv") == 5
    chances = load_model(tiny_run).predictor.predict(pairs)
    lines = (tmp_path / "out.tsv").read_text(encoding="utf-8").splitlines()
    assert [line.split("\t")[2] for line in lines] == [
        "translation" if p > 0.5 else "mismatch" for p in chances
    ]


@pytest.mark.parametrize("task", ROWS)
def test_a_killed_job_resumes(predicted, runs, task, tmp_path, monkeypatch):
    monkeypatch.setattr("jodi.jobs.runner.CHUNK_ROWS", 3)
    text = "".join(map(ROWS[task].format, range(8)))
    whole = predicted(task, text, output="whole.txt")
    predictor = type(load_model(runs[task]).predictor)
    predict, asked = predictor.predict, []

    def mortal(self, examples):
        asked.append(len(examples))
        if len(asked) == 3:
            raise KeyboardInterrupt
        return predict(self, examples)

    monkeypatch.setattr(predictor, "predict", mortal)
    with pytest.raises(KeyboardInterrupt):
        predicted(task, text)
    assert not (tmp_path / "out.txt").exists()
    with monkeypatch.context() as patch, pytest.raises(jodi.JodiError, match="its model changed"):
        patch.setenv(
            "JODI_PRECISION", "bf16" if load_model(runs[task]).predictor.precision == "fp32" else "fp32"
        )
        predicted(task, text)
    assert (predicted(task, text), asked) == (whole, [3, 3, 2, 2])
    assert not list(tmp_path.glob(".*"))


@pytest.mark.parametrize("text", ["", "\n \n", b"ch\xe9\n"])
def test_an_input_with_no_text_leaves_an_older_output_alone(predicted, tmp_path, text):
    (tmp_path / "out.txt").write_text("older")
    with pytest.raises(jodi.JodiError):
        predicted("classification", text)
    assert (tmp_path / "out.txt").read_text() == "older"


def test_rows_in_memory_come_back_as_they_came(task_runs):
    frame = pandas.DataFrame({"id": [1, 2, 3], "text": ["good hai", None, "bad hai"]}, index=list("xyz"))
    found = jodi.predict(task_runs["classification"], frame)
    pandas.testing.assert_frame_equal(found, frame.assign(label=["positive", "", "negative"]))
    assert jodi.predict(task_runs["tagging"], ["movie hai", "kal"]) == [("movie hai", "en hi"), ("kal", "hi")]
