import json
import logging
import os
import shutil

import pytest
import torch
from huggingface_hub import constants, snapshot_download
from transformers import AutoModel, PreTrainedModel

from jodi.errors import JodiError
from jodi.runtime import model_files
from jodi.runtime.encoder import load_encoder
from jodi.runtime.model_files import find_file, forget_commits, load_plain_tokenizer, model_fingerprint
from jodi.runtime.pretrained import load_pretrained, load_tokenizer
from loopback_hub import DROP, RATE_LIMITED, Repo

NAME, BOT = "lab/encoder", "SFconvertbot"


@pytest.fixture
def waits(monkeypatch):
    asked = []
    monkeypatch.setattr("time.sleep", asked.append)
    return asked


def load_everything(name=NAME):
    """As a new process would."""
    forget_commits()
    return (
        load_tokenizer(name),
        load_plain_tokenizer(name),
        load_encoder(name),
        load_pretrained(AutoModel, name),
    )


def as_pickle(hub, *requests):
    """Leave the safetensors only in pull requests, each given as its author and status."""
    repo = hub.models[NAME]
    repo.pull_requests = [
        (*request, Repo(dict(repo.files), commits=number)) for number, request in enumerate(requests, 1)
    ]
    repo.files["pytorch_model.bin"] = b"a pickle"
    del repo.files["model.safetensors"]


def test_no_kernel_is_ever_fetched(tiny_model, tmp_path, monkeypatch):
    def fetch(*args, **settings):
        raise AssertionError("A kernel would be fetched.")

    for function in ("kernelize", "lazy_import_flash_attention"):
        monkeypatch.setattr(f"transformers.modeling_utils.{function}", fetch)
    monkeypatch.setenv("USE_HUB_KERNELS", "YES")
    with pytest.raises(AssertionError, match="would be fetched"):
        AutoModel.from_pretrained(tiny_model)

    folder = shutil.copytree(tiny_model, tmp_path / "model")
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"attn_implementation": "lab/attention"}))
    model = load_pretrained(AutoModel, str(folder)).train().eval()
    assert isinstance(model, PreTrainedModel) and model.config._attn_implementation == "sdpa"
    assert os.environ["USE_HUB_KERNELS"] == "YES"


@pytest.mark.parametrize("converted", [False, True])
@pytest.mark.parametrize("outage", ["offline", DROP, RATE_LIMITED])
def test_a_cached_model_loads_without_the_hub(hub, tiny_model, monkeypatch, waits, converted, outage):
    hub.add_model(NAME, tiny_model)
    if converted:
        as_pickle(hub, (BOT, "open"))
    *_, online = load_everything()
    fingerprint = model_fingerprint(NAME)
    if outage == "offline":
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    else:
        hub.fail("/", outage, times=1000)
    *_, offline = load_everything()
    assert torch.equal(offline.embeddings.word_embeddings.weight, online.embeddings.word_embeddings.weight)
    assert (model_fingerprint(NAME), waits) == (fingerprint, [])


def test_only_an_open_request_of_the_bot_is_taken(hub, tiny_model):
    hub.add_model(NAME, tiny_model)
    as_pickle(hub, (BOT, "closed"), ("stranger", "open"))
    with pytest.raises(JodiError, match="no safetensors weights"):
        load_everything()
    assert not any("pytorch_model.bin" in request or "refs/pr" in request for request in hub.requests)


@pytest.mark.parametrize("route", ["/discussions", "model.safetensors", "config.json"])
def test_a_rate_limit_is_called_one(hub, tiny_model, waits, route):
    hub.add_model(NAME, tiny_model)
    as_pickle(hub, (BOT, "open"))
    hub.fail(route, RATE_LIMITED, times=100)
    with pytest.raises(JodiError, match=r"limiting your requests \(429\)"):
        load_pretrained(AutoModel, NAME)


@pytest.mark.parametrize("load", [load_tokenizer, load_encoder])
def test_a_half_cached_model_says_that_it_needs_the_network(hub, tiny_model, monkeypatch, load):
    hub.add_model(NAME, tiny_model)
    model_fingerprint(NAME)
    forget_commits()
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(JodiError, match="Hub cannot be reached"):
        load(NAME)


@pytest.mark.parametrize("has_it", [False, True])
def test_offline_a_decisive_file_is_absent_only_if_the_cache_knows_so(hub, tiny_model, monkeypatch, has_it):
    def found_offline():
        forget_commits()
        with monkeypatch.context() as offline:
            offline.setattr(constants, "HF_HUB_OFFLINE", True)
            assert find_file(NAME, "generation_config.json") is None
            return find_file(NAME, "modules.json", is_decisive=True)

    hub.add_model(NAME, tiny_model)
    hub.models[NAME].files |= {"modules.json": b"[]"} if has_it else {}
    model_fingerprint(NAME)
    with pytest.raises(JodiError, match="Hub cannot be reached"):
        found_offline()
    snapshot_download(NAME)
    assert bool(found_offline()) == has_it


def test_a_model_loads_after_a_passing_fault_or_a_login(hub, tiny_model, waits, monkeypatch):
    hub.add_model(NAME, tiny_model)
    hub.models[NAME].gated = True
    with monkeypatch.context() as logged_out, pytest.raises(JodiError, match="hf auth login"):
        logged_out.delenv("HF_TOKEN")
        load_tokenizer(NAME)
    hub.fail("config.json", RATE_LIMITED)
    assert len(load_tokenizer(NAME)) > 100


def test_a_new_commit_is_noticed_and_a_pinned_one_needs_no_request(hub, tiny_model):
    hub.add_model(NAME, tiny_model)
    load_everything()
    first = model_fingerprint(NAME)
    hub.models[NAME].commits += 1
    forget_commits()
    hub.requests.clear()
    load_plain_tokenizer(f"{NAME}@{first}"), load_encoder(f"{NAME}@{first}")
    assert hub.requests == []
    assert model_fingerprint(NAME) == hub.models[NAME].sha != first


def test_the_size_of_a_download_is_said_once(hub, tiny_model, monkeypatch):
    hub.add_model(NAME, tiny_model)
    weights = len(hub.models[NAME].files["model.safetensors"])
    monkeypatch.setattr(model_files, "_ANNOUNCED_BYTES", weights)
    messages = []
    monkeypatch.setattr(
        logging.getLogger(model_files.__name__), "info", lambda *parts: messages.append(parts)
    )
    load_everything(), load_everything()
    assert [parts[1:3] for parts in messages] == [("model.safetensors", NAME)]
