"""What the review page holds: its sample, highlights, counts and command."""

import json
import shlex
from collections import Counter
from pathlib import Path
from typing import Any

import pytest
from lxml import html
from stand_in import BAD, GOOD, Killed, Screened, StandIn, numbered, text_of, written

from jodi import filter_corpus, score_corpus
from jodi.cli.main import main
from jodi.filtering.request import Scoring
from jodi.filtering.review import sample
from jodi.filtering.review.highlights import highlights
from jodi.scoring.verdicts import Assessment, Doubt
from jodi.text.crawled.visible import visible_text

IN, OUT, PAGE = Path("in.tsv"), Path("out.tsv"), Path("page.html")


class Doubting(StandIn):
    """Doubts the first word of each side."""

    def assess(self, screened: Screened, doubts_below: float = 0) -> list[Assessment]:
        return [
            each._replace(doubts=(doubts_of(src, 0), doubts_of(tgt, 0)))
            if each.score < doubts_below
            else each
            for each, (src, tgt, _) in zip(super().assess(screened), screened[1], strict=True)
        ]


def doubts_of(text: str, index: int, doubt: float = 0.9) -> list[Doubt]:
    words = visible_text(text).split()
    start = sum(len(word) + 1 for word in words[:index])
    return [Doubt(words[index], start, start + len(words[index]), doubt)]


def page_data() -> dict[str, Any]:
    return json.loads(html.fromstring(text_of(PAGE)).get_element_by_id("data").text)


def bracketed(text: str, spans: list[Any]) -> str:
    for start, end, is_strong in reversed(spans):
        opening, closing = "[]" if is_strong else "()"
        text = f"{text[:start]}{opening}{text[start:end]}{closing}{text[end:]}"
    return text


@pytest.fixture
def small_sample(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(sample, "SAMPLE_ROWS", 200)


@pytest.mark.usefixtures("small_sample")
@pytest.mark.parametrize("is_stored", [False, True])
def test_the_sample_favours_close_calls_and_covers_every_reason_and_language(is_stored: bool) -> None:
    rows = [f"{line}\thi" for line in numbered(4000).splitlines()]
    rows += [rows[0], "Tea.\tதேநீர்.\tta", "Only one side.\t\thi"]
    written(IN, "src\ttgt\tlanguage\n" + "\n".join(rows))
    if is_stored:
        score_corpus(IN, output="scored.tsv", model=StandIn(threshold=0.8))
        filter_corpus("scored.tsv", output=OUT, report=PAGE)
    else:
        filter_corpus(IN, output=OUT, report=PAGE, model=StandIn(threshold=0.8))
    shown = page_data()["rows"]
    assert len(shown) == 200
    assert {row["reason"].partition(":")[0] for row in shown} == {"", "missing in tgt", "duplicate", "empty"}
    assert {"hin", "tam"} <= {row["language"] for row in shown}
    # A tenth of the corpus is this close.
    close = [row for row in shown if 0.745 < (row["score"] or 0) < 0.855]
    assert min(Counter(row["keep"] for row in close)[keep] for keep in (True, False)) > 40
    assert {int(row["place"].split()[1]) // 1000 for row in close} >= {0, 1, 2, 3}


def test_long_sentences_stay_whole_and_make_the_sample_smaller(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(sample, "_SAMPLE_CHARACTERS", 50_000)
    filter_corpus(
        written(IN, numbered(300).replace("Pupil", "Pupil" + " word" * 400)),
        output=OUT,
        report=PAGE,
        model=StandIn(),
    )
    lengths = [len(row["texts"][0]) for row in page_data()["rows"]]
    assert min(lengths) > 2000
    assert 45_000 < sum(lengths) < 53_000


@pytest.mark.usefixtures("small_sample")
def test_a_resumed_job_writes_the_same_page() -> None:
    filter_corpus(written(IN, numbered(3000)), output=OUT, report=PAGE, model=Doubting())
    whole = text_of(PAGE)
    PAGE.unlink()
    with pytest.raises(Killed):
        filter_corpus(IN, output=OUT, report=PAGE, model=Doubting(calls_allowed=2))
    filter_corpus(IN, output=OUT, report=PAGE, model=(scorer := Doubting()))
    assert len(scorer.scored) < 1200
    assert text_of(PAGE) == whole


def test_doubts_are_asked_for_the_doubtful_rows_alone() -> None:
    written(IN, f"{GOOD}\n{BAD}\n<b>Pupil</b> got grade 55.\tछात्र के अंक।\n")
    filter_corpus(IN, output=OUT, report=PAGE, model=(scorer := Doubting()))
    assert [list(map(bracketed, row["texts"], row["highlights"])) for row in page_data()["rows"]] == [
        GOOD.split("\t"),
        ["[A] bad row.", "[बारिश] हो रही है।"],
        ["<b>[Pupil]</b> got grade 55.", "[छात्र] के अंक।"],
    ]
    assert len(scorer.scored) == 3 + 2


def test_a_scorer_without_doubts_is_not_asked_about_the_whole_sample() -> None:
    filter_corpus(written(IN, numbered(1000)), output=OUT, report=PAGE, model=(scorer := StandIn()))
    assert len(scorer.scored) < 1200


@pytest.mark.parametrize(
    ("expected", "reason"),
    [
        ("Pay [250] of 1250 by 2500", "number: 250 / 205"),
        ("none of the [5]kg", "number: 5 / none"),
        ("वह [नहीं] आया, नहींं", 'negation: "नहीं" only in tgt'),
        ("[कम] कमी", 'term: "less" / "कम"'),
        ("<b>Save[</b>]", 'tag: "</b>" only in src'),
        ('He said ["go"], twice', 'missing in tgt: ""go""'),
        ("[As the shop] was shut", 'untranslated: "As the shop …"'),
        ("Marathi, line 3", "language: Marathi"),
    ],
)
def test_the_words_that_a_reason_quotes_are_highlighted(expected: str, reason: str) -> None:
    text = expected.replace("[", "").replace("]", "")
    assert bracketed(text, highlights(text, [], reason)) == expected


def test_doubts_are_found_in_the_text_as_it_stands() -> None:
    text = '<a title="the">the</a>  cat &amp; the dog , the end'
    doubts = doubts_of(text, 3) + doubts_of(text, 1, 0.3) + doubts_of(text, 6, 0.1)
    assert bracketed(text, highlights(text, doubts, 'mismatch: "the" only in src')) == (
        '<a title="the">the</a>  (cat) &amp; [the] dog , the end'
    )


@pytest.mark.usefixtures("small_sample")
@pytest.mark.parametrize(
    "command",
    [
        "score in.tsv -o scored.tsv",
        "score in.tsv",
        "filter in.tsv -o out.tsv --language hi --no-checks --unjudged keep --fast",
        "filter in.tsv -o out.en out.hi --keep-top 10 --keep-duplicates --labels marks.tsv --exclude test.en",
    ],
)
def test_the_command_keeps_as_many_rows_as_the_page_says(
    command: str, monkeypatch: pytest.MonkeyPatch
) -> None:
    asked = []

    def scorer(scoring: Scoring, language: str | None) -> StandIn:
        asked.append((scoring.checks, scoring.unjudged, scoring.fast, language))
        return StandIn(scoring.threshold or 0.5)

    monkeypatch.setattr(Scoring, "scorer", scorer)
    written(IN, f"{numbered(400)}{numbered(20)}{GOOD}\n{BAD}\n")
    written(Path("marks.tsv"), f"src\ttgt\tlabel\n{BAD}\t1\n")
    written(Path("test.en"), "The tea is hot.\n")
    assert main([*command.split(), "--report", str(PAGE)]) == 0
    data = page_data()
    for threshold in (0.3, 0.72):
        assert main([*shlex.split(data["command"])[1:], str(threshold), "--record", "job.json"]) == 0
        assert json.loads(text_of(Path("job.json")))["kept"] == data["keptAtStep"][round(threshold * 10_000)]
    assert len(set(asked)) == 1


def test_the_page_names_no_folder_and_its_command_is_safe_to_paste(tmp_path: Path) -> None:
    source = written(tmp_path / "-a $(b).tsv", f"{GOOD}\t0.9000\t1\t\n")
    filter_corpus(source, output=tmp_path / "out.tsv", report=PAGE)
    assert page_data()["command"] == "jodi filter './-a $(b).tsv' -o out.tsv --threshold"
    assert tmp_path.name not in text_of(PAGE)


@pytest.mark.parametrize(
    "pair", [("Save", "Save"), ("12", "13"), ("...", "?"), ("चाय", "தேநீர்"), ("Tea", "Tea है")]
)
def test_a_folder_of_marks_is_obeyed_whatever_their_sentences(pair: tuple[str, str]) -> None:
    for name, label in (("a", 1), ("b", 0)):
        marks = f'\ufeff"src"\t"tgt"\t"label"\t"language"\n"{pair[0]}"\t"{pair[1]}"\t{label}\t"hin"\n'
        written(Path(f"marks/{name}.tsv"), marks)
    written(IN, f"src\ttgt\n{GOOD}\n{pair[0]}\t{pair[1]}\n")
    summary = filter_corpus(IN, output=OUT, labels="marks", model=StandIn())
    assert summary.reasons == {"marked wrong": 1}


def test_a_preview_of_rows_in_memory_has_a_page_but_no_command() -> None:
    pairs = [line.split("\t") for line in numbered(300).splitlines()]
    filter_corpus(pairs, sample=40, report=PAGE, model=Doubting())
    data = page_data()
    assert (data["total"], len(data["rows"]), data["command"]) == (40, 40, None)
    assert "a random sample of the 300 rows" in text_of(PAGE)
