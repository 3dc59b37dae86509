"""A DataFrame, a Dataset or a list goes through a job, and comes back as the same kind of object."""

from pathlib import Path

import pandas
import pytest
from datasets import Dataset
from stand_in import BAD_REASON, Killed, StandIn, text_of

from jodi import filter_corpus, score_corpus

PAIRS = [
    ("The tea is hot.", "चाय गरम है।"),
    ("A bad row.", "बारिश।"),
    ("No partner", None),
    ("grade 70", "अंक"),
]
ROWS = [{"id": number, "en": english, "hi": hindi} for number, (english, hindi) in enumerate(PAIRS)]


def test_a_frame_keeps_its_index_and_can_be_filtered_by_its_scores(
    capsys: pytest.CaptureFixture[str],
) -> None:
    frame = pandas.DataFrame(ROWS, index=list("wxyz"))
    pandas.testing.assert_frame_equal(filter_corpus(frame, model=StandIn()).data, frame.loc[["w", "z"]])
    scored = score_corpus(frame, model=StandIn()).data
    assert (list(scored.score), list(scored.keep), scored.reason["x"]) == (
        [0.9, 0.1, 0, 0.7],
        [1, 0, 0, 1],
        BAD_REASON,
    )
    assert list(filter_corpus(scored, keep_top=1).data.index) == ["w"]
    assert (list(frame.columns), capsys.readouterr().out, list(Path().iterdir())) == (
        ["id", "en", "hi"],
        "",
        [],
    )


@pytest.mark.parametrize("streaming", [False, True])
@pytest.mark.parametrize(("keep_top", "kept"), [(None, [0, 3]), (1, [0])])
def test_a_dataset_comes_back_as_one(streaming: bool, keep_top: int | None, kept: list[int]) -> None:
    dataset = Dataset.from_list(ROWS)
    source = dataset.to_iterable_dataset() if streaming else dataset
    found = filter_corpus(source, keep_top=keep_top, model=StandIn()).data
    assert found.to_list() == [ROWS[number] for number in kept]


def test_lists_serve_as_the_corpus_the_test_set_and_the_labels() -> None:
    labels = [ROWS[1] | {"label": 1}]
    summary = filter_corpus(PAIRS, exclude=PAIRS[:1], labels=labels, rejected="rest.tsv", model=StandIn())
    assert summary.data == [PAIRS[1], PAIRS[3]]
    assert text_of(Path("rest.tsv")).count("\n") == 2


def test_with_an_output_the_rows_go_to_it_and_the_job_resumes(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr("jodi.jobs.runner.CHUNK_ROWS", 2)
    with pytest.raises(Killed):
        filter_corpus(ROWS, output="out.tsv", model=StandIn(calls_allowed=1))
    summary = filter_corpus(ROWS, output="out.tsv", model=(scorer := StandIn()))
    assert (summary.data, scorer.scored) == (None, PAIRS[3:])
    assert text_of(Path("out.tsv")) == "id\ten\thi\n0\tThe tea is hot.\tचाय गरम है।\n3\tgrade 70\tअंक\n"


def test_a_frame_s_numbers_stay_numbers_in_parquet() -> None:
    frame = pandas.DataFrame({"id": [2**60 + 1], "en": ["Tea"], "hi": ["चाय"], "weight": [0.5]})
    filter_corpus(frame, output="out.parquet", model=StandIn())
    assert pandas.read_parquet("out.parquet").to_dict("list") == frame.to_dict("list")
