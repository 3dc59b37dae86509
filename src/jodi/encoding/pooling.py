"""How a sentence-embedding model turns token states into one vector, as its `modules.json` says."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any, Self

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from jodi.errors import JodiError
from jodi.runtime.model_files import find_file

Step = Callable[[Tensor], Tensor]


def _summed(states: Tensor, weights: Tensor, power: float = 1) -> Tensor:
    """Over the weights' total, raised to `power`."""
    return (weights[:, None] @ states)[:, 0] / weights.sum(1, keepdim=True) ** power


# Each mode with its key in older configs, in the order in which those joined them. A mode takes padded states, whose
# filler is each row's last token, and a mask that is 1 for the real tokens.
_MODES: dict[str, tuple[str, Callable[[Tensor, Tensor], Tensor]]] = {
    "cls": ("cls_token", lambda states, _: states[:, 0]),
    "max": ("max_tokens", lambda states, _: states.amax(1)),
    "mean": ("mean_tokens", _summed),
    "mean_sqrt_len_tokens": ("mean_sqrt_len_tokens", lambda states, mask: _summed(states, mask, 0.5)),
    "weightedmean": ("weightedmean_tokens", lambda states, mask: _summed(states, mask * mask.cumsum(1))),
    "lasttoken": ("lasttoken", lambda states, _: states[:, -1]),
}
_ACTIVATIONS = {name: getattr(nn, name) for name in ("Identity", "Tanh", "ReLU", "GELU", "Sigmoid", "SiLU")}


@dataclass
class Pooling:
    """A model with no `modules.json` gets the mean of its tokens."""

    modes: list[str] = field(default_factory=lambda: ["mean"])
    layers: list[Step] = field(default_factory=list)
    max_tokens: int | None = None
    lower_case: bool = False
    prompt: str = ""
    pools_prompt: bool = True

    @classmethod
    def load(cls, name: str) -> Self:
        settings, shared = (
            _read(name, file) or {}
            for file in ("sentence_bert_config.json", "config_sentence_transformers.json")
        )
        pooling = cls(
            max_tokens=settings.get("max_seq_length"),
            lower_case=settings.get("do_lower_case", False),
            prompt=(shared.get("prompts") or {}).get(shared.get("default_prompt_name")) or "",
        )
        for module in _read(name, "modules.json", is_decisive=True) or []:
            pooling._add(name, module["type"].rpartition(".")[2], PurePosixPath(module["path"]))
        return pooling

    def pooled(self, states: Tensor, mask: Tensor) -> Tensor:
        return torch.cat([_MODES[mode][1](states.float(), mask.float()) for mode in self.modes], 1)

    def projected(self, vectors: Tensor) -> Tensor:
        for layer in self.layers:
            vectors = layer(vectors)
        return vectors

    def _add(self, name: str, kind: str, folder: PurePosixPath) -> None:
        if kind == "Pooling":
            config = _required(name, folder / "config.json")
            modes = config.get("pooling_mode") or [
                mode for mode, (key, _) in _MODES.items() if config.get(f"pooling_mode_{key}")
            ]
            self.modes = [modes] if isinstance(modes, str) else modes or ["mean"]
            self.pools_prompt = config.get("include_prompt", True)
        elif kind == "Dense":
            self.layers += _dense(name, folder)
        elif kind == "Normalize":
            self.layers.append(nn.functional.normalize)
        elif kind not in ("Transformer", "Dropout") or (kind == "Transformer" and folder.parts):
            raise JodiError(
                f"{name} has a {kind} module in {folder}, which Jodi cannot run. Use another encoder."
            )


def _dense(name: str, folder: PurePosixPath) -> list[Step]:
    config = _required(name, folder / "config.json")
    activation = config.get("activation_function", "Tanh").rpartition(".")[2]
    file = find_file(name, str(folder / "model.safetensors"), is_decisive=True)
    if file is None or activation not in _ACTIVATIONS or config.get("use_residual"):
        raise JodiError(
            f"Jodi cannot run the projection layer {folder} of {name}. It needs safetensors weights, no residual, "
            f"and one of {', '.join(_ACTIVATIONS)}. sentence-transformers saves a model's weights that way."
        )
    weights = {key.removeprefix("linear."): weight.float() for key, weight in load_file(file).items()}
    return [lambda vectors: nn.functional.linear(vectors, **weights), _ACTIVATIONS[activation]()]


def _read(name: str, filename: str, *, is_decisive: bool = False) -> Any:
    file = find_file(name, filename, is_decisive=is_decisive)
    return json.loads(file.read_bytes()) if file else None


def _required(name: str, path: PurePosixPath) -> Any:
    if (config := _read(name, str(path), is_decisive=True)) is None:
        raise JodiError(f"Cannot load the model {name}: its modules.json needs {path}, which was not found.")
    return config
