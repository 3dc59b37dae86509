"""Load models and tokenizers from the Hub or a folder: never a pickle, never remote code."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx2
import torch
from huggingface_hub import HfApi
from huggingface_hub.errors import HfHubHTTPError
from safetensors import SafetensorError
from transformers import AutoConfig, AutoTokenizer
from transformers.utils import cached_file

from jodi.errors import JodiError
from jodi.files import fingerprint_files

_WEIGHT_FILES = ("model.safetensors", "model.safetensors.index.json")


def load_config(name: str, **settings: Any) -> Any:
    with _explaining(name):
        return AutoConfig.from_pretrained(name, trust_remote_code=False, **settings)


def load_tokenizer(name: str) -> Any:
    with _explaining(name):
        return AutoTokenizer.from_pretrained(name, trust_remote_code=False)


def load_pretrained(auto_class: Any, name: str, **settings: Any) -> Any:
    """The model in float32, whatever type its checkpoint was saved in."""
    with _explaining(name):
        if not any(find_file(name, weights) for weights in _WEIGHT_FILES):
            # A model that is missing altogether should say so.
            load_config(name)
            settings["revision"] = _converted_revision(name)
        return auto_class.from_pretrained(
            name, dtype=torch.float32, use_safetensors=True, trust_remote_code=False, **settings
        )


def find_file(name: str, filename: str) -> Path | None:
    """One of a model's files, downloaded if need be."""
    with _explaining(name):
        found = cached_file(
            name,
            filename,
            _raise_exceptions_for_missing_entries=False,
            _raise_exceptions_for_connection_errors=False,
        )
    return Path(found) if found else None


def model_fingerprint(name: str) -> str:
    """Changes with the model: a hash of a folder's files, or the commit of a Hub model."""
    if Path(name).is_dir():
        files = sorted(path for path in Path(name).iterdir() if path.suffix in {".json", ".safetensors"})
        return fingerprint_files(files)
    config = find_file(name, "config.json")
    return config.parent.name if config else name


def window_of(config: Any) -> int:
    """The most tokens that the model takes. RoBERTa's positions start after its padding index."""
    reserved = config.pad_token_id + 1 if "roberta" in config.model_type else 0
    return getattr(config, "max_position_embeddings", 512) - reserved


def _converted_revision(name: str) -> str:
    """Where the Hub's own bot has put a safetensors copy of a model that was saved as a pickle."""
    if not Path(name).is_dir():
        try:
            for discussion in HfApi().get_repo_discussions(name, author="SFconvertbot"):
                if discussion.author == "SFconvertbot" and discussion.git_reference:
                    return discussion.git_reference
        except HfHubHTTPError:
            pass
    raise JodiError(
        f"{name} has no safetensors weights, and Jodi loads no pickle. If you trust the model, load it with "
        "transformers, save it and its tokenizer with save_pretrained(DIR), and pass --model DIR."
    )


@contextmanager
def _explaining(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, SafetensorError, httpx2.HTTPError) as error:
        cause, _, _ = str(error).strip().partition("\n")
        raise JodiError(
            f"Cannot load the model {name}: {cause}\n"
            "Give a Hub id or a folder with config.json, model.safetensors and a tokenizer. "
            "A private or gated model needs `hf auth login`."
        ) from error
