"""The layer of a BERT, RoBERTa or XLM-R encoder on tokens that lie end to end, for training and inference alike."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

from jodi.runtime.fast.attention import Attention
from jodi.runtime.fast.dropout import dropped
from jodi.runtime.fast.int8 import Int8Linear
from jodi.runtime.fast.linear import Linear, frozen_linear, trainable_linear

# Gives a weight by its name in transformers' `BertModel`.
WeightLookup = Callable[[str], Tensor]


def can_pack(config: Mapping[str, Any]) -> bool:
    return (
        config.get("model_type") in {"bert", "roberta", "xlm-roberta"}
        and config.get("hidden_act", "gelu") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and not config.get("is_decoder")
        and not config.get("quantization_config")
    )


@dataclass
class Layer:
    heads: int
    query_key_value: Callable[[Tensor], Sequence[Tensor]]
    attention_output: Linear
    attention_norm: Linear
    widen: Linear
    narrow: Linear
    output_norm: Linear

    def __call__(
        self,
        states: Tensor,
        attention: Attention,
        *,
        only: Tensor | None = None,
        hidden_dropout: float = 0,
        attention_dropout: float = 0,
    ) -> Tensor:
        """`only` names one token of each sequence, when no other's result is wanted."""
        query, key, value = self.query_key_value(states)
        if only is not None:
            states, query = states.index_select(0, only), query.index_select(0, only)
        attended = self.attention_output(attention(query, key, value, self.heads, attention_dropout))
        states = self.attention_norm(states + dropped(attended, hidden_dropout))
        wide = self.widen(states)
        narrowed = self.narrow(nn.functional.gelu(wide) if wide.requires_grad else torch.ops.aten.gelu_(wide))
        return self.output_norm(states + dropped(narrowed, hidden_dropout))


def frozen_layer(weights: WeightLookup, config: Mapping[str, Any], number: int, precision: str) -> Layer:
    prefix = f"encoder.layer.{number}"

    def linear(*names: str, norm: str | None = None, after_gelu: bool = False) -> Linear:
        """The named layers side by side as one. `norm` is the LayerNorm that their input comes from."""
        weight, bias = (
            torch.cat([weights(f"{prefix}.{name}.{part}") for name in names]) for part in ("weight", "bias")
        )
        if precision != "int8":
            return frozen_linear(weight, bias, precision)
        source = (weights(f"{norm}.weight"), weights(f"{norm}.bias")) if norm else None
        return Int8Linear(weight, bias, source, after_gelu)

    first_norm, last_norm = f"{prefix}.attention.output.LayerNorm", f"{prefix}.output.LayerNorm"
    input_norm = f"encoder.layer.{number - 1}.output.LayerNorm" if number else "embeddings.LayerNorm"
    project = linear("attention.self.query", "attention.self.key", "attention.self.value", norm=input_norm)
    return Layer(
        config["num_attention_heads"],
        lambda states: project(states).chunk(3, dim=1),
        linear("attention.output.dense"),
        frozen_norm(weights, config, first_norm),
        linear("intermediate.dense", norm=first_norm),
        linear("output.dense", after_gelu=True),
        frozen_norm(weights, config, last_norm),
    )


def frozen_norm(weights: WeightLookup, config: Mapping[str, Any], name: str) -> Linear:
    gain, offset = weights(f"{name}.weight").clone(), weights(f"{name}.bias").clone()
    epsilon = config.get("layer_norm_eps", 1e-12)
    return lambda states: nn.functional.layer_norm(states, gain.shape, gain, offset, epsilon)


def trainable_layer(stock: Any, precision: str) -> Layer:
    """On the modules of a transformers layer, which may carry LoRA adapters."""
    attention = stock.attention
    query, key, value, attention_output, widen, narrow = (
        trainable_linear(module, precision)
        for module in (
            *(attention.self.query, attention.self.key, attention.self.value, attention.output.dense),
            *(stock.intermediate.dense, stock.output.dense),
        )
    )

    def project(states: Tensor) -> tuple[Tensor, ...]:
        # Autocast would convert the same input three times.
        states = states.bfloat16() if torch.is_autocast_enabled("cpu") else states
        return query(states), key(states), value(states)

    heads, first_norm = attention.self.num_attention_heads, attention.output.LayerNorm
    return Layer(heads, project, attention_output, first_norm, widen, narrow, stock.output.LayerNorm)
