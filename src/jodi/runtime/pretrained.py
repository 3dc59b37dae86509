"""Load transformers models and tokenizers: never a pickle, never remote code, never a kernel from the Hub."""

from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig, AutoTokenizer, GenerationConfig

from jodi.runtime.environment import environment
from jodi.runtime.model_files import explaining, find_file, hub_commit, hub_failure, read_config, weight_files

_GENERATION = "generation_config.json"


def load_config(name: str, **settings: Any) -> Any:
    read_config(name)
    with explaining(name):
        return AutoConfig.from_pretrained(find_file(name, "config.json"), trust_remote_code=False, **settings)


def load_tokenizer(name: str) -> Any:
    with explaining(name):
        source, settings, failure = name, {}, None
        if not Path(name).is_dir():
            source, commit = hub_commit(name)
            failure = hub_failure(source)
            settings = {"revision": commit, "local_files_only": failure is not None}
        try:
            tokenizer = AutoTokenizer.from_pretrained(source, trust_remote_code=False, **settings)
            # Without its files, transformers builds a tokenizer that reads every word as unknown.
            if len(tokenizer) <= len(tokenizer.all_special_ids):
                raise FileNotFoundError("it has no tokenizer files.")
        except (OSError, ValueError) as error:
            raise failure or error from None
        return tokenizer


def load_pretrained(auto_class: Any, name: str, **settings: Any) -> Any:
    """The model in float32, whatever type its checkpoint was saved in."""
    folder = weight_files(name)[0].parent
    config = settings.pop("config", None) or load_config(name)
    if config.is_encoder_decoder and (generation := find_file(name, _GENERATION, is_decisive=True)):
        settings["generation_config"] = GenerationConfig.from_pretrained(generation.parent)
    # transformers fetches compiled kernels for a GPU by default, and for any attention that a config.json names.
    with explaining(name), environment("USE_HUB_KERNELS", "NO"):
        return auto_class.from_pretrained(
            folder,
            config=config,
            dtype=torch.float32,
            use_safetensors=True,
            trust_remote_code=False,
            use_kernels=False,
            attn_implementation=None,
            **settings,
        )


def window_of(config: Any) -> int:
    """The most tokens that the model takes. RoBERTa's positions start after its padding index."""
    reserved = config.pad_token_id + 1 if "roberta" in config.model_type else 0
    return getattr(config, "max_position_embeddings", 512) - reserved
