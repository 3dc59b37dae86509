import json
import shutil

import pytest
import torch
from safetensors.torch import save_file
from transformers import AutoModel, AutoTokenizer

from jodi import JodiError
from jodi.encoding.sentences import SentenceEncoder
from jodi.runtime.encoder import load_encoder
from jodi.runtime.model_files import forget_commits, load_plain_tokenizer

TEXTS = ["The train is late today.", "आज ट्रेन देर से चल रही है और लोग परेशान हैं।"]


def with_modules(tiny_model, folder, pooling, *further):
    shutil.copytree(tiny_model, folder)
    modules = [("", "Transformer", None), ("1_Pooling", "Pooling", pooling), *further]
    listed = [{"path": path, "type": f"sentence_transformers.models.{kind}"} for path, kind, _ in modules]
    (folder / "modules.json").write_text(json.dumps(listed))
    for path, _, config in modules[1:]:
        (folder / path).mkdir()
        (folder / path / "config.json").write_text(json.dumps(config))
    return folder


@pytest.fixture
def states(tiny_model, monkeypatch):
    monkeypatch.setenv("JODI_PRECISION", "fp32")
    model, tokenizer = AutoModel.from_pretrained(tiny_model), AutoTokenizer.from_pretrained(tiny_model)
    return [model(**tokenizer(text, return_tensors="pt")).last_hidden_state[0].detach() for text in TEXTS]


def test_a_model_built_as_labse_is_gets_its_first_token_and_its_projection(tiny_model, states, tmp_path):
    dense = ("2_Dense", "Dense", {"activation_function": "torch.nn.modules.activation.Tanh"})
    folder = with_modules(
        tiny_model, tmp_path / "m", {"pooling_mode_cls_token": True}, dense, ("3", "Normalize", {})
    )
    layer = torch.nn.Linear(32, 8).requires_grad_(False)
    save_file(
        {"linear.weight": layer.weight, "linear.bias": layer.bias}, folder / "2_Dense/model.safetensors"
    )
    expected = torch.nn.functional.normalize(layer(torch.stack([tokens[0] for tokens in states])).tanh())
    assert SentenceEncoder.load(str(folder)).embed(TEXTS) == pytest.approx(expected.numpy(), abs=1e-5)


def test_every_mode_ignores_padding_and_they_are_joined(tiny_model, states, tmp_path):
    modes = {
        "mean": lambda tokens: tokens.mean(0),
        "max": lambda tokens: tokens.amax(0),
        "mean_sqrt_len_tokens": lambda tokens: tokens.sum(0) / len(tokens) ** 0.5,
        "weightedmean": lambda tokens: (ranks := torch.arange(len(tokens)) + 1.0) @ tokens / ranks.sum(),
        "lasttoken": lambda tokens: tokens[-1],
    }
    folder = with_modules(tiny_model, tmp_path / "m", {"pooling_mode": list(modes)})
    joined = torch.stack([torch.cat([pool(tokens) for pool in modes.values()]) for tokens in states])
    expected = torch.nn.functional.normalize(joined).numpy()
    assert SentenceEncoder.load(str(folder)).embed(TEXTS[::-1])[::-1] == pytest.approx(expected, abs=1e-5)


def test_offline_a_pooling_that_was_never_cached_is_not_guessed(hub, tiny_model, monkeypatch):
    hub.add_model("lab/encoder", tiny_model)
    load_encoder("lab/encoder"), load_plain_tokenizer("lab/encoder")
    forget_commits()
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(JodiError, match="Run the command once with a network"):
        SentenceEncoder.load("lab/encoder")


def test_a_module_that_cannot_be_run_is_refused(tiny_model, tmp_path):
    with pytest.raises(JodiError, match="LSTM"):
        SentenceEncoder.load(str(with_modules(tiny_model, tmp_path / "m", {}, ("2_LSTM", "LSTM", {}))))
