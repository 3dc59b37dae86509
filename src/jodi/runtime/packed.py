"""A BERT or RoBERTa encoder's forward pass for CPUs, which computes no padding.

The batch's tokens lie end to end for the linear layers, and attention runs on each stretch of equally long
sequences. The weights are the transformers model's own, and so are the embeddings and the head.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import torch
from torch import Tensor, nn
from transformers.modeling_outputs import BaseModelOutputWithPoolingAndCrossAttentions

from jodi.runtime.dropout import dropped
from jodi.runtime.linear import Linear, frozen_linear, trainable_linear

# How many sequences stand in a row with the same length, and that length.
Stretches = list[tuple[int, int]]
# oneDNN keeps kernels for each number of rows that it meets, so memory would grow with the corpus.
# A dummy sequence rounds that number up.
_ROW_STEP = 32


def can_pack(encoder: Any) -> bool:
    config = encoder.config
    return config.model_type in {"bert", "roberta", "xlm-roberta"} and not config.is_decoder


@dataclass
class _Layer:
    stock: Any
    query_key_value: Callable[[Tensor], tuple[Tensor, ...]]
    attention_output: Linear
    widen: Linear
    narrow: Linear


class PackedForward:
    """Takes the place of `encoder.forward`. With `first_token_only`, the last layer serves a classifier alone."""

    def __init__(self, encoder: Any, precision: str, *, frozen: bool, first_token_only: bool) -> None:
        self.encoder, self.frozen, self.first_token_only = encoder, frozen, first_token_only
        self.heads = encoder.config.num_attention_heads
        stock = list(encoder.encoder.layer)
        norms = [encoder.embeddings.LayerNorm, *(layer.output.LayerNorm for layer in stock)]
        self.layers = [
            _frozen_layer(layer, norm, precision) if frozen else _trainable_layer(layer, precision)
            for layer, norm in zip(stock, norms, strict=False)
        ]

    def __call__(
        self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor | None = None, **_: Any
    ) -> Any:
        (states,) = self.states(input_ids, attention_mask, token_type_ids, [len(self.layers)])
        if self.first_token_only:
            last = states.unsqueeze(1)
        else:
            last = states.new_zeros(*input_ids.shape, states.shape[1])
            last[attention_mask.bool()] = states
        pooled = None if self.encoder.pooler is None else self.encoder.pooler(last)
        return BaseModelOutputWithPoolingAndCrossAttentions(last_hidden_state=last, pooler_output=pooled)

    def states(
        self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor | None, depths: list[int]
    ) -> list[Tensor]:
        """The tokens' states, end to end, after each of these numbers of layers. Later layers do not run."""
        lengths = attention_mask.sum(1)
        embedded = self.encoder.embeddings(input_ids=input_ids, token_type_ids=token_type_ids)
        states = embedded.flatten(0, 1).index_select(0, attention_mask.flatten().nonzero().squeeze(1))
        real_rows, kept = len(states), {}
        if filler := -real_rows % _ROW_STEP:
            states = nn.functional.pad(states, (0, 0, 0, filler))
            lengths = nn.functional.pad(lengths, (0, 1), value=filler)
        stretches = [(len(list(same)), length) for length, same in groupby(lengths.tolist())]
        for depth, layer in enumerate(self.layers[: max(depths)], 1):
            query, key, value = layer.query_key_value(states)
            if self.first_token_only and depth == len(self.layers):
                firsts, real_rows = lengths.cumsum(0) - lengths, len(input_ids)
                states, query = states.index_select(0, firsts), query.index_select(0, firsts)
            attention, output = layer.stock.attention, layer.stock.output
            attended = layer.attention_output(
                self._attend(query, key, value, stretches, attention.self.dropout)
            )
            states = attention.output.LayerNorm(states + dropped(attended, attention.output.dropout))
            widened = layer.stock.intermediate.intermediate_act_fn(layer.widen(states))
            states = output.LayerNorm(states + dropped(layer.narrow(widened), output.dropout))
            if depth in depths:
                kept[depth] = states[:real_rows]
        return [kept[depth] for depth in depths]

    def _attend(
        self, query: Tensor, key: Tensor, value: Tensor, stretches: Stretches, dropout: Any
    ) -> Tensor:
        tokens = [count * length for count, length in stretches]
        queries = tokens if len(query) == len(key) else [count for count, _ in stretches]
        contexts = []
        for (count, _), *parts in zip(
            stretches, query.split(queries), key.split(tokens), value.split(tokens), strict=True
        ):
            q, k, v = (
                part.unflatten(0, (count, -1)).unflatten(2, (self.heads, -1)).transpose(1, 2)
                for part in parts
            )
            if self.frozen:
                context = nn.functional.scaled_dot_product_attention(q.float(), k.float(), v.float())
            else:
                # With dropout, the fused kernel falls back to a much slower path on a CPU.
                weights = ((q * q.shape[-1] ** -0.5) @ k.transpose(2, 3)).softmax(-1)
                context = dropped(weights, dropout) @ v
            contexts.append(context.transpose(1, 2).flatten(2).flatten(0, 1))
        return torch.cat(contexts) if len(contexts) > 1 else contexts[0]


def _frozen_layer(layer: Any, input_norm: nn.LayerNorm, precision: str) -> _Layer:
    attention = layer.attention
    projections = [attention.self.query, attention.self.key, attention.self.value]
    project = frozen_linear(projections, precision, input_norm)
    return _Layer(
        layer,
        lambda states: project(states).chunk(3, dim=1),
        frozen_linear([attention.output.dense], precision),
        frozen_linear([layer.intermediate.dense], precision, attention.output.LayerNorm),
        frozen_linear([layer.output.dense], precision),
    )


def _trainable_layer(layer: Any, precision: str) -> _Layer:
    attention = layer.attention
    stock = attention.self.query, attention.self.key, attention.self.value
    projections = [trainable_linear(projection, precision) for projection in stock]

    def project(states: Tensor) -> tuple[Tensor, ...]:
        # Autocast would convert the same input three times.
        states = states.bfloat16() if precision == "bf16" else states
        return tuple(projection(states) for projection in projections)

    others = attention.output.dense, layer.intermediate.dense, layer.output.dense
    return _Layer(layer, project, *(trainable_linear(dense, precision) for dense in others))
