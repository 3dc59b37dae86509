"""Jodi judges whether an English and an Indic sentence say the same thing."""

import os
from importlib import import_module
from typing import Any

# The Hugging Face libraries read these on import. Jodi sends no usage data, and asks for no remote jobs.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_UPDATE_DOWNLOAD_COUNTS", "0")
os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")

# Imported on first use, so that `jodi --help` does not wait for torch.
_HOMES = {
    "JodiError": "jodi.errors",
    "Scorer": "jodi.scoring.scorer",
    "WordSpace": "jodi.words.space",
    "align_vectors": "jodi.words.align",
    "evaluate_words": "jodi.report.words",
    "extract_lexicon": "jodi.words.extract",
    "fit_scorer": "jodi.scoring.fitting.command",
    "train_vectors": "jodi.words.training",
    "evaluate": "jodi.report.compare",
    "filter_corpus": "jodi.filtering.commands",
    "mine": "jodi.mining.mine",
    "mix": "jodi.codemix.mix",
    "pivot": "jodi.mining.pivot",
    "predict": "jodi.jobs.predict",
    "publish": "jodi.hub.publish",
    "romanise": "jodi.codemix.romanise",
    "score_corpus": "jodi.filtering.commands",
    "train": "jodi.training.train",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'jodi' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
