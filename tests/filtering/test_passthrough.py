"""Rows leave as they came, and kept plus rejected is the input."""

import gzip
import io
import json
import re
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from stand_in import ALSO_GOOD, BAD, BAD_REASON, GOOD, Screened, StandIn, numbered, text_of, written

from jodi import JodiError, filter_corpus, score_corpus
from jodi.scoring.verdicts import Assessment

IN, OUT, REJECTED = Path("in.tsv"), Path("out.tsv"), Path("rejected.tsv")


@pytest.mark.parametrize(
    ("name", "before", "bad", "after"),
    [
        ("in.tsv", f"\ufeffsrc\ttgt\r\n{GOOD}\r\n", f"{BAD}\r\n", ALSO_GOOD),
        ("in.tsv", "\ufeff", f"{BAD}\n", f"{GOOD}\n"),
        (
            "in.tsv",
            f"My corpus\n\nid\tEnglish\tHindi\n007\t{GOOD}\n",
            f"8\t{BAD}\n\n",
            f"NA\t {ALSO_GOOD} \n",
        ),
        ("in.tsv", '"Go," he said.\t=उसने कहा, "जाओ।"\n', f"{BAD}\n", "A lone\rreturn\tज़ \u095b\u200d\n"),
        ("in.tsv", 'src\ttgt\n"Say ""yes""\nnow"\t"हाँ\tकहो"\n', f"{BAD}\n", f"{GOOD}\t\n"),
        ("in.csv", 'src;tgt\r\n"Yes; sure";"हाँ"\r\n', "bad;बुरा\r\n", "=1+1 is two;दो\r\n"),
        ("in.jsonl", '\ufeff{ "src":"Yes" , "tgt":"\\u0939\\u093e\\u0901", "n":1.10}\r\n', "{oops\n\n", ""),
    ],
)
def test_kept_rows_are_the_input_less_the_rejected(name: str, before: str, bad: str, after: str) -> None:
    source = written(Path(name), before + bad + after)
    output = source.with_stem("out")
    filter_corpus(source, output=output, model=StandIn())
    assert text_of(output) == before + after


def test_score_appends_before_each_line_ending() -> None:
    written(IN, f"\ufeffTitle\r\nsrc\ttgt\r\n{GOOD}\r\n\r\n{ALSO_GOOD}\t\r\n{BAD}")
    score_corpus(IN, output=OUT, model=StandIn())
    assert text_of(OUT) == (
        f"\ufeffTitle\r\nsrc\ttgt\tscore\tkeep\treason\r\n{GOOD}\t0.9000\t1\t\r\n"
        f"\t0.0000\t0\tempty: blank row (line 4)\r\n{ALSO_GOOD}\t0.9000\t1\t\t\r\n"
        f"{BAD}\t0.1000\t0\t{BAD_REASON}"
    )


def test_added_cells_are_quoted_in_csv_and_spliced_into_json() -> None:
    score_corpus(written(Path("in.csv"), "src,tgt\nbad,बुरा\n"), output="out.csv", model=StandIn())
    assert text_of(Path("out.csv")).endswith('bad,बुरा,0.1000,0,"missing in tgt: ""bad, row"""\n')
    source = written(Path("in.jsonl"), '{"src":"Yes","tgt":"हाँ","n":1.10} \n[oops\n{}\n')
    score_corpus(source, output="out.jsonl", model=StandIn())
    first, broken, empty = text_of(Path("out.jsonl")).splitlines()
    assert first == '{"src":"Yes","tgt":"हाँ","n":1.10, "score": 0.9, "keep": 1, "reason": ""} '
    assert (json.loads(broken)["raw"], json.loads(empty)["keep"]) == ("[oops", 0)


def test_a_column_name_that_is_taken_is_not_used_twice() -> None:
    score_corpus(written(IN, f"src\ttgt\tScore\n{GOOD}\t1.07\n"), output=OUT, model=StandIn())
    assert text_of(OUT).startswith("src\ttgt\tScore\tjodi_score\tjodi_keep\tjodi_reason\n")


def test_broken_rows_are_rejected_with_reason_and_line() -> None:
    rows = [
        b"src\ttgt",
        b"caf\xe9\tx",
        b"one cell",
        b"a\tb\tc",
        b"x" * 10_001 + b"\ty",
        b"alone\t",
        b"src\ttgt",
    ]
    written(IN, b"\n".join([*rows, GOOD.encode(), b""]))
    scorer = StandIn()
    summary = filter_corpus(IN, output=OUT, rejected=REJECTED, model=scorer)
    reasons = [
        b"undecodable: not UTF-8",
        b"malformed: 1 cell where 2 are expected",
        b"malformed: 3 cells where 2 are expected",
        b"too long: 10,001 characters, and the limit is 10,000 a side",
        b"empty: no text in tgt",
        b"header: repeats the column names",
    ]
    assert REJECTED.read_bytes().splitlines() == [
        b"src\ttgt\tline\tscore\treason",
        *(b"%s\t%d\t0.0000\t%s" % (rows[at], at + 1, reason) for at, reason in enumerate(reasons, 1)),
    ]
    assert (summary.rows, summary.kept, summary.reasons["malformed"], len(scorer.scored)) == (7, 1, 2, 1)


_LINE = st.one_of(
    st.sampled_from([GOOD, ALSO_GOOD, BAD, "", '"Open\tखुला', 'shut"\tबंद"']).map(str.encode),
    st.lists(st.sampled_from([b"a", b"\t", b'"', b",", b"\xff", b" ", b"\0", "क".encode()]), max_size=6).map(
        b"".join
    ),
)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(_LINE, st.sampled_from([b"\n", b"\r\n"])).map(b"".join), max_size=8))
def test_any_rows_can_be_put_together_again(lines: list[bytes]) -> None:
    header = f"src\ttgt\n{GOOD}\n".encode()
    written(IN, header + b"".join(lines))
    filter_corpus(IN, output=OUT, rejected=REJECTED, model=StandIn())
    restored = OUT.read_bytes().splitlines(keepends=True)
    rejected = REJECTED.read_bytes().partition(b"\n")[2]
    for row in re.finditer(rb"(?s)(.*?)\t(\d+)\t\d\.\d{4}\t[^\t\r\n]*([^\r\n]*\r?\n)", rejected):
        at = int(row[2]) - 1
        restored[at:at] = (row[1] + row[3]).splitlines(keepends=True)
    assert b"".join(restored) == IN.read_bytes()


def test_two_files_give_two_files() -> None:
    english = written(Path("a.en"), "\ufeffbad\r\nA\ttab\r\nThe end")
    hindi = written(Path("a.hi"), "बुरा\nटैब\nअंत\n\n")
    filter_corpus(english, hindi, output=["b.en", "b.hi.gz"], rejected=REJECTED, model=StandIn())
    assert text_of(Path("b.en")) == "\ufeffA\ttab\r\nThe end"
    assert gzip.decompress(Path("b.hi.gz").read_bytes()).decode() == "टैब\nअंत\n"
    assert text_of(REJECTED) == f"bad\tबुरा\t1\t0.1000\t{BAD_REASON}\n\t\t4\t0.0000\tempty: blank row\n"


def test_unequal_files_fail_before_any_scoring() -> None:
    scorer = StandIn()
    with pytest.raises(JodiError, match="line 2 has no partner"):
        filter_corpus(written(Path("a.en"), "a\nb\n"), written(Path("a.hi"), "क\n"), output=OUT, model=scorer)
    assert not scorer.sample
    assert not OUT.exists()


def test_column_flags_pick_from_a_headerless_file() -> None:
    scorer = StandIn()
    score_corpus(
        written(IN, f"Some note\t{GOOD}\tOther note\n"), output=OUT, model=scorer, src_column=3, tgt_column=2
    )
    assert scorer.scored == [("चाय गरम है।", "The tea is hot.")]


def test_a_pipe_is_answered_before_it_ends(
    monkeypatch: pytest.MonkeyPatch, capsysbinary: pytest.CaptureFixture[bytes]
) -> None:
    pipe = io.BytesIO(numbered(5000).encode())
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(pipe))
    progress = []

    class Watching(StandIn):
        def assess(self, screened: Screened, doubts_below: float = 0) -> list[Assessment]:
            progress.append((pipe.tell() < len(pipe.getvalue()), capsysbinary.readouterr().out.count(b"\n")))
            return super().assess(screened, doubts_below)

    score_corpus("-", model=Watching())
    assert progress[:3] == [(True, 0), (True, 1024), (True, 1024)]
