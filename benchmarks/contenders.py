"""One timing, in a process of its own. Loading the model and one warm-up call are not timed."""

import json
import resource
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import torch
from datasets import Dataset
from transformers import (
    AutoConfig,
    AutoModelForSequenceClassification,
    AutoTokenizer,
    Trainer,
    TrainerCallback,
    TrainingArguments,
)
from workload import prepare

import jodi
from jodi.runtime.hardware import choose_device, choose_precision, inference_precision

Workload = dict[str, Any]
Result = dict[str, Any]
BATCH = 32


def operations(model: str, tokens: int) -> float:
    """The linear layers' work in one forward pass over the real tokens. Padding is not useful work."""
    config = AutoConfig.from_pretrained(model)
    weights = config.hidden_size * (4 * config.hidden_size + 2 * config.intermediate_size)
    return 2 * weights * config.num_hidden_layers * tokens


def training_examples(workload: Workload) -> tuple[Any, Dataset, Dataset]:
    """The tokenizer, all the examples, and batches from evenly spaced places in their order by length."""
    tokenizer = AutoTokenizer.from_pretrained(workload["classifier"])
    src, tgt, labels, _ = zip(*workload["train"], strict=True)
    encoded = tokenizer(list(src), list(tgt), truncation=True, max_length=256)
    lengths = [len(ids) for ids in encoded["input_ids"]]
    everything = Dataset.from_dict({**encoded, "labels": labels, "length": lengths})
    # Trainer and Jodi both sort within pools of 50 batches.
    pool = np.random.default_rng(0).permutation(len(lengths))[: 50 * BATCH]
    pool = pool[np.argsort(np.array(lengths)[pool])]
    parts = np.array_split(pool, min(4 * workload["scale"], len(pool) // BATCH))
    chosen = np.concatenate([part[(len(part) - BATCH) // 2 :][:BATCH] for part in parts])
    return tokenizer, everything, Dataset.from_dict(everything[chosen])


class Stopwatch(TrainerCallback):
    """Times every optimiser step but the first, which allocates the optimiser's state."""

    def __init__(self) -> None:
        self.times: list[float] = []

    def on_step_end(self, *_: Any, **__: Any) -> None:
        if torch.cuda.is_available():
            torch.cuda.synchronize()
        self.times.append(time.perf_counter())

    def result(self, workload: Workload, examples: Dataset, precision: str) -> Result:
        pairs = BATCH * (len(self.times) - 1)
        work = 3 * operations(workload["classifier"], np.mean(examples["length"]) * pairs)
        return {
            "pairs": pairs,
            "seconds": self.times[-1] - self.times[0],
            "operations": work,
            "precision": precision,
        }


def train_jodi(workload: Workload, work: Path) -> Result:
    from unittest.mock import patch

    from jodi.tasks.pairs.task import Pairs
    from jodi.training import loop
    from jodi.training.model import starting_model
    from jodi.training.recipe import load_recipe

    tokenizer, everything, batches = training_examples(workload)
    steps, device, stopwatch = len(batches) // BATCH, choose_device(), Stopwatch()
    recipe = load_recipe("mbert", max_steps=steps + 1, eval_steps=steps + 1)
    # The same batches as the peers get. The embedding rows that are trained are the whole corpus's.
    order = [(list(range(start, start + BATCH)), 1.0) for start in (0, *range(0, len(batches), BATCH))]
    examples = {"train": batches, "validation": batches.take(2), "corpus": everything}
    with (
        patch.object(loop.LengthGroupedBatches, "__iter__", lambda _: iter(order)),
        patch.object(loop.LengthGroupedBatches, "steps", len(order)),
        patch.object(loop, "_Progress", lambda: stopwatch),
    ):
        task = Pairs({})
        model = starting_model(task, workload["classifier"], recipe, tokenizer)
        folder = work / f"checkpoints-{time.time_ns()}"
        loop.fit(
            model,
            examples,
            task.collator(tokenizer),
            recipe,
            folder,
            device,
            choose_precision(device),
            head=task.head,
        )
    return stopwatch.result(workload, batches, choose_precision(device))


def train_stock(workload: Workload, work: Path, *, padded: bool) -> Result:
    tokenizer, _, batches = training_examples(workload)
    device, stopwatch = choose_device(), Stopwatch()
    precision = "fp32" if padded else choose_precision(device)
    # Every padded batch is the same work, and on a CPU about a minute of it.
    timed = BATCH if padded and device.type == "cpu" else len(batches)
    collated = count()

    def collate(rows: list[dict[str, Any]]) -> Any:
        # Only the untimed first batch goes unpadded. It is counted here, as the loader runs ahead of the steps.
        padding = {"padding": "max_length", "max_length": 256} if padded and next(collated) else {}
        return tokenizer.pad(rows, return_tensors="pt", **padding)

    arguments = TrainingArguments(
        work / "stock",
        per_device_train_batch_size=BATCH,
        learning_rate=2e-5,
        num_train_epochs=1,
        train_sampling_strategy="sequential",
        use_cpu=device.type == "cpu",
        bf16=precision == "bf16",
        fp16=precision == "fp16",
        save_strategy="no",
        disable_tqdm=True,
        report_to=[],
    )
    model = AutoModelForSequenceClassification.from_pretrained(workload["classifier"])
    dataset = batches.select([*range(BATCH), *range(timed)])
    Trainer(model, arguments, collate, dataset, callbacks=[stopwatch]).train()
    return stopwatch.result(workload, batches, precision)


def timed_scores(score: Callable[[list[Any]], Any], workload: Workload, name: str, precision: str) -> Result:
    pairs = [tuple(example[:2]) for example in workload[name]]
    score([tuple(example[:2]) for example in workload["train"][:32:2]])
    started = time.perf_counter()
    scores = score(pairs)
    seconds = time.perf_counter() - started
    model = workload["classifier" if name == "mBERT" else "encoder"]
    sides = AutoTokenizer.from_pretrained(model)([side for pair in pairs for side in pair])["input_ids"]
    work = operations(model, sum(map(len, sides)))
    return {
        "pairs": len(pairs),
        "seconds": seconds,
        "operations": work,
        "precision": precision,
        "scores": scores,
    }


def score_jodi(workload: Workload, _: Path, *, name: str) -> Result:
    from jodi.catch_rates import catch_rates

    scorer = jodi.Scorer(workload["classifier" if name == "mBERT" else "scorer"], language="Hindi")
    precision = inference_precision(choose_device())
    result = timed_scores(
        lambda pairs: [verdict.score for verdict in scorer.score(pairs)], workload, name, precision
    )
    _, _, labels, kinds = zip(*workload[name], strict=True)
    rates = catch_rates(kinds, result["scores"], scorer.threshold)["kinds"].values()
    return result | {
        "accuracy": np.mean((np.array(result["scores"]) >= scorer.threshold) == labels),
        "caught_at_95": np.mean([rate["caught_at_95"] for rate in rates]),
    }


def cross_encoder(workload: Workload, _: Path) -> Result:
    from sentence_transformers import CrossEncoder

    model = CrossEncoder(workload["classifier"])
    return timed_scores(lambda pairs: model.predict(pairs).tolist(), workload, "mBERT", "fp32")


def encode_and_cosine(workload: Workload, _: Path) -> Result:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(workload["encoder"])

    def cosines(pairs: list[Any]) -> list[float]:
        return model.similarity_pairwise(
            *(model.encode(list(side)) for side in zip(*pairs, strict=True))
        ).tolist()

    return timed_scores(cosines, workload, "MiniLM", "fp32")


CONTENDERS: dict[str, Callable[[Workload, Path], Result]] = {
    "train: jodi": train_jodi,
    "train: Trainer padded to 256": partial(train_stock, padded=True),
    "train: Trainer at its best": partial(train_stock, padded=False),
    "mBERT: jodi score": partial(score_jodi, name="mBERT"),
    "mBERT: CrossEncoder.predict": cross_encoder,
    "MiniLM: jodi score": partial(score_jodi, name="MiniLM"),
    "MiniLM: encode and cosine": encode_and_cosine,
}


def peak_megabytes() -> float:
    if torch.cuda.is_available():
        return torch.cuda.max_memory_allocated() / 1e6
    return (
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    )


if __name__ == "__main__":
    name, work = sys.argv[1], Path(sys.argv[2])
    if name == "prepare":
        result = prepare(work)
    else:
        result = CONTENDERS[name](json.loads((work / "workload.json").read_text()), work)
    (work / "result.json").write_text(json.dumps(result | {"peak_megabytes": peak_megabytes()}))
