"""Jobs of several languages, a person's marks, the best translations, and the record of a job."""

import json
import random
import re
from pathlib import Path
from typing import Any

import pytest
from stand_in import ALSO_GOOD, BAD, GOOD, StandIn, numbered, text_of, written

from jodi import JodiError, filter_corpus, score_corpus
from jodi.scoring.verdicts import Assessment, TextPair

IN, OUT, REJECTED = Path("in.tsv"), Path("out.tsv"), Path("rejected.tsv")
TAMIL, MARATHI, SANTALI = "The tea is hot.\tதேநீர் சூடாக உள்ளது.", "It rains.\tपाऊस पडतो आहे.", "Water.\tᱫᱟᱜ"
SCORED_HEADER = "src\ttgt\tscore\tkeep\treason\n"


class Polyglot(StandIn):
    """Judges Hindi and Tamil, takes Marathi for noise, and passes Santali unjudged."""

    keeps_unjudged = True

    def assessment(self, pair: TextPair) -> Assessment:
        if "ᱫ" in pair.tgt:
            return Assessment(0.0, self.keeps_unjudged, "unjudged: Santali", "sat")
        if "आहे" in pair.tgt:
            return Assessment(0.0, False, "language: Marathi", "hin")
        return super().assessment(pair)._replace(language="tam" if "த" in pair.tgt else "hin")


def lines(*rows: str) -> str:
    return "".join(f"{row}\n" for row in rows)


def test_the_sample_stands_for_a_file_that_is_sorted_by_language() -> None:
    written(IN, numbered(6000) + "".join(f"{row} {TAMIL}\n" for row in range(3000)))
    filter_corpus(IN, output=OUT, model=(scorer := StandIn()))
    assert sum("த" in pair.tgt for pair in scorer.sample) / len(scorer.sample) == pytest.approx(
        1 / 3, abs=0.04
    )


def test_the_scorer_gets_the_declared_languages_and_the_user_s_column_names() -> None:
    hindi = "".join(f"{line}\thin_Deva\n" for line in numbered(9000).splitlines())
    written(IN, f"english\ttranslation\ttgt_lang\n{hindi}{SANTALI}\tsat_Olck\n")
    summary = filter_corpus(IN, output=OUT, model=(scorer := StandIn()))
    assert {pair.language for pair in scorer.sample} == set(summary.languages) == {"hin", "sat"}
    assert scorer.columns == ("english", "translation")


def test_the_summary_and_the_page_go_by_language() -> None:
    written(IN, lines(GOOD, BAD, TAMIL, MARATHI, SANTALI, ALSO_GOOD))
    summary = filter_corpus(IN, output=OUT, report="page.html", model=Polyglot())
    assert {code: (each.kept, each.rows) for code, each in summary.languages.items()} == {
        "hin": (2, 3),
        "mar": (0, 1),
        "tam": (1, 1),
        "sat": (1, 1),
    }
    for shown in (str(summary), text_of(Path("page.html"))):
        assert "Tamil" in shown
        assert "unjudged: Santali (1)" in shown
        assert "Marathi (1). To keep such rows, give --language hi,ta,sat,mr." in shown


@pytest.mark.parametrize("choice", [{"threshold": 0.95}, {"threshold": 0}, {"keep_top": 1}, {"keep_top": 9}])
@pytest.mark.parametrize("keep", [True, False])
def test_no_cutoff_decides_an_unjudged_row(choice: dict[str, Any], keep: bool) -> None:
    scorer = Polyglot()
    scorer.keeps_unjudged = keep
    score_corpus(written(IN, lines(GOOD, SANTALI)), output="scored.tsv", model=scorer)
    for source, model in ((IN, scorer), ("scored.tsv", None)):
        filter_corpus(source, output=OUT, model=model, **choice)
        assert (SANTALI in text_of(OUT)) == keep


@pytest.mark.parametrize("choice", [{}, {"threshold": 0.5}, {"threshold": 0.05}, {"keep_top": "100%"}])
@pytest.mark.parametrize(("to_keep", "to_drop"), [("missing in src", ""), ("", "wrong sense")])
def test_edits_of_keep_stand(choice: dict[str, Any], to_keep: str, to_drop: str) -> None:
    untouched = [f"Fine {row}\tठीक\t0.8000\t1\t" for row in range(3)]
    untouched += [f"Poor {row}\tख़राब\t0.3000\t0\tunrelated" for row in range(3)]
    edited = [f"Cancel\tरद्द करें\t0.1561\t1\t{to_keep}", f"Sign in\tसाइन आउट करें\t0.9081\t0\t{to_drop}"]
    filter_corpus(written(IN, SCORED_HEADER + lines(*edited, *untouched)), output=OUT, **choice)
    kept = text_of(OUT)
    assert ("Cancel" in kept, "Sign in" in kept, kept.count("Fine")) == (True, False, 3)
    assert ("Poor" in kept) == (choice in ({"threshold": 0.05}, {"keep_top": "100%"}))


@pytest.mark.parametrize("choice", [{}, {"threshold": 0.6}, {"keep_top": "100%"}])
def test_labels_overrule_the_scores(choice: dict[str, Any]) -> None:
    backwards = "\t".join(reversed(GOOD.split("\t")))
    labels = written(
        Path("marks.tsv"), lines("src\ttgt\tlabel", f"{BAD}\t1", f"{backwards}\t0", f"{TAMIL}\t1")
    )
    written(IN, lines(GOOD, BAD, ALSO_GOOD, BAD))
    summary = filter_corpus(IN, output=OUT, rejected=REJECTED, labels=labels, model=StandIn(), **choice)
    assert (text_of(OUT), summary.marked) == (lines(BAD, ALSO_GOOD), 2)
    assert "0.9000\tmarked wrong: in marks.tsv" in text_of(REJECTED)


@pytest.mark.parametrize(
    ("marks", "message"),
    [
        (f"{GOOD}\t1\n", "needs a header"),
        (f"src\ttgt\tlabel\n{GOOD}\t\n", "marks no pair"),
        (f"src\ttgt\tlabel\n{GOOD}\t1\n{BAD}\tmaybe\n", "line 3: the label is 'maybe'"),
    ],
)
def test_labels_that_cannot_be_obeyed_are_refused(marks: str, message: str) -> None:
    with pytest.raises(JodiError, match=message):
        filter_corpus(written(IN, GOOD), labels=written(Path("marks.tsv"), marks), model=StandIn())


def test_labels_may_be_added_to_some_rows_of_a_scored_file() -> None:
    marks = "src\ttgt\tscore\tkeep\treason\tLabel\r\n"
    marks += f"{BAD}\t0.1\t0\tunrelated\t1.0\r\n{ALSO_GOOD}\t0.9\t1\t\t\r\n{GOOD}\t0.9\t1\t\t0\r\n"
    labels = written(Path("marks.tsv"), marks)
    filter_corpus(written(IN, lines(GOOD, BAD, ALSO_GOOD)), output=OUT, labels=labels, model=StandIn())
    assert text_of(OUT) == lines(BAD, ALSO_GOOD)


def test_stored_scores_of_undeclared_languages_do_not_compete() -> None:
    rows = [f"{GOOD}\t0.9000\t1\t", f"{TAMIL}\t0.8000\t1\t", "The tea is hot.\tचाय गर्म है।\t0.7000\t1\t"]
    filter_corpus(written(IN, SCORED_HEADER + lines(*rows)), output=OUT, best_translation=True)
    assert text_of(OUT) == SCORED_HEADER + lines(*rows[:2])


@pytest.mark.parametrize(
    ("name", "layout"),
    [
        ("in.tsv", "id\tsrc\ttgt\r\n&amp;\t{}\tचाय\r\n2\t Milk \tदूध\r\n"),
        (
            "in.jsonl",
            '{{"id": "&amp;", "src": "{}", "tgt": "चाय"}}\n{{"id":"2","src":" Milk ","tgt":"दूध"}}\n',
        ),
    ],
)
def test_repair_mends_the_sentences_and_nothing_else(name: str, layout: str) -> None:
    source, output = written(Path(name), layout.format("It&#39;s tea")), Path(f"out{name[2:]}")
    filter_corpus(source, output=output, model=StandIn())
    assert text_of(output) == text_of(source)
    filter_corpus(source, output=output, repair=True, model=(scorer := StandIn()))
    assert text_of(output) == layout.format("It's tea")
    assert scorer.scored[0] == ("It's tea", "चाय")


def test_the_best_translation_is_chosen_within_a_language() -> None:
    rows = [f"The tea is hot.\tचाय grade {grade}" for grade in (70, 95, 95, 20)]
    rows[2] = rows[2].replace("चाय", "गरम चाय").lower()
    written(IN, lines(*rows, TAMIL, "The tea is hot?\tक्या चाय गरम है?"))
    summary = filter_corpus(IN, output=OUT, rejected=REJECTED, best_translation=True, model=Polyglot())
    assert text_of(OUT) == lines(rows[1], TAMIL, "The tea is hot?\tक्या चाय गरम है?")
    assert summary.reasons == {"second best": 2, "missing in tgt": 1}
    assert "second best: line 2 is a better translation" in text_of(REJECTED)
    filter_corpus(IN, output=OUT, best_translation=True, keep_top=2, model=Polyglot())
    assert text_of(OUT) == lines(rows[1], TAMIL)


@pytest.mark.parametrize("seed", range(5))
def test_the_best_translations_are_those_of_a_greedy_matching(seed: int) -> None:
    chance = random.Random(seed)
    pairs = chance.sample([(f"Sentence {a}", f"वाक्य {b}") for a in range(12) for b in range(12)], 25)
    scores = {pair: chance.randrange(50, 60) / 100 for pair in pairs}
    expected: list[tuple[str, str]] = []
    for pair in sorted(pairs, key=lambda pair: -scores[pair]):
        if not any(set(pair) & set(taken) for taken in expected):
            expected.append(pair)
    written(IN, SCORED_HEADER + lines(*(f"{a}\t{b}\t{scores[a, b]:.4f}\t1\t" for a, b in pairs)))
    filter_corpus(IN, output=OUT, best_translation=True)
    assert {tuple(line.split("\t")[:2]) for line in text_of(OUT).splitlines()[1:]} == set(expected)


def test_the_best_translation_among_units_on_one_line() -> None:
    unit = '<tu><tuv xml:lang="en"><seg>Marks</seg></tuv><tuv xml:lang="hi"><seg>अंक grade {}</seg></tuv></tu>'
    source = written(
        Path("in.tmx"), f"<tmx><header/><body>{''.join(map(unit.format, (70, 90, 80)))}</body></tmx>"
    )
    filter_corpus(source, output="out.jsonl", best_translation=True, model=StandIn())
    assert "grade 90" in json.dumps(json.loads(text_of(Path("out.jsonl"))))


def test_only_duplicates_need_to_match_exactly() -> None:
    written(IN, lines("Group O+\tसमूह O+", "Group O-\tसमूह O-", "It&apos;s hot.\tगरम है।", "It's hot.\tगरम है।"))
    assert filter_corpus(IN, output=OUT, model=StandIn()).reasons == {"duplicate": 1}
    assert filter_corpus(IN, output=OUT, allow="duplicate", model=StandIn()).kept == 4
    for sentence, matches in (("group o", 2), ("It's hot", 2), ("It&#39;s hot", 2), ("Nothing like it", 0)):
        summary = filter_corpus(IN, output=OUT, exclude=written(Path("test.en"), sentence), model=StandIn())
        assert summary.excluded == matches
        assert f"--exclude matched {matches} of the rows" in str(summary)


def test_the_record_has_the_settings_and_counts_but_no_path(tmp_path: Path) -> None:
    source = written(tmp_path / "in.tsv", lines(GOOD, BAD, TAMIL, GOOD))
    test_set = written(tmp_path / "test.tsv", ALSO_GOOD)
    filter_corpus(source, output=OUT, exclude=test_set, keep_top="50%", record="job.json", model=Polyglot())
    record = json.loads(text_of(Path("job.json")))
    assert tmp_path.name not in json.dumps(record)
    assert (record["format"], record["input"], record["rows"], record["kept"]) == (1, "in.tsv", 4, 2)
    assert (record["settings"]["keep_top"], record["settings"]["exclude"]) == ("50%", ["test.tsv"])
    assert record["languages"]["hin"] == {"rows": 2, "kept": 1, "reasons": {"missing in tgt": 1}}
    assert "jodi" in record["versions"]


def test_each_sentence_is_written_under_its_own_language() -> None:
    backwards = "\t".join(ALSO_GOOD.split("\t")[::-1])
    written(IN, lines(GOOD, backwards, TAMIL))
    filter_corpus(IN, output="out.tmx", model=Polyglot())
    assert re.findall(r'xml:lang="(\w+)"', text_of(Path("out.tmx"))) == ["en", "hi", "hi", "en", "en", "ta"]
    filter_corpus(IN, output=["out.hi", "out.en"], model=Polyglot())
    assert text_of(Path("out.en")) == lines("The tea is hot.", "Close the door.", "The tea is hot.")
    filter_corpus("out.hi", "out.en", output=["again.en", "again.hi"], model=Polyglot())
    assert text_of(Path("again.hi")) == text_of(Path("out.hi"))


def test_stored_scores_obey_a_list_of_languages() -> None:
    written(IN, SCORED_HEADER + lines(f"{GOOD}\t0.9000\t1\t", f"{TAMIL}\t0.9000\t1\t"))
    summary = filter_corpus(IN, output=OUT, language="Tamil", threshold=0.1)
    assert (summary.kept, summary.other_languages) == (1, {"Hindi": 1})
    assert TAMIL in text_of(OUT)


def test_a_row_that_was_kept_by_hand_is_counted_as_marked() -> None:
    written(IN, SCORED_HEADER + lines(f"{BAD}\t0.1000\t1\tunrelated"))
    assert filter_corpus(IN, output=OUT).exceptions == {"marked right": 1}


def test_repair_leaves_each_sentence_in_its_language_s_column() -> None:
    table = "en\thi\tta\nIt{}s hot.\tगरम है।\t\nIt{}s tea.\t\tதேநீர்.\n"
    filter_corpus(written(IN, table.replace("{}", "&#39;")), output=OUT, repair=True, model=StandIn())
    assert text_of(OUT) == table.replace("{}", "'")


def test_a_test_sentence_does_not_hide_in_tags() -> None:
    written(IN, lines("<p>The tea is <b>hot</b>.</p>\t<p>चाय गरम है।</p>", ALSO_GOOD))
    test_set = written(Path("test.txt"), "The tea is hot.\n")
    assert filter_corpus(IN, output=OUT, exclude=test_set, model=StandIn()).excluded == 1
