import subprocess
import sys

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoModel, AutoModelForMaskedLM, AutoTokenizer

from jodi.errors import JodiError
from jodi.runtime.encoder import StockEncoder, load_encoder
from jodi.runtime.fast import frozen, int8
from jodi.runtime.fast.attention import PaddedAttention
from jodi.runtime.model_files import load_plain_tokenizer
from support import sample_pairs, tiny_config

ROWS = [np.random.default_rng(size).integers(5, 100, size) for size in (9, 4, 17, 4, 4, 30, 9, 2)]


def saved(folder, model_type):
    """With a head, and with the names that old checkpoints give a LayerNorm's weights."""
    torch.manual_seed(0)
    model = AutoModelForMaskedLM.from_config(tiny_config(model_type, initializer_range=0.2))
    for name, weight in model.named_parameters():
        if "LayerNorm" in name or "bias" in name:
            weight.data += torch.randn_like(weight) * 0.3
    model.save_pretrained(folder)
    weights = load_file(folder / "model.safetensors")
    renamed = {
        name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"): weight.clone()
        for name, weight in weights.items()
    }
    save_file(renamed, folder / "model.safetensors", {"format": "pt"})
    return str(folder)


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    return {kind: saved(tmp_path_factory.mktemp(kind), kind) for kind in ("bert", "xlm-roberta", "electra")}


def stock_states(name, rows, layer):
    model = AutoModel.from_pretrained(name).eval()
    passes = (model(torch.tensor(row)[None], output_hidden_states=True) for row in rows)
    return torch.cat([output.hidden_states[layer][0] for output in passes]).detach()


def error(states, expected):
    return float((states - expected).norm() / expected.norm())


@pytest.mark.parametrize("kind", ["bert", "xlm-roberta", "electra"])
@pytest.mark.parametrize(("precision", "tolerance"), [("fp32", 1e-5), ("bf16", 0.03), ("int8", 0.06)])
def test_rows_that_go_on_get_the_stock_states(models, kind, precision, tolerance):
    encoder = load_encoder(models[kind], precision=precision)
    assert isinstance(encoder, StockEncoder) == (kind == "electra")
    first = encoder.advance(encoder.embed(ROWS), 1)
    second = encoder.advance(first.select([5, 1, 2]), 2)
    assert error(first.states, stock_states(models[kind], ROWS, 1)) < tolerance
    assert error(second.states, stock_states(models[kind], [ROWS[5], ROWS[1], ROWS[2]], 2)) < tolerance
    assert len(encoder.advance(first.select([]), 2).states) == 0


@pytest.mark.parametrize("precision", ["fp32", "int8"])
def test_a_row_does_not_depend_on_its_neighbours(models, precision):
    encoder = load_encoder(models["bert"], precision=precision)
    alone = torch.cat([encoder.advance(encoder.embed([row]), 2).states for row in ROWS])
    assert error(alone, encoder.advance(encoder.embed(ROWS), 2).states) < 1e-3


def test_the_attention_for_gpus_gives_the_stock_states(models, monkeypatch):
    monkeypatch.setattr(frozen, "attention_for", PaddedAttention)
    encoder = load_encoder(models["bert"], precision="fp32")
    assert isinstance(encoder, frozen.FrozenEncoder)
    assert error(encoder.advance(encoder.embed(ROWS), 2).states, stock_states(models["bert"], ROWS, 2)) < 1e-5


def test_a_model_saved_in_shards_of_half_precision_is_read(models, tmp_path):
    AutoModel.from_pretrained(models["bert"], dtype=torch.bfloat16).save_pretrained(
        tmp_path, max_shard_size="20KB"
    )
    encoder = load_encoder(str(tmp_path), precision="fp32")
    assert isinstance(encoder, frozen.FrozenEncoder) and len(list(tmp_path.glob("*.safetensors"))) > 1
    assert error(encoder.advance(encoder.embed(ROWS), 2).states, stock_states(models["bert"], ROWS, 2)) < 0.02


def test_padding_keeps_each_row_in_place(models):
    batch = load_encoder(models["bert"]).embed(ROWS)
    states, is_token = batch.padded()
    assert is_token.sum(1).tolist() == [len(row) for row in ROWS]
    assert torch.equal(states[is_token], batch.states)


@pytest.mark.parametrize(
    "fault", [lambda self, inputs: 1 / 0, lambda self, inputs: inputs[:, :1] + self.bias]
)
def test_a_path_that_fails_or_differs_gives_way_to_the_stock_model(models, monkeypatch, fault):
    monkeypatch.setattr(int8.Int8Linear, "__call__", fault)
    encoder = load_encoder(models["bert"], precision="int8")
    assert (type(encoder), encoder.precision) == (StockEncoder, "fp32")


def test_one_setting_turns_the_speed_ups_off(models, monkeypatch):
    monkeypatch.setenv("JODI_FAST", "0")
    assert isinstance(load_encoder(models["bert"]), StockEncoder)


def test_only_the_layers_asked_for_are_there(models):
    assert load_encoder(models["bert"], layers=1).depth == 1
    with pytest.raises(JodiError, match="has 2 layers"):
        load_encoder(models["bert"], layers=3)


def test_the_plain_tokenizer_gives_the_stock_ids(tiny_model):
    texts = [side for pair in sample_pairs()[:20] for side in pair]
    ids = [encoding.ids for encoding in load_plain_tokenizer(str(tiny_model)).encode_batch(texts)]
    assert ids == AutoTokenizer.from_pretrained(tiny_model)(texts)["input_ids"]


def test_tokenizing_needs_no_torch_and_encoding_no_transformers(tiny_model):
    script = """if True:
        import sys
        from jodi.runtime.model_files import load_plain_tokenizer
        ids = load_plain_tokenizer(sys.argv[1]).encode("It is raining.").ids
        assert "torch" not in sys.modules
        from jodi.runtime.encoder import load_encoder
        encoder = load_encoder(sys.argv[1])
        encoder.advance(encoder.embed([ids]), 2)
        assert not {"transformers", "accelerate"} & set(sys.modules)
    """
    subprocess.run([sys.executable, "-c", script, tiny_model], check=True)
