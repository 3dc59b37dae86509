import json
import shutil

import pytest
import torch
from safetensors.torch import save_file
from transformers import AutoModel, AutoTokenizer

from jodi import JodiError
from jodi.encoding.sentences import SentenceEncoder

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
    expected = torch.nn.functional.normalize(layer(torch.stack([own[0] for own in states])).tanh())
    assert SentenceEncoder.load(str(folder)).embed(TEXTS) == pytest.approx(expected.numpy(), abs=1e-5)


def test_several_modes_are_joined(tiny_model, states, tmp_path):
    folder = with_modules(tiny_model, tmp_path / "m", {"pooling_mode": ["mean", "max"]})
    expected = torch.nn.functional.normalize(
        torch.stack([torch.cat([own.mean(0), own.amax(0)]) for own in states])
    )
    assert SentenceEncoder.load(str(folder)).embed(TEXTS) == pytest.approx(expected.numpy(), abs=1e-5)


def test_a_module_that_cannot_be_run_is_refused(tiny_model, tmp_path):
    with pytest.raises(JodiError, match="LSTM"):
        SentenceEncoder.load(str(with_modules(tiny_model, tmp_path / "m", {}, ("2_LSTM", "LSTM", {}))))
