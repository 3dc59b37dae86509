"""What a run starts from: a pretrained model, or an earlier run whose history it inherits."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jodi.errors import JodiError
from jodi.runtime.pretrained import load_config, load_tokenizer, model_fingerprint, window_of
from jodi.training.model import licence_of
from jodi.training.recipe import Recipe
from jodi.training.run import load_model


@dataclass(frozen=True)
class Start:
    """`seen` hashes the sentences that it was trained on before; `seen_all` says that none is missing."""

    model: str
    tokenizer: Any
    fingerprint: str
    hub_id: str | None
    licence: str | None
    seen: NDArray[np.uint64]
    seen_all: bool
    # What a card must say of the runs that came before, oldest first.
    stages: list[dict[str, Any]]


def find_start(recipe: Recipe, sides: int) -> Start:
    """`sides` is the number of texts that the model reads at once."""
    path = Path(recipe.model).expanduser()
    earlier = load_model(path) if path.exists() else None
    name = earlier.model if earlier else recipe.model
    config = load_config(name)
    if recipe.task == "translation" and not config.is_encoder_decoder:
        raise JodiError(
            f"{recipe.model} cannot translate: it has no decoder. Choose a --model such as google/mt5-small."
        )
    if recipe.task == "tagging" and config.is_encoder_decoder:
        raise JodiError(
            f"{recipe.model} is no encoder. Choose a --model such as FacebookAI/xlm-roberta-base."
        )
    tokenizer = load_tokenizer(name)
    special = tokenizer.num_special_tokens_to_add(pair=sides == 2)
    tokenizer.model_max_length = sides * recipe.max_tokens + special
    if tokenizer.model_max_length > window_of(config):
        most = (window_of(config) - special) // sides
        raise JodiError(f"{recipe.model} takes at most {most} tokens a side. Give --max-tokens {most}.")
    about = getattr(config, "jodi", None)
    hub_id = (about or {}).get("base_model") if earlier else name
    licence, seen, seen_all = licence_of(name), None, about is None
    stages = []
    if earlier and earlier.record:
        data = earlier.record["data"]
        own = {
            "task": earlier.record["task"],
            "rows": data["rows"]["train"],
            "hub_datasets": data["hub_datasets"],
        }
        stages = [*earlier.record.get("earlier_stages", []), own]
        licence, seen = earlier.record["base_model"]["licence"], earlier.seen()
        seen_all = earlier.record["data"]["seen_all"]
    seen = np.empty(0, np.uint64) if seen is None else seen
    return Start(name, tokenizer, model_fingerprint(name), hub_id, licence, seen, seen_all, stages)
