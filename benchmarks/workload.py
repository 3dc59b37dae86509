"""The models and pairs that every contender gets, and the machine's matrix-product rate."""

import json
import shutil
import time
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tokenizers import BertWordPieceTokenizer
from transformers import AutoModel, AutoModelForSequenceClassification, BertConfig, BertTokenizer

from jodi.corpus.pairs import ReadOptions
from jodi.corpus.splits import distinct_rows, sample_rows
from jodi.corpus.store import PairStore
from jodi.encoding.sentences import MINILM
from jodi.languages import HINDI
from jodi.runs.run import load_model
from jodi.runtime.fast.linear import frozen_linear
from jodi.runtime.hardware import choose_device, choose_precision, describe, inference_precision
from jodi.runtime.pretrained import load_pretrained, load_tokenizer
from jodi.scoring.builtin import builtin_folder
from jodi.tasks.pairs.classifier import LABELS
from jodi.tasks.pairs.languages import CorpusLanguages
from jodi.tasks.pairs.negatives import ExampleMaker
from jodi.training.recipe import load_recipe

_MINILM_SIZES = {"hidden_size": 384, "intermediate_size": 1536, "vocab_size": 250_037}


def prepare(work: Path) -> dict[str, Any]:
    settings = json.loads((work / "settings.json").read_text())
    store = PairStore.open(settings["data"], ReadOptions())
    rows = sample_rows(store.keys, distinct_rows(store.keys), 20_000, 0)
    maker = ExampleMaker(store, rows, 0, CorpusLanguages(store))
    examples = list(maker.examples())
    true = [example for example in examples if example.label]
    true = [true[place] for place in np.random.default_rng(0).permutation(len(true))]

    def scored(count: int) -> list[Any]:
        count *= settings["scale"]
        # No sentence comes twice, which would flatter Jodi: it encodes a repeated sentence once.
        probes, used = [], set()
        for probe in maker.probes(2 * count):
            kind_is_full = sum(other.kind == probe.kind for other in probes) >= count // 9
            if not kind_is_full and used.isdisjoint(probe[:2]):
                used.update(probe[:2])
                probes.append(probe)
        return [example for example in true if used.isdisjoint(example[:2])][:count] + probes

    workload = {"train": examples, "mBERT": scored(100), "MiniLM": scored(500), "scale": settings["scale"]}
    sentences = [side for example in true for side in example[:2]]
    workload |= (
        _random_models(work, sentences) if settings["from_config"] else _real_models(work, settings["run"])
    )
    (work / "workload.json").write_text(json.dumps(workload))
    device = choose_device()
    precisions = dict.fromkeys(["fp32", choose_precision(device), inference_precision(device)])
    return {"device": describe(device), "rates": {name: _matrix_rate(device, name) for name in precisions}}


def _real_models(work: Path, run: str | None) -> dict[str, str | None]:
    if run:
        return {"classifier": load_model(run).model, "encoder": MINILM, "scorer": None}
    mbert = load_recipe("mbert").model
    model = load_pretrained(AutoModelForSequenceClassification, mbert, id2label=LABELS)
    _decisive(model).save_pretrained(work / "mbert")
    load_tokenizer(mbert).save_pretrained(work / "mbert")
    return {"classifier": str(work / "mbert"), "encoder": MINILM, "scorer": None}


def _decisive(model: Any) -> Any:
    """A trained model is sure of most pairs. An untrained head would have Jodi score every pair again in fp32."""
    model.classifier.bias.data[1] = 5
    return model


def _random_models(work: Path, sentences: list[str]) -> dict[str, str | None]:
    pieces = BertWordPieceTokenizer(lowercase=False, strip_accents=False)
    # About as many tokens to a sentence as mBERT's vocabulary gives.
    pieces.train_from_iterator(sentences, vocab_size=8000, show_progress=False)
    tokenizer = BertTokenizer(vocab=pieces.get_vocab(), do_lower_case=False, model_max_length=512)
    mbert = AutoModelForSequenceClassification.from_config(BertConfig(vocab_size=119_547, id2label=LABELS))
    for name, model in (
        ("mbert", _decisive(mbert)),
        ("minilm", AutoModel.from_config(BertConfig(**_MINILM_SIZES))),
    ):
        model.save_pretrained(work / name)
        tokenizer.save_pretrained(work / name)
    settings = shutil.copytree(builtin_folder(HINDI), work / "scorer") / "scorer.json"
    settings.write_text(json.dumps(json.loads(settings.read_text()) | {"encoder": str(work / "minilm")}))
    return {
        "classifier": str(work / "mbert"),
        "encoder": str(work / "minilm"),
        "scorer": str(work / "scorer"),
    }


@torch.inference_mode()
def _matrix_rate(device: torch.device, precision: str) -> float:
    """Operations a second, at best, of the bare product in one of mBERT's widest layers."""
    rows = 2048 if device.type == "cpu" else 65536
    dtype = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16, "int8": torch.int8}[
        precision
    ]
    layer = torch.nn.Linear(768, 3072, device=device)
    inputs, weight = (torch.randn(rows, 768, device=device) * 30).to(dtype), layer.weight.to(dtype).t()
    products = [lambda: torch._int_mm(inputs, weight) if precision == "int8" else inputs @ weight]
    if device.type == "cpu" and precision != "int8":
        reordered = frozen_linear([layer], precision)
        products.append(lambda: reordered(inputs))
    timings = []
    for product in products * 15:
        started = time.perf_counter()
        product()[0, 0].item()
        timings.append(time.perf_counter() - started)
    return 2 * rows * 768 * 3072 / min(timings)
