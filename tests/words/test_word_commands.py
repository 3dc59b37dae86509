import gzip
import io

import lxml.etree
import numpy as np
import pytest
from word_spaces import rotated_copies, write_dictionary

import jodi
from jodi.cli.main import main
from jodi.corpus.sources import SAMPLE
from jodi.words.dictionary import read_dictionary, translations
from jodi.words.vectors import read_vectors


@pytest.fixture(scope="module")
def aligned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("aligned")
    src, tgt, pairs = rotated_copies(folder)
    backwards = write_dictionary(folder / "seeds.txt", [pair[::-1] for pair in pairs[:150]])
    held_out = write_dictionary(folder / "held-out.txt", pairs[140:150])
    jodi.align_vectors(src, tgt, folder / "space", dictionary=backwards, exclude=held_out)
    return folder / "space", pairs


def test_translate_goes_both_ways_and_reports_an_unknown_word(aligned, capfd, monkeypatch):
    monkeypatch.setattr(
        "sys.stdin", io.TextIOWrapper(io.BytesIO("\ufeffWORD201\r\n\nशब्द२०२\nzebra\n".encode()))
    )
    assert main(["words", "translate", str(aligned[0]), "--top", "1"]) == 0
    out, messages = capfd.readouterr()
    assert [line.split("\t")[:3] for line in out.splitlines()] == [
        ["word", "rank", "translation"],
        ["WORD201", "1", "शब्द201"],
        ["शब्द२०२", "1", "word202"],
        ["zebra", "0", ""],
    ]
    assert "Unknown words: zebra" in messages


def test_evaluate_counts_seeds_unknown_words_and_identical_strings_apart(aligned, tmp_path):
    folder, pairs = aligned
    entries = [*pairs[130:160], ("word161", "शब्द1"), ("word162", "शब्द1"), pairs[162], ("<zebra>", "शब्द1")]
    summary = jodi.evaluate_words(
        folder, write_dictionary(tmp_path / "test.txt", entries), output_dir=tmp_path
    )
    assert summary["words"] == {
        "listed": 33,
        "in_seed": 10,
        "unknown": 1,
        "all": 22,
        "identical": 2,
        "different": 20,
    }
    assert summary["coverage"] == 22 / 23
    assert {shares["all"]["1"] for shares in summary["precision"].values()} == {21 / 22}
    labels = lxml.etree.parse(tmp_path / "figures/words.svg").xpath("//*[local-name() = 'text']/text()")
    assert "शब्द141" in labels


@pytest.mark.parametrize(
    "text",
    [
        "cat बिल्ली\nnew नया\n",
        "English Hindi\ncat बिल्ली\nnew नया\n",
        "1\tcat\tबिल्ली\n2\tnew\tनया\n",
        "Word,Meaning\ncat,बिल्ली\nnew,नया\n",
        "cat\tबिल्ली\tnoun\nnew\tनया\tadjective\n",
        "\ufeffcat\tबिल्ली\r\n\r\nnew\tनया",
        "My list\nEnglish,Hindi\ncat,बिल्ली\nnew,नया\n",
        "cat\tबिल्ली\nnew  नया\ncat\tबिल्ली\n",
    ],
)
def test_a_dictionary_is_read_however_it_was_saved(text, tmp_path):
    (tmp_path / "words.txt").write_bytes(text.encode())
    assert read_dictionary(tmp_path / "words.txt") == [("cat", "बिल्ली"), ("new", "नया")]


@pytest.mark.parametrize("text", ["2 2\nकाम 1 2 \nकम 3 4 \n", "\ufeffकाम 1 2\r\n\r\nकम\t3\t4"])
def test_vectors_are_read_however_they_were_saved(text, tmp_path):
    (tmp_path / "words.vec.gz").write_bytes(gzip.compress(text.encode()))
    vectors = read_vectors(tmp_path / "words.vec.gz")
    assert (vectors.words, vectors.matrix.tolist()) == (["काम", "कम"], [[1, 2], [3, 4]])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("3 2\na 1 2\n", "ends after 1 of its 3"),
        ("a 1 2\nb 1\n", "line 2"),
        ("a nan 2\n", "not a number"),
        ("", "no word"),
    ],
)
def test_broken_vectors_are_named(text, cause, tmp_path):
    (tmp_path / "words.vec").write_text(text)
    with pytest.raises(jodi.JodiError, match=cause):
        read_vectors(tmp_path / "words.vec")


def test_trained_vectors_keep_vowel_signs_and_build_unknown_words(tmp_path):
    small = {"dimensions": 10, "epochs": 2, "threads": 1}
    for name, language in (("en.vec", "en"), ("hi.vec", "hi"), ("hi.bin", "hi")):
        jodi.train_vectors(SAMPLE, tmp_path / name, language=language, **small)
    text, model = read_vectors(tmp_path / "hi.vec"), read_vectors(tmp_path / "hi.bin")
    assert {"काम", "कम", "में"} <= set(text.words) and "the" not in text.words
    assert text.words == model.words and np.allclose(text.matrix, model.matrix, atol=1e-3)
    (tmp_path / "hi.bin.gz").write_bytes(gzip.compress((tmp_path / "hi.bin").read_bytes(), 1))
    assert np.array_equal(read_vectors(tmp_path / "hi.bin.gz").matrix, model.matrix)

    seeds = write_dictionary(
        tmp_path / "seeds.txt", zip(read_vectors(tmp_path / "en.vec").words, text.words[:60], strict=False)
    )
    jodi.align_vectors(tmp_path / "en.vec", tmp_path / "hi.bin", tmp_path / "space", dictionary=seeds)
    built, unknown = jodi.WordSpace.load(tmp_path / "space").translate(["पानीदार", "waterish"], top=3)
    assert (len(built), unknown) == (3, [])
    with pytest.raises(jodi.JodiError, match="--language"):
        jodi.train_vectors(SAMPLE, tmp_path / "both.vec")


def test_a_language_is_picked_out_of_plain_text_too(tmp_path):
    (tmp_path / "train.en").write_text("water flows\n" * 5)
    (tmp_path / "train.mr").write_text("पाणी वाहते\n" * 5, encoding="utf-8")
    (tmp_path / "pairs.txt").write_text("water flows\tपानी बहता\n" * 5, encoding="utf-8")
    jodi.train_vectors(tmp_path, tmp_path / "hi.vec", language="hi", dimensions=4, epochs=1)
    assert set(read_vectors(tmp_path / "hi.vec").words) == {"पानी", "बहता"}


@pytest.mark.real_model
def test_an_extracted_lexicon_ranks_the_usual_translation_first(tmp_path):
    jodi.extract_lexicon(SAMPLE, tmp_path / "lexicon.tsv", max_rows=250)
    best = {
        word: listed[0] for word, listed in translations(read_dictionary(tmp_path / "lexicon.tsv")).items()
    }
    assert (best["water"], best["today"]) == ("पानी", "आज")
    test = write_dictionary(tmp_path / "test.txt", [("water", "जल"), ("water", "पानी"), ("zebra", "ज़ेबरा")])
    summary = jodi.evaluate_words(tmp_path / "lexicon.tsv", test, output_dir=tmp_path)
    assert (summary["coverage"], summary["precision"]["lexicon"]["all"]["1"]) == (0.5, 1)
