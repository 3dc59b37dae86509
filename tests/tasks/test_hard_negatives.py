"""The labse-hard recipe, corpora of many languages, and what a card says of filtering."""

import numpy as np
import pytest
import torch
from torch.nn.functional import cross_entropy, softplus

import jodi
from jodi.corpus.options import ReadOptions
from jodi.corpus.row_languages import CorpusLanguages
from jodi.corpus.store import PairStore
from jodi.hub.runs import model_card
from jodi.runs.run import load_model
from jodi.tasks.batches import IGNORED
from jodi.tasks.pairs import task as pair_task
from jodi.tasks.pairs.kinds import MEASURED_KINDS
from jodi.tasks.pairs.negatives import ExampleMaker
from jodi.tasks.pairs.ranking import ranking_loss
from jodi.text.scripts import dominant_script
from jodi.training.recipe import load_recipe
from support import record_of, sample_pairs, write_pairs


def test_each_false_pair_is_ranked_under_its_own_true_one():
    logits = torch.randn(7, 2, generator=torch.Generator().manual_seed(0))
    labels, margins = torch.tensor([0, 1, 0, 0, 1, 0, IGNORED]), logits[:, 1] - logits[:, 0]
    balanced = sum(cross_entropy(logits[labels == label], labels[labels == label]) for label in (0, 1)) / 2
    ranking = softplus(margins[[2, 3, 5]] - margins[[1, 1, 4]]).mean()
    assert ranking_loss(logits, labels, 0.5) == pytest.approx(balanced + 0.5 * ranking)


def test_labse_hard_learns_from_batches_that_keep_a_pair_with_its_false_ones(
    tiny_model, corpus, tmp_path, monkeypatch
):
    batches = []

    def watched(logits, labels, weight):
        batches.append(labels.tolist())
        return ranking_loss(logits, labels, weight)

    monkeypatch.setattr(pair_task, "ranking_loss", watched)
    negatives = load_recipe("labse-hard").negatives
    assert {"word", "opposite", *MEASURED_KINDS} <= negatives.keys()
    # A tiny model can learn these two kinds, and `nearest` would download an encoder.
    settings = {
        "negatives": ["copy", "addition"],
        "learning_rate": 5e-3,
        "num_train_epochs": 5,
        "max_tokens": 24,
    }
    run = jodi.train(
        "labse-hard", model=tiny_model, data=corpus, output_dir=tmp_path, precision="fp32", batch_size=8,
        gradient_accumulation_steps=2, freeze_embeddings=False, **settings,
    )  # fmt: skip
    assert all(batch[0] == 1 and batch[-1] == 0 and batch.count(1) <= 4 for batch in batches)
    assert [1, 0, 0] * 4 in batches
    losses = [entry["loss"] for entry in record_of(run)["history"] if "loss" in entry]
    assert losses[0] == pytest.approx(2 * np.log(2), abs=0.02) and np.mean(losses[-10:]) < 0.8 * losses[0]


def test_false_pairs_keep_to_each_row_s_own_language(tmp_path):
    to_gujarati = {code: code + 0x180 for code in range(0x901, 0x94E)}
    pairs = sample_pairs()[:80]
    rows = [(src, tgt.translate(to_gujarati) if place % 2 else tgt) for place, (src, tgt) in enumerate(pairs)]
    store = PairStore.open([write_pairs(tmp_path / "mixed.tsv", rows)], ReadOptions())
    languages = CorpusLanguages(store)
    assert {language.code for language in languages.found} == {"hin", "guj"}
    mix = dict.fromkeys(["shuffled", "neighbour", "addition", "splice", "omission"], 1.0)
    groups = list(ExampleMaker(store, np.arange(80), 0, languages, mix, 3).groups(range(80)))
    assert {pair.kind for group in groups for pair in group[1:]} == mix.keys()
    assert all(len({dominant_script(pair.tgt) for pair in group} - {"Latin"}) == 1 for group in groups)


@pytest.mark.parametrize(
    ("true_kept", "names_caught", "objection"),
    [(0.95, 0.9, ""), (0.7, 0.9, "keeps only 70%"), (0.95, 0.2, "kinds through: name")],
)
def test_a_card_recommends_filtering_only_if_the_catch_rates_do(tiny_run, true_kept, names_caught, objection):
    run = load_model(tiny_run)
    kinds = {kind: {"examples": 50, "caught": 0.9, "caught_at_95": 0.9} for kind in MEASURED_KINDS}
    kinds["name"]["caught"] = names_caught
    run.record.results["noise"] = {"true_kept": true_kept, "kinds": kinds}
    card = model_card(run.task, run.record, "asha/judge")
    assert ("--model asha/judge" in card) == ("parallel-corpus-filtering" in card) == (not objection)
    assert objection in card
