import random

import pytest

import jodi
from jodi.corpus.pairs import read_pairs
from jodi.encoding.sentences import SentenceEncoder
from jodi.mining import embeddings
from jodi.text.sentences import split_sentences
from support import free_port, killed_at, program, run_command, sample_pairs, write_pairs

PAIRS = [
    pair
    for pair in sample_pairs()[::5]
    if all(len(list(split_sentences(side))) == 1 and len(side) > 40 for side in pair)
]


def write_text(path, sentences, between="\n"):
    path.parent.mkdir(exist_ok=True)
    path.write_text(between.join(sentences), encoding="utf-8")
    return path


def rows_of(path):
    header, *lines = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines())
    return [dict(zip(header, line, strict=True)) for line in lines]


@pytest.fixture
def shuffled(tmp_path):
    """Twenty true pairs among twenty sentences with no partner, and one repeated sentence."""
    english, hindi = [pair[0] for pair in PAIRS[:30]], [pair[1] for pair in PAIRS[10:40]]
    random.Random(0).shuffle(hindi)
    return write_text(tmp_path / "en.txt", ["", *english, english[12]]), write_text(
        tmp_path / "hi.txt", hindi
    )


@pytest.mark.real_model
def test_lines_in_no_order_give_the_true_pairs_and_where_they_stand(shuffled, tmp_path):
    test_set = write_text(tmp_path / "test.txt", [f"Well. {PAIRS[11][0].upper()}"])
    result = jodi.mine(*shuffled, lines=True, output=tmp_path / "out.tsv", exclude=test_set)
    found = [pair[:2] for pair in read_pairs([tmp_path / "out.tsv"])]
    assert set(found) <= set(PAIRS[10:30]) - {PAIRS[11]} and len(found) == len(set(found)) >= 17
    assert (result.pairs, result.excluded) == (len(found), 1)
    for side, path in zip(("src", "tgt"), shuffled, strict=True):
        lines = path.read_text(encoding="utf-8").splitlines()
        assert all(
            lines[int(row[f"{side}_position"]) - 1] == row[side] for row in rows_of(tmp_path / "out.tsv")
        )


@pytest.mark.real_model
def test_documents_pair_by_name_or_content_and_joined_sentences_are_found(tmp_path, caplog):
    named, renamed, alone = PAIRS[:14], PAIRS[14:26], PAIRS[26:46]
    joined = f"{named[6][1].rstrip('।')} और {named[7][1]}"
    write_text(tmp_path / "en/Speech_1.en.txt", [pair[0] for pair in named], " ")
    write_text(
        tmp_path / "hi/speech-1.txt", [*(p[1] for p in named[:6]), joined, *(p[1] for p in named[8:])], " "
    )
    for side, folder, names in ((0, "en", "ab"), (1, "hi", "ba")):
        write_text(tmp_path / folder / f"{names[0]}.txt", [pair[side] for pair in renamed], " ")
        write_text(tmp_path / folder / f"{names[1]}.txt", [pair[side] for pair in alone[side::2]], " ")
    jodi.mine(tmp_path / "hi", tmp_path / "en", output=tmp_path / "out.tsv")
    rows = rows_of(tmp_path / "out.tsv")
    documents = {(row["src_document"], row["tgt_document"]) for row in rows}
    assert documents == {("speech-1.txt", "Speech_1.en.txt"), ("b.txt", "a.txt")}
    two_to_one = f"{named[6][0]} {named[7][0]}", joined
    assert {(row["tgt"], row["src"]) for row in rows} - set(PAIRS) == {two_to_one} and len(rows) >= 23
    assert "no partner: a.txt" in caplog.text


@pytest.mark.real_model
def test_unrelated_texts_give_nothing(tmp_path):
    sides = [
        write_text(tmp_path / f"{side}.txt", [pair[side] for pair in PAIRS[side::2]], " ") for side in (0, 1)
    ]
    assert jodi.mine(*sides, output=tmp_path / "out.tsv").pairs == 0


@pytest.fixture
def plainly(shuffled, tiny_model, tmp_path):
    def mine(name, **settings):
        settings = {"lines": True, "plain": True, "encoder": str(tiny_model), "threshold": 0} | settings
        jodi.mine(*shuffled, output=tmp_path / name, **settings)
        return (tmp_path / name).read_bytes()

    return mine


@pytest.mark.parametrize("finished", [0, 3, 6])
def test_a_killed_job_encodes_only_what_was_left(plainly, tmp_path, monkeypatch, finished):
    monkeypatch.setattr(embeddings, "SHARD_ROWS", 8)
    whole, embed, calls = plainly("whole.tsv"), SentenceEncoder.embed, []

    def mortal(encoder, texts):
        calls.append(texts)
        if len(calls) == finished + 1:
            raise KeyboardInterrupt
        return embed(encoder, texts)

    monkeypatch.setattr(SentenceEncoder, "embed", mortal)
    with pytest.raises(KeyboardInterrupt):
        plainly("out.tsv")
    assert not (tmp_path / "out.tsv").exists()
    assert plainly("out.tsv") == whole and len(calls) == 8 + 1
    assert not list(tmp_path.glob(".*"))


def test_a_resumed_job_does_not_mix_vectors_of_two_precisions(plainly, monkeypatch):
    monkeypatch.setattr(embeddings, "SHARD_ROWS", 8)
    monkeypatch.setenv("JODI_PRECISION", "bf16")
    with killed_at(SentenceEncoder, "embed", 5):
        plainly("out.tsv")
    monkeypatch.setenv("JODI_PRECISION", "fp32")
    assert plainly("out.tsv") == plainly("whole.tsv")


def test_two_processes_write_what_one_does(plainly, shuffled, tiny_model, tmp_path, monkeypatch):
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo")
    launch = [
        "--multi_gpu",
        "--num_processes",
        2,
        "--main_process_ip",
        "127.0.0.1",
        "--main_process_port",
        free_port(),
    ]
    flags = ["--lines", "--plain", "--threshold", 0, "--encoder", tiny_model, "-o", tmp_path / "two.tsv"]
    run_command(program("accelerate"), "launch", *launch, "-m", "jodi", "mine", *shuffled, *flags)
    assert (tmp_path / "two.tsv").read_bytes() == plainly("one.tsv")


def test_a_file_saved_on_windows_gives_the_same_pairs(plainly, shuffled):
    clean = plainly("clean.tsv")
    for path in shuffled:
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b" \r\n"))
    assert plainly("windows.tsv") == clean


def test_lists_of_sentences_give_the_rows_that_files_do(plainly, shuffled, tiny_model, tmp_path, capsys):
    def mined(*sides, **settings):
        return jodi.mine(*sides, plain=True, threshold=0, encoder=str(tiny_model), **settings)

    english, hindi = (path.read_text(encoding="utf-8").split("\n") for path in shuffled)
    plainly("files.tsv")
    result = mined([None, *english[1:]], iter(hindi))
    expected = [(row["src"], row["tgt"], int(row["src_position"])) for row in rows_of(tmp_path / "files.tsv")]
    assert [(row["src"], row["tgt"], row["src_position"]) for row in result.data] == expected != []
    assert (result.pairs, capsys.readouterr().out) == (len(expected), "")
    assert mined(english, shuffled[1], output=tmp_path / "out.tsv").data is None
    assert len(rows_of(tmp_path / "out.tsv")) == len(expected)
    for wrong, message in (
        ([], "holds no sentence"),
        (PAIRS, "Item 1 of `src`"),
        ({"en": english}, "a table"),
    ):
        with pytest.raises(jodi.JodiError, match=message):
            mined(wrong, hindi)


def test_a_test_sentence_is_excluded_whatever_markup_it_has(plainly, tmp_path):
    plainly("all.tsv")
    first = rows_of(tmp_path / "all.tsv")[0]["src"]
    test_set = write_text(tmp_path / "test.txt", [f"<b>{first.replace(' ', '&nbsp;')}</b>"])
    assert first.encode() not in plainly("rest.tsv", exclude=test_set)


def test_bad_input_is_named(plainly, shuffled):
    with pytest.raises(jodi.JodiError, match="also an input"):
        plainly("en.txt")
    shuffled[1].write_bytes(b"fine\ncaf\xe9\n")
    with pytest.raises(jodi.JodiError, match=r"hi\.txt, line 2: undecodable"):
        plainly("out.tsv")


def test_pivoting_gives_one_pair_for_each_shared_english_sentence(tmp_path):
    hindi = [
        ('He said "go".', "उसने कहा जाओ।"),
        ("I am here.", "मैं यहाँ हूँ।"),
        ("I am here.", "मैं इधर हूँ।"),
        ("No.", "नहीं।"),
    ]
    marathi = [("मी इथे आहे.", "I am here."), ("तो जा म्हणाला.", "He said “go”."), ("नाही?", "No?")]
    corpora = write_pairs(tmp_path / "hi.tsv", hindi), write_pairs(tmp_path / "mr.tsv", marathi, ("mr", "en"))
    assert jodi.pivot(*corpora, output=tmp_path / "out.tsv") == 2
    assert [tuple(row.values()) for row in rows_of(tmp_path / "out.tsv")] == [
        ("उसने कहा जाओ।", "तो जा म्हणाला.", 'He said "go".'),
        ("मैं यहाँ हूँ।", "मी इथे आहे.", "I am here."),
    ]
