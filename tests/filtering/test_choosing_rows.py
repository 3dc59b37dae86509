"""Duplicates, test sets, thresholds, the best rows, and previews."""

import io
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from stand_in import ALSO_GOOD, BAD, GOOD, StandIn, numbered, text_of, written

from jodi import JodiError, filter_corpus, score_corpus
from jodi.cli.main import main
from jodi.filtering.seen import FirstPlaces

IN, OUT, SCORED = Path("in.tsv"), Path("out.tsv"), Path("scored.tsv")
GRADED = "".join(f"Pupil {row}, grade {grade}\tअंक\n" for row, grade in enumerate([70, 20, 90, 70, 40]))


def kept_pupils() -> list[int]:
    return [int(line[6]) for line in text_of(OUT).splitlines()]


def test_duplicates_never_reach_the_model() -> None:
    near_twins = "He works.\tवह काम करता है\nHe works.\tवह कम करती है\n"
    written(IN, f"{GOOD}\n{numbered(2000)}the tea is HOT\tचाय गरम है |\n{near_twins}")
    scorer = StandIn()
    summary = filter_corpus(IN, output=OUT, model=scorer)
    assert [example.reason for example in summary.examples["duplicate"]] == ["duplicate: same as line 1"]
    assert len(scorer.scored) == 2003
    assert "duplicate" not in filter_corpus(IN, output=OUT, model=StandIn(), keep_duplicates=True).reasons


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(st.integers(0, 30) | st.integers(2**64 - 3, 2**64 - 1), max_size=12), max_size=12))
def test_first_places_agree_with_a_dict(chunks: list[list[int]]) -> None:
    seen, expected, start = FirstPlaces(), {}, 0
    for keys in chunks:
        places = list(range(start, start := start + len(keys)))
        firsts = [(expected.setdefault(key, place), place) for key, place in zip(keys, places, strict=True)]
        assert seen.add(keys, places) == [None if first == place else first for first, place in firsts]


def test_either_sentence_in_any_test_set_excludes_a_row() -> None:
    written(IN, f"{GOOD}\n{ALSO_GOOD}\nYes, sir.\tजी हाँ।\nNo.\tनहीं।\n")
    test_sets = [
        written(Path("a.jsonl"), '{"hi": "और कुछ", "en": "the tea is hot"}\n'),
        written(Path("b.hi"), "दरवा\u095bा बंद करो\n"),
        written(Path("c.en"), "Yes, sir\n"),
    ]
    scorer = StandIn()
    summary = filter_corpus(IN, output=OUT, exclude=test_sets, model=scorer)
    assert scorer.scored == [("No.", "नहीं।")]
    assert summary.examples["excluded"][1].reason == "excluded: tgt is in b.hi"


@pytest.mark.parametrize("content", ["", "src\ttgt\nbroken\n"])
def test_a_test_set_that_cannot_be_excluded_whole_is_refused(content: str) -> None:
    with pytest.raises(JodiError, match=r"test\.tsv"):
        filter_corpus(
            written(IN, GOOD), output=OUT, exclude=written(Path("test.tsv"), content), model=StandIn()
        )


@pytest.mark.parametrize(
    ("choice", "pupils"),
    [
        ({}, [0, 2, 3]),
        ({"threshold": 0.4}, [0, 2, 3, 4]),
        ({"threshold": 0.71}, [2]),
        ({"keep_top": 2}, [0, 2]),
        ({"keep_top": "80%"}, [0, 2, 3, 4]),
        ({"keep_top": 0.2}, [2]),
        ({"keep_top": 99}, [0, 1, 2, 3, 4]),
        ({"keep_top": 4, "threshold": 0.6}, [0, 2, 3]),
    ],
)
def test_choices_act_alike_on_a_corpus_and_on_its_scores(choice: dict[str, Any], pupils: list[int]) -> None:
    written(IN, GRADED + GRADED + "broken\n\n")
    scorer = StandIn()
    direct = filter_corpus(IN, output=OUT, model=scorer, **choice)
    assert (kept_pupils(), len(scorer.scored)) == (pupils, 5)
    score_corpus(IN, output=SCORED, model=StandIn())
    assert filter_corpus(SCORED, output=OUT, **choice).reasons == direct.reasons
    assert kept_pupils() == pupils


def test_the_best_rows_of_a_pipe(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(GRADED.encode())))
    filter_corpus("-", output=OUT, keep_top=1, model=StandIn())
    assert kept_pupils() == [2]


def test_a_model_that_is_named_scores_again() -> None:
    score_corpus(written(IN, GRADED), output=SCORED, model=StandIn())
    filter_corpus(SCORED, output=OUT, model=StandIn(threshold=0.8))
    assert kept_pupils() == [2]


def test_filtering_scores_in_a_pipeline_loads_no_torch() -> None:
    score_corpus(written(IN, f"{GOOD}\n{BAD}\n"), output=SCORED, model=StandIn())
    program = "import sys; from jodi.cli.main import main; sys.exit(main() or 'torch' in sys.modules)"
    command = [sys.executable, "-c", program, "filter", "-", "--report", "page.html"]
    done = subprocess.run(command, input=SCORED.read_bytes(), capture_output=True, check=True)
    assert done.stdout.decode() == f"{GOOD}\t0.9000\t1\t\n"
    assert done.stderr.endswith(b"Kept 1 of 2 rows (50.0%). Rejected 1:\n  missing in tgt  1   50.0%\n")


def test_a_preview_scores_a_sample_from_all_over_and_writes_no_rows() -> None:
    scorer = StandIn()
    summary = filter_corpus(written(IN, numbered(3000)), output=OUT, sample=50, keep_top=600, model=scorer)
    assert (summary.rows, summary.kept, summary.corpus_rows, len(scorer.scored)) == (50, 10, 3000, 50)
    assert int(scorer.scored[-1][0].split()[1]) > 2500
    assert not OUT.exists()


def test_a_preview_prints_reasons_and_time(capsys: pytest.CaptureFixture[str]) -> None:
    score_corpus(written(IN, f"{GOOD}\n\x1b[2J{BAD}\n"), output=SCORED, model=StandIn())
    assert main(["filter", str(SCORED), "--sample", "10"]) == 0
    shown = capsys.readouterr().out
    assert "line 2: missing in tgt" in shown
    assert "would take about" in shown
    assert "\x1b" not in shown
