"""One timing, in a process of its own. Each contender imports only what it uses."""

import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

Settings = dict[str, Any]
# How many pairs, in how many seconds.
Timing = tuple[int, float]
BATCH = 32
_THREE_ROWS = """
import sys
from sentence_transformers import SentenceTransformer
model = SentenceTransformer(sys.argv[1])
english, indic = zip(*(line.rstrip().split("\\t") for line in list(open(sys.argv[2], encoding="utf-8"))[1:]))
print(model.similarity_pairwise(model.encode(list(english)), model.encode(list(indic))))
"""


class TimeIsUp(Exception):
    """Ends training before its last validation and checkpoint, which are not timed."""


def timed_training(train: Callable[[int, Any], object], name: str, settings: Settings) -> Timing:
    """A GPU is timed from its first step. A CPU goes over a few batches twice, and the second time counts."""
    import torch
    from datasets import load_from_disk
    from transformers import TrainerCallback

    is_gpu = name.startswith("gpu")
    steps = settings["sizes"][name] if is_gpu else len(load_from_disk(f"{name}/train")) // BATCH
    untimed, times = 0 if is_gpu else steps, []

    class Stopwatch(TrainerCallback):
        def on_train_begin(self, args: Any, state: Any, *_: Any, **__: Any) -> None:
            if state.global_step in (untimed, untimed + steps):
                if is_gpu:
                    torch.cuda.synchronize()
                times.append(time.perf_counter())
            if len(times) == 2:
                raise TimeIsUp

        on_step_end = on_train_begin

    with suppress(TimeIsUp):
        train(untimed + steps, Stopwatch())
    return BATCH * steps, times[1] - times[0]


def train_jodi(name: str, settings: Settings) -> Timing:
    from datasets import load_from_disk

    from jodi.runtime.hardware import choose_device, choose_precision
    from jodi.runtime.pretrained import load_tokenizer
    from jodi.tasks.pairs.task import PairTask
    from jodi.training.loop import fit
    from jodi.training.model import starting_model
    from jodi.training.recipe import load_recipe

    # The embedding rows that are trained are the whole corpus's.
    examples = {part: load_from_disk(f"{name}/{part}") for part in ("train", "corpus")}
    examples["validation"] = examples["train"]
    task, tokenizer, device = PairTask({}), load_tokenizer(settings["mbert"]), choose_device()

    def train(steps: int, stopwatch: Any) -> None:
        recipe = load_recipe("mbert", max_steps=steps, eval_steps=steps)
        model, collate = starting_model(task, settings["mbert"], recipe, tokenizer), task.collator(tokenizer)
        folder, precision = Path("checkpoints"), choose_precision(device)
        fit(
            model, examples, collate, recipe, folder, device, precision, head=task.head, callbacks=[stopwatch]
        )

    return timed_training(train, name, settings)


def train_stock(name: str, settings: Settings) -> Timing:
    """Batches of like length, 16-bit floats where the hardware has them, fused AdamW and no cuDNN attention."""
    import torch
    from datasets import load_from_disk
    from transformers import AutoModelForSequenceClassification, AutoTokenizer, Trainer, TrainingArguments

    from jodi.runtime.hardware import choose_device, choose_precision

    torch.backends.cuda.enable_cudnn_sdp(False)
    device = choose_device()

    def train(steps: int, stopwatch: Any) -> None:
        arguments = TrainingArguments(
            "stock",
            per_device_train_batch_size=BATCH,
            learning_rate=2e-5,
            max_steps=steps,
            # A CPU's few batches are grouped already.
            train_sampling_strategy="sequential" if device.type == "cpu" else "group_by_length",
            use_cpu=device.type == "cpu",
            bf16=choose_precision(device) == "bf16",
            fp16=choose_precision(device) == "fp16",
            logging_nan_inf_filter=False,
            save_strategy="no",
            disable_tqdm=True,
            report_to=[],
        )
        arguments._n_gpu = min(arguments.n_gpu, 1)
        Trainer(
            AutoModelForSequenceClassification.from_pretrained(settings["mbert"]),
            arguments,
            train_dataset=load_from_disk(f"{name}/train"),
            processing_class=AutoTokenizer.from_pretrained(settings["mbert"]),
            callbacks=[stopwatch],
        ).train()

    return timed_training(train, name, settings)


def after_warm_up(work: Callable[[str], object], name: str, settings: Settings) -> Timing:
    """From a file to a file, once the model is loaded and has seen a few other rows."""
    work("warm-up.tsv")
    started = time.perf_counter()
    work(f"{name}.tsv")
    return settings["sizes"][name], time.perf_counter() - started


def judge_jodi(name: str, settings: Settings) -> Timing:
    import jodi

    scorer = jodi.Scorer(settings["scorer"], fast=name == "score-fast")
    command = jodi.score_corpus if name.startswith("score") else jodi.filter_corpus
    return after_warm_up(lambda corpus: command(corpus, output="judged.tsv", model=scorer), name, settings)


def judge_without_model(name: str, settings: Settings) -> Timing:
    """Reading, de-duplicating, checking, tokenising and writing are real. The stand-in believes nine pairs in ten."""
    import numpy as np

    from jodi.scoring.model.cascade import Cascade
    from jodi.scoring.opinions import Opinions

    def opinions(_: Any, __: Any, explain_below: Any) -> Opinions:
        return Opinions(np.where(np.arange(len(explain_below)) % 10, 5.0, -5.0), {})

    with patch.object(Cascade, "opinions", opinions):
        return judge_jodi(name, settings)


def cosine(name: str, settings: Settings) -> Timing:
    """On a GPU, with fp16, large batches and no cuDNN attention."""
    import torch
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(settings["minilm" if name == "score-fast" else "labse"])
    encode = model.encode
    if name.startswith("gpu"):
        torch.backends.cuda.enable_cudnn_sdp(False)
        encode = partial(model.half().encode, batch_size=512, convert_to_tensor=True)

    def score(corpus: str) -> None:
        lines = Path(corpus).read_text(encoding="utf-8").splitlines()[1:]
        sides = zip(*(line.split("\t") for line in lines), strict=True)
        cosines = model.similarity_pairwise(*(encode(list(side)) for side in sides)).tolist()
        rows = (f"{line}\t{cosine:.4f}\n" for line, cosine in zip(lines, cosines, strict=True))
        Path("cosines.tsv").write_text("".join(rows), encoding="utf-8")

    return after_warm_up(score, name, settings)


def start_jodi(name: str, settings: Settings) -> Timing:
    model = ["--model", settings["scorer"]] if settings["scorer"] else []
    return _timed_python(settings["sizes"][name], "-m", "jodi", "score", f"{name}.tsv", *model)


def start_script(name: str, settings: Settings) -> Timing:
    return _timed_python(settings["sizes"][name], "-c", _THREE_ROWS, settings["labse"], f"{name}.tsv")


def _timed_python(rows: int, *arguments: str) -> Timing:
    started = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
    return rows, time.perf_counter() - started


# Jodi's contender and its peer.
CONTENDERS = {
    "gpu-train": (train_jodi, train_stock),
    "gpu-filter": (judge_jodi, cosine),
    "score": (judge_jodi, cosine),
    "score-fast": (judge_jodi, cosine),
    "train": (train_jodi, train_stock),
    "no-model": (judge_without_model,),
    "start": (start_jodi, start_script),
}


def main(work: str, name: str, side: str) -> None:
    settings = json.loads(Path(work, "settings.json").read_text())
    for key in ("mbert", "labse", "minilm", "scorer"):
        if settings[key] and Path(settings[key]).exists():
            settings[key] = str(Path(settings[key]).resolve())
    os.chdir(work)
    if (cores := os.environ.get("BENCHMARK_CORES")) and hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: int(cores)])
    if side == "jodi":
        from jodi.runtime.memory import keep_freed_memory

        # As the `jodi` command does.
        keep_freed_memory()
    pairs, seconds = CONTENDERS[name][side == "peer"](name, settings)
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    megabytes = peak * (1 if sys.platform == "darwin" else 1024) / 1e6
    Path("result.json").write_text(
        json.dumps({"pairs": pairs, "seconds": seconds, "peak_megabytes": megabytes})
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
