"""Tiny models, small corpora and other things that several test files need."""

import json
import socket
import string
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
TINY = {"learning_rate": 1e-3, "batch_size": 32, "num_train_epochs": 2, "precision": "fp32"}
NO_DROPOUT = {"hidden_dropout_prob": 0, "attention_probs_dropout_prob": 0}


def sample_pairs():
    lines = (ROOT / "src/jodi/data/sample.en-hi.tsv").read_text(encoding="utf-8").splitlines()
    return [tuple(line.split("\t")) for line in lines[1:]]


def write_pairs(path, rows, header=("src", "tgt")):
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in (header, *rows)), encoding="utf-8")
    return path


def tiny_tokenizer(*, strip_accents=False, devanagari=True):
    from transformers import BertTokenizer

    letters = [*string.ascii_letters, *string.digits, *string.punctuation]
    letters += map(chr, range(0x900, 0x980)) if devanagari else ()
    words = sorted(
        {word for pair in sample_pairs()[:150] for word in " ".join(pair[: 1 + devanagari]).split()}
    )
    tokens = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *letters,
        *(f"##{letter}" for letter in letters),
        *words,
    ]
    vocab = {token: number for number, token in enumerate(dict.fromkeys(tokens))}
    return BertTokenizer(vocab=vocab, do_lower_case=False, strip_accents=strip_accents)


def tiny_config(model_type="bert", **settings):
    from transformers import AutoConfig

    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    return AutoConfig.for_model(model_type, **{"vocab_size": 100, "pad_token_id": 0} | sizes | settings)


def build_tiny_model(folder, dtype="float32", **tokenizer_settings):
    """Saved as mBERT is, with LayerNorm weights called gamma and beta."""
    import torch
    from safetensors.torch import save_file
    from transformers import AutoModel

    tokenizer = tiny_tokenizer(**tokenizer_settings)
    tokenizer.save_pretrained(folder)
    torch.manual_seed(0)
    model = AutoModel.from_config(tiny_config(vocab_size=len(tokenizer))).to(getattr(torch, dtype))
    model.save_pretrained(folder)
    weights = {
        "bert."
        + name.replace("LayerNorm.weight", "LayerNorm.gamma").replace(
            "LayerNorm.bias", "LayerNorm.beta"
        ): weight
        for name, weight in model.state_dict().items()
    }
    save_file(weights, folder / "model.safetensors", {"format": "pt"})
    (folder / "README.md").write_text("---\nlicense: apache-2.0\n---\nA tiny model.\n")
    return folder


def weights_of(run):
    from safetensors.torch import load_file

    return load_file(run / "model/model.safetensors")


def largest_difference(first_run, second_run):
    first, second = weights_of(first_run), weights_of(second_run)
    assert first.keys() == second.keys()
    return max(float((first[name] - second[name]).abs().max()) for name in first)


def record_of(run):
    return json.loads((run / "run.json").read_text(encoding="utf-8"))


def flags(**settings):
    return [text for key, value in settings.items() for text in (f"--{key}".replace("_", "-"), str(value))]


def program(name):
    return str(Path(sys.executable).parent / name)


def run_command(*command, **settings):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=400, **settings)
    assert done.returncode == 0, done.stderr + done.stdout
    return done


class Killed(BaseException):
    pass


@contextmanager
def killed_at(owner, name, call):
    """The program dies as this call of the function begins."""
    original, calls = getattr(owner, name), iter(range(1, 10_000))

    def dying(*args, **settings):
        if next(calls) == call:
            raise Killed
        return original(*args, **settings)

    with pytest.MonkeyPatch.context() as patch, pytest.raises(Killed):
        patch.setattr(owner, name, dying)
        yield


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]
