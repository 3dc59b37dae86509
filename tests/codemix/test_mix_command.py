import io
import json
from types import SimpleNamespace

import numpy as np
import pytest

import jodi
from jodi.cli.main import main
from jodi.languages import HINDI
from jodi.scoring.analysis import TextAnalysis
from support import sample_pairs, write_pairs

NOUNS = {"water": "पानी", "house": "घर", "book": "किताब"}
WATER = ("This is water.", "यह पानी है।")
BOOK = ("The book is in the house.", "किताब घर में है।")
OUTPUT = (
    "hinglish\tenglish\nyeh water hai.\tThis is water.\nbook house mein hai.\tThe book is in the house.\n"
)


class ListTagger:
    labels = ("NOUN", "ADJ", "X")

    def tag(self, sentences):
        nouns = {*NOUNS, *NOUNS.values()}
        return [["NOUN" if word in nouns else "X" for word in words] for words in sentences]


class ListAligner:
    def align(self, pairs, total):
        for pair in (TextAnalysis(texts, HINDI) for texts in pairs):
            links = [[NOUNS.get(e.text) == h.text for h in pair.indic.words] for e in pair.english.words]
            yield pair, np.array(links, np.float32)


@pytest.fixture
def run(tmp_path, monkeypatch):
    """A stand-in for `runs/pos`, in the working folder."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "runs/pos").mkdir(parents=True)
    run = SimpleNamespace(
        task=SimpleNamespace(name="tagging", head=SimpleNamespace(labels=ListTagger.labels)),
        predictor=ListTagger(),
    )
    monkeypatch.setattr("jodi.codemix.tagger.load_model", lambda name: run)
    return run


@pytest.fixture
def listed_links(run, monkeypatch):
    monkeypatch.setattr("jodi.codemix.mix.Aligner.for_corpus", lambda *_: ListAligner())


def test_every_row_is_written_in_order_or_counted(listed_links, tmp_path, capfd):
    rows = [
        (*WATER, 1),
        (*WATER, 1),
        ("This is a house.", "यह पानी है।", 0),
        ("The water is here.", "water यहाँ है।", 1),
        ("He is here.", "वह यहाँ है।", 1),
        ("It is water.", "یہ پانی ہے", 1),
        ("...", "यह घर है।", 1),
        ("A house.", "", 1),
        (*BOOK, 1),
    ]
    assert main(["mix", str(write_pairs(tmp_path / "in.tsv", rows, ("src", "tgt", "label")))]) == 0
    out, err = capfd.readouterr()
    assert out == OUTPUT
    assert "Mixed 2 of 9 rows. Mean code-mixing index: 41.7." in err
    for reason in (
        "duplicate",
        "labelled false",
        "already in the Hindi",
        "switched",
        "not Hindi",
        "English",
        "side",
    ):
        assert f"{reason}: 1" in err


def test_aligned_files_standard_input_and_columns(listed_links, tmp_path, monkeypatch, capfd):
    for name, lines in zip(("a.en", "a.hi"), zip(WATER, BOOK, strict=True), strict=True):
        (tmp_path / name).write_text("\n".join(lines), encoding="utf-8")
    wide = write_pairs(tmp_path / "wide.tsv", [("a note", *pair) for pair in (WATER, BOOK)], ("p", "q", "r"))
    piped = write_pairs(tmp_path / "piped.tsv", [WATER, BOOK]).read_bytes()
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(piped))))
    for arguments in (["a.hi", "a.en"], ["-"], [str(wide), "--src-column", "2", "--tgt-column", "3"]):
        assert main(["mix", *arguments]) == 0
        assert OUTPUT in capfd.readouterr().out


def test_a_sample_as_json(listed_links, tmp_path):
    summary = jodi.mix(write_pairs(tmp_path / "in.tsv", [WATER, BOOK]), output="out.jsonl", max_rows=1)
    assert (summary.written, summary.dropped) == (1, {"outside the --max-rows sample": 1})
    assert list(json.loads((tmp_path / "out.jsonl").read_bytes())) == ["hinglish", "english"]


def test_with_the_scorers_aligner(run, tiny_model, tmp_path):
    source = write_pairs(tmp_path / "in.tsv", [("water", "पानी"), *sample_pairs()[:20]])
    summary = jodi.mix(source, output="out.tsv", encoder=str(tiny_model))
    assert summary.written + summary.dropped.total() == 21
    assert (tmp_path / "out.tsv").read_text(encoding="utf-8").splitlines()[1] == "water\twater"


@pytest.mark.parametrize(
    ("rows", "settings", "message"),
    [
        ([("This is water.", "हे पाणी आहे आणि ते थंड आहे.")], {}, "has English and Marathi"),
        ([WATER], {"max_rows": 0}, "at least 1"),
        ([WATER], {"output": "in.tsv"}, "input"),
    ],
)
def test_refusals(listed_links, tmp_path, rows, settings, message):
    with pytest.raises(jodi.JodiError, match=message):
        jodi.mix(write_pairs(tmp_path / "in.tsv", rows), **settings)


def test_a_missing_tagger_names_the_command_that_makes_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(jodi.JodiError, match="jodi train --recipe pos"):
        jodi.mix("in.tsv")


def test_other_runs_are_refused(run):
    run.task.head.labels = ("lang1", "lang2")
    with pytest.raises(jodi.JodiError, match="no NOUN or ADJ tag"):
        jodi.mix("in.tsv")
    run.task.name, run.predictor = "pairs", object()
    with pytest.raises(jodi.JodiError, match="not a tagger"):
        jodi.mix("in.tsv")
