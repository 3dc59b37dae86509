import json
import os
import shutil

import pytest
from datasets import Dataset
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

import jodi
from jodi import JodiError
from jodi.runs.run import load_model
from jodi.training.checkpoints import Schedule
from jodi.training.recipe import load_recipe
from loopback_hub import Repo
from support import (
    ROOT,
    flags,
    free_port,
    killed_at,
    largest_difference,
    program,
    record_of,
    run_command,
    sample_pairs,
    weights_of,
    write_pairs,
)
from task_support import opinions, posts, tagged_sentences, with_names, write_conll, write_task_data

TASKS = ["tagging", "classification", "translation"]


@pytest.mark.parametrize("task", ["tagging", "classification"])
def test_a_labeller_learns(task_runs, task):
    results = record_of(task_runs[task])["results"]
    assert results["test"]["accuracy"] > 0.8
    assert (results["baseline"]["name"], results["baseline"]["accuracy"]) == ("Linear SVM", 1)


def test_a_translator_learns(task_runs):
    losses = [
        entry["eval_loss"] for entry in record_of(task_runs["translation"])["history"] if "eval_loss" in entry
    ]
    assert losses[-1] < losses[0] * 0.8
    run = load_model(task_runs["translation"])
    assert run.task.languages == ("Hinglish", "English")
    assert run.predictor.translate(["@user movie accha hai"])[0].count("@user the") == 1


def test_bio_tags_get_entity_figures_and_long_sentences_train_whole(train_task, tmp_path):
    data = write_conll(tmp_path / "ner.conll", with_names(tagged_sentences(60)))
    record = record_of(train_task("tagging", tmp_path / "run", data=data, max_tokens=8, num_train_epochs=4))
    assert record["results"]["test"]["entity_f1"] > 0.5
    assert record["data"]["training_examples"] > 2 * record["data"]["rows"]["train"]
    assert record["data"]["truncated_examples"] == 0


def test_a_pair_s_topic_does_not_tie_all_rows_together(train_task, tmp_path):
    rows = [(topic, text, label) for text, label in opinions(40) for topic in ("food", "film")]
    data = write_pairs(tmp_path / "topics.tsv", rows, ("text", "text_pair", "label"))
    record = record_of(train_task("classification", tmp_path / "run", data=data, max_steps=2))
    assert (record["text_pairs"], record["data"]["rows"]["test"]) == (True, 8)


@pytest.mark.parametrize("task", TASKS)
def test_resuming_and_smaller_pieces_change_nothing(train_task, tmp_path, task):
    settings = {"max_steps": 6, "save_steps": 2, "spelling_variants": 1, "generation_num_beams": 4}
    whole = train_task(task, tmp_path / "whole", **settings)
    with killed_at(Schedule, "on_step_begin", 4):
        train_task(task, tmp_path / "broken", **settings)
    assert largest_difference(whole, train_task(task, tmp_path / "broken", **settings)) == 0
    data = record_of(whole)["data"]
    assert data["training_examples"] == 2 * data["rows"]["train"]

    settings = {"max_steps": 2, "hidden_dropout_prob": 0}
    settings |= {} if task == "translation" else {"attention_probs_dropout_prob": 0}
    one, three = (
        record_of(train_task(task, tmp_path / f"{pieces}", gradient_accumulation_steps=pieces, **settings))[
            "history"
        ]
        for pieces in (1, 3)
    )
    for key in ("loss", "grad_norm", "eval_loss"):
        assert [entry.get(key, 0) for entry in three] == pytest.approx(
            [entry.get(key, 0) for entry in one], rel=1e-3
        )


def test_two_processes_train_and_test_a_tagger_as_one_does(train_task, tiny_model, tmp_path):
    data = write_task_data("tagging", tmp_path / "data", 80)
    settings = {"model": tiny_model, "data": data, "max_steps": 3, "batch_size": 15, "precision": "fp32"}
    settings |= {"hidden_dropout_prob": 0, "attention_probs_dropout_prob": 0}
    run_command(
        program("accelerate"), "launch", "--multi_gpu", "--num_processes", 2, "--main_process_ip", "127.0.0.1",
        "--main_process_port", free_port(), "train.py", "--recipe", "pos", "--use-cpu",
        *flags(**settings, output_dir=tmp_path / "two"),
        cwd=ROOT, env=os.environ | {"GLOO_SOCKET_IFNAME": "lo"},
    )  # fmt: skip
    one = jodi.train("pos", **settings, output_dir=tmp_path / "one")
    assert largest_difference(one, tmp_path / "two") < 1e-4
    assert record_of(one)["results"] == record_of(tmp_path / "two")["results"]


@pytest.mark.parametrize("task", TASKS)
def test_lora_is_merged_into_a_plain_model(train_task, task_runs, tmp_path, task):
    run = train_task(task, tmp_path / "run", lora=True, max_steps=2)
    assert weights_of(run).keys() == weights_of(task_runs[task]).keys()
    assert record_of(run)["parameters"]["trained"] < record_of(task_runs[task])["parameters"]["trained"] * 2


def test_the_embeddings_take_their_own_learning_rate(train_task, tmp_path):
    slow, fast = (
        weights_of(
            train_task(
                "tagging", tmp_path / str(rate), max_steps=1, warmup_steps=0, embedding_learning_rate=rate
            )
        )
        for rate in (0.01, 0.11)
    )
    moved = {name: float((slow[name] - fast[name]).abs().max()) for name in slow}
    assert moved.pop("bert.embeddings.word_embeddings.weight") == pytest.approx(0.1, rel=0.01)
    assert max(moved.values()) == 0


@pytest.mark.parametrize("kind", ["mt5", "nllb"])
def test_english_to_hindi_with_a_multilingual_model(train_task, tiny_translators, tmp_path, kind):
    data = write_pairs(tmp_path / "mined.tsv", sample_pairs()[:40])
    settings = {"model": tiny_translators[kind], "data": data, "max_steps": 30, "generation_num_beams": 1}
    run = load_model(
        train_task("translation", tmp_path / "run", f"hinglish-{kind}", **settings, learning_rate=2e-2)
    )
    assert run.task.languages == ("English", "Hindi")
    losses = [entry["eval_loss"] for entry in run.record.history if "eval_loss" in entry]
    assert losses[-1] < losses[0]

    tokenizer, model = (
        AutoTokenizer.from_pretrained(run.model),
        AutoModelForSeq2SeqLM.from_pretrained(run.model),
    )
    inputs = tokenizer("The train is late.", return_tensors="pt")
    tokens = tokenizer.convert_ids_to_tokens(model.generate(**inputs)[0])
    if kind == "nllb":
        assert (tokenizer.decode(inputs["input_ids"][0][0]), tokens[1]) == ("eng_Latn", "hin_Deva")
    assert not run.predictor.translate(["The train is late."])[0].count("_Deva")


def test_nllb_reads_hinglish_under_hindi_s_code(train_task, tiny_translators, tmp_path):
    run = train_task("translation", tmp_path, "hinglish-nllb", model=tiny_translators["nllb"], max_steps=1)
    tokenizer = AutoTokenizer.from_pretrained(run / "model")
    assert (tokenizer.src_lang, tokenizer.tgt_lang) == ("hin_Deva", "eng_Latn")


def test_a_second_stage_starts_from_the_first_and_remembers_it(train_task, task_runs, tmp_path):
    first = task_runs["translation"]
    data = write_pairs(tmp_path / "real.tsv", posts(40, seed=1), ("hinglish", "english"))
    second = train_task("translation", tmp_path / "run", model=first, data=data, max_steps=1, warmup_steps=1)
    assert largest_difference(first, second) == 0
    assert set(load_model(first).seen()) < set(load_model(second).seen())
    assert "trained for translation on 97 rows" in jodi.publish(second, "asha/two", dry_run=True).card


def test_a_pair_that_is_too_long_is_left_out_and_counted(train_task, tmp_path):
    rows = [*posts(40), *((f"bahut {number} " * 30, f"very {number}") for number in range(10))]
    data = write_pairs(tmp_path / "long.tsv", rows, ("hinglish", "english"))
    data = record_of(train_task("translation", tmp_path / "run", data=data, max_steps=1, max_tokens=24))[
        "data"
    ]
    assert (
        data["dropped"]["train examples over 24 tokens or with no word in the target"]
        == data["rows"]["train"] - data["training_examples"]
        > 0
    )


def test_the_pos_recipe_reads_both_treebanks_from_the_hub(hub, tiny_model, tmp_path):
    card, files = "---\nconfigs:\n", {}
    for seed, name in enumerate(("hi_pud", "en_pud")):
        sentences = [list(zip(*rows, strict=True)) for rows in tagged_sentences(30, seed)]
        rows = [
            {"text": "ignored", "tokens": words, "upos": tags, "xpos": words} for words, tags in sentences
        ]
        Dataset.from_list(rows).to_parquet(tmp_path / "part.parquet")
        files[f"parquet/{name}/test.parquet"] = (tmp_path / "part.parquet").read_bytes()
        card += (
            f"- config_name: {name}\n  data_files:\n  - {{split: test, path: parquet/{name}/test.parquet}}\n"
        )
    hub.datasets["universal-dependencies/universal_dependencies"] = Repo(
        files | {"README.md": f"{card}---\n".encode()}
    )
    record = record_of(jodi.train("pos", model=tiny_model, output_dir=tmp_path / "pos", max_steps=1))
    assert (record["labels"], record["data"]["rows_read"]) == (["en", "hi"], 60)


def test_the_translation_recipe_reads_phinc_from_the_hub(hub, tiny_translators, tiny_similarity, tmp_path):
    text = "Sentence,English_Translation\n" + "".join(f"{source},{target}\n" for source, target in posts(60))
    hub.datasets["LingoIITGN/PHINC"] = Repo({"PHINC.csv": text.encode()})
    record = record_of(
        jodi.train("hinglish-t5", model=tiny_translators["t5"], output_dir=tmp_path / "run", max_steps=1)
    )
    assert (record["source_language"], record["data"]["rows_read"]) == ("Hinglish", 60)


@pytest.mark.parametrize("recipe", ["hinglish-lid", "nepali-lid", "hinglish-sentiment"])
def test_a_recipe_without_a_hub_copy_says_where_its_data_is(recipe):
    with pytest.raises(JodiError, match=r"(?s)https://.*--data FILE"):
        jodi.train(recipe)


def test_mistakes_are_refused_before_training(train_task, tiny_model, corpus, tmp_path):
    with pytest.raises(JodiError, match="cannot write the target's Devanagari script"):
        train_task("translation", tmp_path, data=corpus)
    with pytest.raises(JodiError, match="no decoder"):
        train_task("translation", tmp_path, model=tiny_model)
    with pytest.raises(JodiError, match="Labels must repeat"):
        train_task("classification", tmp_path, data=corpus, src_column="src", label_column="tgt")
    same = write_pairs(tmp_path / "same.tsv", [(text, "Yes") for text, _ in opinions(30)], ("text", "label"))
    with pytest.raises(JodiError, match="nothing to learn"):
        train_task("classification", tmp_path, data=same)
    with pytest.raises(JodiError, match="spelling_variants is a setting for"):
        load_recipe("mbert", spelling_variants=1)
    assert [path.name for path in tmp_path.iterdir()] == ["same.tsv"]


def test_another_task_s_model_cannot_filter(task_runs):
    with pytest.raises(JodiError, match="tagging model, not a pair model"):
        jodi.Scorer(task_runs["tagging"]).score([sample_pairs()[0]])


def test_a_run_from_before_the_other_tasks_still_opens(train_tiny, tiny_run, unseen_corpus, tmp_path):
    run = shutil.copytree(tiny_run, tmp_path / "old")
    later = {
        "task", "label_column", "source_language", "target_language", "spelling_variants", "embedding_learning_rate",
        "generation_num_beams", "data_origin", "blend_linear",
    }  # fmt: skip
    record = {key: value for key, value in record_of(run).items() if key not in ("earlier_stages", "labels")}
    for part in ("recipe", "identity"):
        record[part] = {key: value for key, value in record[part].items() if key not in later}
    (run / "run.json").write_text(json.dumps(record))
    assert record_of(train_tiny(run)) == record
    assert (
        jodi.publish(run, "asha/old", dry_run=True).card
        == jodi.publish(tiny_run, "asha/old", dry_run=True).card
    )
    assert (
        record_of(train_tiny(tmp_path / "next", model=run, max_steps=1))["earlier_stages"][0]["task"]
        == "pairs"
    )
