import csv
import json
import shutil

import lxml.html
import numpy as np
import pytest
from sklearn.metrics import accuracy_score, f1_score, log_loss, roc_auc_score

import jodi
from jodi.corpus.pairs import Pair, read_pairs
from jodi.report.significance import bootstrap, interval
from jodi.runs.run import load_model
from jodi.tasks.pairs.baselines import PairBaselines
from jodi.tasks.pairs.evaluation import PairEvaluation, mcnemar
from jodi.tasks.pairs.metrics import pair_tally
from support import record_of, sample_pairs, write_pairs

HOSTILE = ("=1+1 <script>alert(1)</script> | [link](http://x.invalid) *bold*", "<img src=x> यह सिर्फ़ पाठ है।")


@pytest.fixture
def quick(monkeypatch):
    """No downloaded model and no pictures, for tests about which examples are scored."""

    def unavailable(*_):
        raise jodi.JodiError("No network.")

    monkeypatch.setattr(PairBaselines, "cosine", unavailable)
    monkeypatch.setattr("jodi.report.systems.scorer_system", unavailable)
    monkeypatch.setattr("jodi.tasks.pairs.evaluation.embedding_views", lambda *_: ([], []))
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda *_, **__: None)


@pytest.fixture(scope="module")
def reseeded_run(train_tiny, tmp_path_factory):
    return train_tiny(tmp_path_factory.mktemp("runs") / "reseeded", seed=7)


def by_name(summary):
    return {system["name"]: system for system in summary["systems"]}


@pytest.mark.real_model
def test_a_whole_report(tiny_run, reseeded_run, tmp_path):
    data = write_pairs(tmp_path / "test.tsv", [HOSTILE, *sample_pairs()[300:330]])
    summary = jodi.evaluate([tiny_run, reseeded_run], data, output_dir=tmp_path)
    rows = by_name(summary)
    assert list(rows) == ["tiny", "reseeded", "Ensemble", "Length ratio", "MiniLM cosine", "Built-in scorer"]
    assert rows["MiniLM cosine"]["metrics"]["accuracy"] > 0.9
    assert rows["Built-in scorer"]["noise"]["kinds"]["copy"]["caught"] == 1
    assert {np.sum(row["confusion"]) for row in rows.values()} == {62}
    assert json.loads((tmp_path / "metrics.json").read_text(encoding="utf-8")) == summary

    accuracies = [rows[name]["metrics"]["accuracy"] for name in ("tiny", "reseeded")]
    (spread,) = summary["spreads"]
    assert spread["over"] == "seeds"
    assert spread["metrics"]["accuracy"] == pytest.approx(
        {"mean": np.mean(accuracies), "sd": np.std(accuracies, ddof=1)}
    )

    assert (tmp_path / "figures/roc.pdf").read_bytes().startswith(b"%PDF")
    page = lxml.html.parse(tmp_path / "report.html")
    assert [source[:22] for source in page.xpath("//@src")] == ["data:image/png;base64,"] * 6
    assert not page.xpath("//script | //link")
    with (tmp_path / "cosines.csv").open(encoding="utf-8-sig", newline="") as stream:
        cosines = list(csv.DictReader(stream))
    assert len(cosines) == 2 * 2 * 2 * 62 and f"'{HOSTILE[0]}" in {row["src"] for row in cosines}


def test_figures_match_the_model_and_users_text_stays_text(quick, tiny_run, tmp_path):
    pairs = [HOSTILE, *sample_pairs()[300:307]]
    scores = np.array(load_model(tiny_run).predictor.predict(pairs))
    labels = [int(scores[0] < 0.5), 1, 0, 1, 0, 1, 1, 0]
    data = write_pairs(
        tmp_path / "test.tsv",
        [(*pair, label) for pair, label in zip(pairs, labels, strict=True)],
        ("src", "tgt", "label"),
    )
    summary = jodi.evaluate(tiny_run, data, output_dir=tmp_path)
    metrics = by_name(summary)["tiny"]["metrics"]
    assert (metrics["accuracy"], metrics["loss"]) == pytest.approx(
        (accuracy_score(labels, scores > 0.5), log_loss(labels, scores)), abs=1e-4
    )
    page = lxml.html.parse(tmp_path / "report.html")
    assert set(HOSTILE) <= {cell.text_content() for cell in page.xpath("//td")}
    assert not page.xpath("//script")
    markdown = (tmp_path / "report.md").read_text(encoding="utf-8")
    assert r"&lt;script&gt;alert(1)&lt;/script&gt; \| \[link\](http\://x.invalid) \*bold\*" in markdown
    assert "MiniLM cosine was not run. No network." in markdown

    with (tmp_path / "predictions.csv").open(encoding="utf-8-sig", newline="") as stream:
        predictions = list(csv.DictReader(stream))
    assert [float(row["tiny"]) for row in predictions] == pytest.approx(scores, abs=1e-4)
    assert predictions[0]["src"] == f"'{HOSTILE[0]}"
    assert f"{metrics['accuracy']:.4f}" in (tmp_path / "results.tex").read_text(encoding="utf-8")
    assert summary["command"] == f"jodi evaluate {tiny_run} --data {data}"


def test_the_report_opens_by_saying_that_a_baseline_wins(quick, tiny_run, unseen_corpus, tmp_path):
    run = shutil.copytree(tiny_run, tmp_path / "50%_of_{it}")
    jodi.evaluate(run, unseen_corpus, output_dir=tmp_path)
    page = lxml.html.parse(tmp_path / "report.html")
    verdict, as_filter = (paragraph.text_content() for paragraph in page.xpath("//p")[:2])
    assert verdict.startswith("The run “50%_of_{it}” is beaten by the strongest baseline, “Length ratio”.")
    assert "do not support cleaning a corpus" in as_filter
    assert any(cell.text_content().endswith(" of 40") for cell in page.xpath("//td[@style]"))
    assert r"50\%\_of\_\{it\} & " in (tmp_path / "results.tex").read_text(encoding="utf-8")


def test_sentences_that_a_run_was_trained_on_are_left_out(quick, tiny_run, tmp_path):
    held_out = {line[0] for line in read_pairs([tiny_run / "test.parquet"])}
    trained = [pair for pair in sample_pairs()[:120] if pair[0] not in held_out]
    overlapping = [(trained[0][0].upper(), "कुछ और।"), ("Something else.", trained[1][1]), trained[2]]
    data = write_pairs(tmp_path / "test.tsv", overlapping + sample_pairs()[300:310])
    about = jodi.evaluate(tiny_run, data, output_dir=tmp_path)["data"]
    assert (about["dropped"], about["examples"], about["overlap_not_checked"]) == (
        {PairEvaluation.seen_reason: 3},
        20,
        [],
    )
    with pytest.raises(jodi.JodiError, match="no run was trained on"):
        jodi.evaluate(tiny_run, write_pairs(data, trained), output_dir=tmp_path)


def test_a_bare_model_needs_data_and_its_overlap_is_unchecked(
    quick, tiny_run, tiny_model, unseen_corpus, tmp_path
):
    bare = shutil.copytree(tiny_run / "model", tmp_path / "bare")
    with pytest.raises(jodi.JodiError, match="--data"):
        jodi.evaluate(bare, output_dir=tmp_path)
    assert jodi.evaluate(bare, unseen_corpus, output_dir=tmp_path, max_rows=10)["data"]["examples"] == 20
    assert "could not be checked for bare" in (tmp_path / "report.md").read_text(encoding="utf-8")
    with pytest.raises(jodi.JodiError, match="not a pair model"):
        jodi.evaluate(tiny_model, unseen_corpus, output_dir=tmp_path)


def test_without_data_the_runs_common_held_out_split_is_used(quick, train_tiny, tiny_run, tmp_path):
    recorded = by_name(jodi.evaluate(tiny_run, output_dir=tmp_path))["tiny"]["metrics"]
    assert recorded["loss"] == pytest.approx(record_of(tiny_run)["results"]["test"]["loss"], abs=1e-4)
    smaller = train_tiny(tmp_path / "smaller", max_rows=60, max_steps=1)
    assert jodi.evaluate([tiny_run, smaller], output_dir=tmp_path)["data"]["examples"] == 12
    apart = jodi.evaluate(
        [tiny_run, train_tiny(tmp_path / "resplit", split_seed=5, max_steps=1)], output_dir=tmp_path
    )
    assert [group["systems"][0]["name"] for group in (apart, *apart["other_groups"])] == ["tiny", "resplit"]
    assert (tmp_path / "group-2-predictions.csv").exists()


def test_folds_give_a_mean_and_spread(quick, train_tiny, tiny_run, unseen_corpus, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folds = train_tiny(tmp_path / "runs/folded", folds=3, max_steps=2)
    recorded = [record_of(folds / f"fold-{number}")["results"]["test"]["loss"] for number in (1, 2, 3)]
    summary = jodi.evaluate()
    assert summary["data"]["examples"] == 240
    assert summary["spreads"][0]["metrics"]["loss"] == pytest.approx(
        {"mean": np.mean(recorded), "sd": np.std(recorded, ddof=1)}, abs=1e-4
    )
    assert jodi.evaluate(data=unseen_corpus)["spreads"][0]["count"] == 3
    assert jodi.evaluate([folds, tiny_run])["data"]["examples"] == 24


def test_published_figures_on_other_data_are_marked_not_comparable(quick, hub, tiny_model, corpus, tmp_path):
    hub.add_model("google-bert/bert-base-multilingual-cased", tiny_model)
    jodi.evaluate(
        jodi.train("mbert", data=corpus, max_steps=1, output_dir=tmp_path / "mbert"), output_dir=tmp_path
    )
    row = "| mbert | published | 0.9849 | 0.9851 | 0.0721 | 0.0684 | not comparable"
    assert row in (tmp_path / "report.md").read_text(encoding="utf-8")


def test_resampled_metrics_agree_with_scikit_learn():
    random = np.random.default_rng(0)
    labels, weights = random.integers(2, size=200), random.integers(4, size=200)
    scores = (0.05 + 0.2 * labels + 0.7 * random.random(200)).round(1).clip(0.1, 0.9)
    metrics = pair_tally([Pair("", "", label) for label in labels], scores).weighted(weights)
    for name, metric, answers in (
        ("auc", roc_auc_score, scores),
        ("f1", f1_score, scores >= 0.5),
        ("loss", log_loss, scores),
    ):
        assert metrics[name] == pytest.approx(metric(labels, answers, sample_weight=weights))


def test_the_interval_has_the_binomial_width_and_mcnemar_the_exact_value():
    labels, right = np.arange(400) % 2, np.arange(400) < 320
    examples = [Pair(str(place), "", label) for place, label in enumerate(labels)]
    draws = bootstrap(pair_tally(examples, np.where(labels == right, 0.9, 0.1)))
    assert interval(draws["accuracy"]) == pytest.approx([0.8 - 0.039, 0.8 + 0.039], abs=0.006)
    first = np.arange(12) < 9
    assert mcnemar(first, np.arange(12) == 10)["p_value"] == pytest.approx(22 / 1024)
    assert mcnemar(first, first)["p_value"] == 1
