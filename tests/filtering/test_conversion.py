"""Output in another format than the input's, and inputs of several files."""

import itertools
import json
from pathlib import Path

import pyarrow
import pytest
from lxml import etree
from pyarrow import parquet
from stand_in import ALSO_GOOD, BAD, GOOD, StandIn, text_of, written

from jodi import JodiError, filter_corpus, score_corpus
from jodi.corpus.corpus import Corpus
from jodi.corpus.options import ReadOptions
from jodi.corpus.pairs import read_pairs

SUFFIXES = [".tsv", ".csv", ".jsonl", ".parquet", ".tmx", ".tsv.gz"]
TRICKY = ('"Tea" & <milk>, 007', "=चाय, \\n और दूध")


def sides(name: str) -> list[tuple[str, str]]:
    return [(row.src, row.tgt) for row in Corpus([Path(name)], ReadOptions()).rows() if not row.problem]


@pytest.mark.parametrize(("first", "second"), list(itertools.product(SUFFIXES, repeat=2)))
def test_scores_and_other_columns_survive_any_two_formats(first: str, second: str) -> None:
    source = written(Path("in.tsv"), f"group\tsrc\ttgt\ng1\t{TRICKY[0]}\t{TRICKY[1]}\ng2\t{BAD}\nbroken\n")
    filter_corpus(source, output=f"a{first}", model=StandIn(), threshold=0)
    score_corpus(f"a{first}", output=f"b{second}", model=StandIn())
    summary = filter_corpus(f"b{second}", output=f"c{second}", rejected=f"d{first}")
    assert [pair[:4] for pair in read_pairs([f"c{second}"])] == [(*TRICKY, None, "g1")]
    assert sides(f"d{first}") == [tuple(BAD.split("\t"))]
    assert summary.reasons == {"missing in tgt": 1}


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_every_format_can_hold_a_broken_row(suffix: str) -> None:
    source = written(Path("in.tsv"), b"src\ttgt\ncaf\xe9\tx\x01\n" + GOOD.encode())
    score_corpus(source, output=f"scored{suffix}", model=StandIn())
    assert filter_corpus(f"scored{suffix}", output="out.tsv").reasons == {"undecodable": 1}


def test_parquet_keeps_its_types() -> None:
    table = pyarrow.table(
        {
            "id": pyarrow.array([1, 2], pyarrow.int8()),
            "translation": [{"en": "Yes", "hi": "हाँ"}, {"en": "bad", "hi": "बुरा"}],
            "note": pyarrow.array(["a", "b"], pyarrow.string_view()),
            "seen": pyarrow.array([1000, None], pyarrow.timestamp("us")),
        }
    )
    parquet.write_table(table, "in.parquet")
    filter_corpus("in.parquet", output="out.parquet", rejected="rejected.parquet", model=StandIn())
    assert parquet.read_table("out.parquet") == table.slice(0, 1)
    assert parquet.read_table("rejected.parquet").select(["id", "line"]).to_pylist() == [{"id": 2, "line": 2}]


def test_tmx_keeps_its_header_and_markup() -> None:
    header = '<header srclang="en-GB"><note>Ours</note></header>'
    unit = (
        '<tu tuid="7"><prop type="client">Mill</prop><tuv xml:lang="en-GB"><seg>Press '
        '<ph>&lt;b&gt;</ph>%s</seg></tuv><tuv xml:lang="hi-IN"><seg>दबाएँ</seg></tuv></tu>'
    )
    source = written(
        Path("in.tmx"), f'<tmx version="1.4">{header}<body>{unit % "OK"}{unit % "bad"}</body></tmx>'
    )
    filter_corpus(source, output="out.tmx", model=StandIn())
    assert header in text_of(Path("out.tmx"))
    assert [etree.tounicode(kept, with_tail=False) for kept in etree.parse("out.tmx").iter("tu")] == [
        unit % "OK"
    ]
    filter_corpus(source, output="out.tsv", model=StandIn())
    assert text_of(Path("out.tsv")) == "en\thi\ttuid\tprop:client\nPress OK\tदबाएँ\t7\tMill\n"


def test_new_tmx_names_the_languages_in_column_order() -> None:
    filter_corpus(
        written(Path("in.ta-en.tsv"), "நன்றி நண்பா\tThanks, friend\n"), output="out.tmx", model=StandIn()
    )
    assert etree.parse("out.tmx").xpath("//tuv/@xml:lang") == ["ta", "en"]


def test_a_line_break_that_tsv_cannot_hold_is_reported(caplog: pytest.LogCaptureFixture) -> None:
    source = written(Path("in.jsonl"), json.dumps({"src": "One\ntwo\tthree", "tgt": "एक दो तीन"}))
    filter_corpus(source, output="out.tsv", model=StandIn())
    assert text_of(Path("out.tsv")) == "src\ttgt\nOne two three\tएक दो तीन\n"
    assert "In 1 of the rows" in caplog.text


def test_a_table_can_be_split_into_two_files() -> None:
    filter_corpus(
        written(Path("in.tsv"), f"id\tsrc\ttgt\n1\t{GOOD}\n"), output=["a.en", "a.hi"], model=StandIn()
    )
    assert (text_of(Path("a.en")), text_of(Path("a.hi"))) == ("The tea is hot.\n", "चाय गरम है।\n")


def test_like_files_in_a_folder_share_one_header() -> None:
    written(Path("data/0.tsv"), "")
    written(Path("data/a.tsv"), f"src\ttgt\n{GOOD}")
    written(Path("data/b.tsv"), f"\ufeffsrc\ttgt\n{ALSO_GOOD}\r\n{GOOD}\n")
    filter_corpus("data", output="out.tsv", rejected="rejected.tsv", model=StandIn())
    assert text_of(Path("out.tsv")) == f"src\ttgt\n{GOOD}\n{ALSO_GOOD}\r\n"
    assert text_of(Path("rejected.tsv")).splitlines() == [
        "src\ttgt\tfile\tline\tscore\treason",
        f"{GOOD}\tdata/b.tsv\t3\t0.0000\tduplicate: same as a.tsv, line 2",
    ]


def test_unlike_files_in_a_folder_keep_all_their_columns() -> None:
    written(Path("data/a.tsv"), f"src\ttgt\tid\n{GOOD}\t1\n")
    written(Path("data/b.jsonl"), '{"hi": "हाँ जी", "en": "Yes sir", "url": "u"}\n')
    written(Path("data/c.tsv"), "नहीं जी\tNo sir\n")
    scorer = StandIn()
    filter_corpus("data", output="out.tsv", model=scorer)
    assert (
        text_of(Path("out.tsv"))
        == f"src\ttgt\tid\turl\n{GOOD}\t1\t\nYes sir\tहाँ जी\t\tu\nNo sir\tनहीं जी\t\t\n"
    )
    assert scorer.scored == sides("out.tsv")


def test_a_hub_dataset_is_read_as_its_files(monkeypatch: pytest.MonkeyPatch) -> None:
    shard = written(Path("cache/train.tsv"), f"{GOOD}\n{BAD}\n")
    monkeypatch.setattr("jodi.corpus.hub_datasets.download_dataset", lambda source, language: [shard])
    filter_corpus("someone/pairs", output="out.tsv", model=StandIn())
    assert text_of(Path("out.tsv")) == f"{GOOD}\n"


@pytest.mark.parametrize("output", [["out.xls"], ["out.zip"], ["a.tsv", "b.tsv"], ["a", "b", "c"]])
def test_an_output_that_cannot_be_what_it_says_is_refused(output: list[str]) -> None:
    with pytest.raises(JodiError):
        filter_corpus(written(Path("in.tsv"), GOOD), output=output, model=StandIn())
