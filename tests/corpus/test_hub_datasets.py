import io

import pyarrow
import pytest
from huggingface_hub import constants
from pyarrow.parquet import write_table

import jodi
from jodi.corpus.options import ReadOptions
from jodi.corpus.pairs import read_pairs
from loopback_hub import Repo

HINDI = [('"Wait here.', '"यहाँ रुको।'), ("NA", "लागू नहीं"), ("007", "007")]
MARATHI = [("It is raining.", "पाऊस पडत आहे.")]


def read(source, language=None):
    return [pair[:2] for pair in read_pairs([source], ReadOptions(language))]


def parquet(rows):
    buffer = io.BytesIO()
    write_table(pyarrow.Table.from_pylist(rows), buffer)
    return buffer.getvalue()


def test_bpcc_is_read_as_written_and_only_the_wanted_language_is_fetched(hub, monkeypatch):
    hub.add_bpcc(HINDI, MARATHI)
    assert read("ai4bharat/BPCC") == HINDI
    assert not any("mar_Deva" in request for request in hub.requests)
    assert read("ai4bharat/BPCC", "Marathi") == read("ai4bharat/BPCC:bpcc-seed-latest:mar_Deva") == MARATHI
    with pytest.raises(jodi.JodiError, match=r"no split tam_Taml.*hin_Deva, mar_Deva"):
        read("ai4bharat/BPCC", "ta")
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert read("ai4bharat/BPCC") == HINDI


@pytest.mark.parametrize("served", [True, False])
def test_without_access_to_bpcc_no_model_is_fetched(hub, monkeypatch, tmp_path, served):
    if served:
        hub.add_bpcc(HINDI, MARATHI)
    monkeypatch.delenv("HF_TOKEN")
    with pytest.raises(jodi.JodiError, match=r"(?s)gated.*accept its terms.*hf auth login.*--data"):
        jodi.train("hindbert", output_dir=tmp_path / "run")
    assert not any("hindi-bert" in request for request in hub.requests)
    assert not (tmp_path / "run").exists()


def test_a_config_is_chosen_by_language_and_translation_columns_are_read(hub):
    card = "".join(
        f"- config_name: {name}\n  data_files:\n  - {{split: train, path: {name}/train-*}}\n"
        for name in ("en-fr", "en-hi")
    )
    rows = [{"translation": {"en": src, "hi": tgt}} for src, tgt in HINDI]
    hub.datasets["lab/many"] = Repo(
        {"README.md": f"---\nconfigs:\n{card}---\n".encode(), "en-hi/train-0.parquet": parquet(rows)}
    )
    assert read("lab/many") == HINDI


@pytest.mark.parametrize("name", ["data/train-0.parquet", "pairs.parquet"])
def test_a_dataset_without_a_card_gives_its_training_files(hub, name):
    files = {
        name: parquet([{"src": src, "tgt": tgt} for src, tgt in HINDI]),
        "data/test-0.parquet": parquet([{"src": "No.", "tgt": "नहीं।"}]),
    }
    hub.datasets["lab/plain"] = Repo(files)
    assert read("lab/plain") == HINDI


def test_a_mistyped_file_name_is_not_sent_to_the_hub(hub):
    with pytest.raises(jodi.JodiError, match="no such file"):
        read("secret/corpus.tsv")
    assert hub.requests == []


@pytest.mark.parametrize("card", [b"# BPCC\n", None])
def test_bpcc_is_found_by_its_file_name_if_its_card_lists_nothing(hub, monkeypatch, card):
    hub.add_bpcc(HINDI, MARATHI)
    files = hub.datasets["ai4bharat/BPCC"].files
    del files["README.md"]
    files.update({"README.md": card} if card else {})
    assert (read("ai4bharat/BPCC"), read("ai4bharat/BPCC", "mr")) == (HINDI, MARATHI)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert read("ai4bharat/BPCC") == HINDI
