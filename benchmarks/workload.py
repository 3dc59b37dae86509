"""Write the inputs that Jodi and its peers both get, and download their models."""

import json
import random
import sys
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from datasets import Dataset

from jodi.corpus.pairs import read_pairs
from jodi.runtime.hardware import choose_precision, describe, has_int8_instructions
from jodi.runtime.model_files import weight_files
from jodi.runtime.pretrained import load_tokenizer

BATCH = 32
_MOST_PAIRS = 50_000
Pairs = list[tuple[str, str]]


def distinct_pairs(sources: list[str]) -> Pairs:
    """In random order. No sentence comes twice, which would flatter a tool that remembers sentences."""
    pairs, seen = [], set()
    for pair in islice(read_pairs(sources), _MOST_PAIRS):
        sides = " ".join(pair.src.split()), " ".join(pair.tgt.split())
        if seen.isdisjoint(sides):
            seen.update(sides)
            pairs.append(sides)
    random.Random(0).shuffle(pairs)
    return pairs


def write_corpus(path: Path, pairs: Pairs, rows: int) -> None:
    """One row in ten is misaligned. A pair that has to come again gets a serial number on both sides."""
    with path.open("w", encoding="utf-8") as stream:
        stream.write("src\ttgt\n")
        for row in range(rows):
            serial = f"({row // len(pairs)}) " if row >= len(pairs) else ""
            partner = row - 10 if row % 10 == 9 else row
            stream.write(f"{serial}{pairs[row % len(pairs)][0]}\t{serial}{pairs[partner % len(pairs)][1]}\n")


def write_examples(folder: Path, pairs: Pairs, model: str, steps: int | None) -> None:
    """True and shuffled pairs. With `steps`, so many batches from evenly spaced places in their order by length."""
    english, indic = map(list, zip(*pairs, strict=True))
    encoded = load_tokenizer(model)(
        2 * english, indic + indic[1:] + indic[:1], truncation=True, max_length=256
    )
    lengths = np.array([len(ids) for ids in encoded["input_ids"]])
    columns = {**encoded, "labels": [1] * len(pairs) + [0] * len(pairs), "length": lengths}
    everything = chosen = Dataset.from_dict(columns)
    if steps:
        # Trainer and Jodi both sort by length within pools of 50 batches.
        pool = np.random.default_rng(0).permutation(len(lengths))[: 50 * BATCH]
        parts = np.array_split(pool[np.argsort(lengths[pool])], min(steps, len(pool) // BATCH))
        chosen = everything.select(
            np.concatenate([part[(len(part) - BATCH) // 2 :][:BATCH] for part in parts])
        )
    everything.save_to_disk(folder / "corpus")
    chosen.save_to_disk(folder / "train")


def prepare(work: Path) -> dict[str, Any]:
    settings, cpu = json.loads((work / "settings.json").read_text()), torch.device("cpu")
    pairs, has_gpu = distinct_pairs(settings["data"]), torch.cuda.is_available()
    sizes = {name: size for name, size in settings["sizes"].items() if has_gpu or not name.startswith("gpu")}
    for name, size in sizes.items():
        if name.endswith("train"):
            weight_files(settings["mbert"])
            write_examples(work / name, pairs, settings["mbert"], size if name == "train" else None)
        else:
            write_corpus(work / f"{name}.tsv", pairs, size)
    write_corpus(work / "warm-up.tsv", pairs[::-1], 16)
    _fetch_encoders(settings, {name for name in sizes if not name.endswith("train")}, pairs)
    devices = [describe(cpu), *([describe(torch.device("cuda"))] if has_gpu else [])]
    return {
        "description": f"{'; '.join(devices)}. torch {torch.__version__}.",
        "is_plain_cpu": choose_precision(cpu) == "fp32" and not has_int8_instructions(),
        "matches": list(sizes),
    }


def _fetch_encoders(settings: dict[str, Any], matches: set[str], pairs: Pairs) -> None:
    """Loading each once also leaves its files in the page cache, for whichever contender comes first."""
    if matches:
        from sentence_transformers import SentenceTransformer

        import jodi

        jodi.Scorer(settings["scorer"]).score(pairs[:8])
        for model in {"minilm" if name == "score-fast" else "labse" for name in matches - {"no-model"}}:
            SentenceTransformer(settings[model], device="cpu").encode(pairs[0][0])


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    (folder / "result.json").write_text(json.dumps(prepare(folder)))
