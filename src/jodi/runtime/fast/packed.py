"""A transformers encoder's forward pass for CPUs, which computes no padding. Its embeddings and head are kept."""

from copy import copy
from typing import Any

import torch
from torch import Tensor, nn
from transformers.modeling_outputs import BaseModelOutputWithPoolingAndCrossAttentions

from jodi.runtime.batching import pad, probe_rows
from jodi.runtime.fast import attempt, require_close
from jodi.runtime.fast.attention import UnpaddedAttention
from jodi.runtime.fast.layers import Layer, can_pack, frozen_layer
from jodi.runtime.hardware import running_model


class PackedForward:
    """Takes the place of `encoder.forward`. With `first_token_only`, the last layer serves a classifier alone."""

    def __init__(self, encoder: Any, layers: list[Layer], first_token_only: bool) -> None:
        self.encoder, self.layers, self.first_token_only = encoder, layers, first_token_only

    def __call__(
        self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor | None = None, **_: Any
    ) -> Any:
        states = self._states(input_ids, attention_mask, token_type_ids)
        if self.first_token_only:
            last = states.unsqueeze(1)
        else:
            last = states.new_zeros(*input_ids.shape, states.shape[1])
            last[attention_mask.bool()] = states
        pooled = None if self.encoder.pooler is None else self.encoder.pooler(last)
        return BaseModelOutputWithPoolingAndCrossAttentions(last_hidden_state=last, pooler_output=pooled)

    def _states(self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor | None) -> Tensor:
        """The last states of all the tokens end to end, or of each row's first."""
        config, attention = self.encoder.config, UnpaddedAttention(attention_mask.sum(1).numpy())
        rates = {
            "hidden_dropout": config.hidden_dropout_prob,
            "attention_dropout": config.attention_probs_dropout_prob,
        }
        embedded = self.encoder.embeddings(input_ids=input_ids, token_type_ids=token_type_ids)
        states = embedded.flatten(0, 1).index_select(0, attention_mask.flatten().nonzero().squeeze(1))
        real_rows, only = len(states), None
        states = nn.functional.pad(states, (0, 0, 0, attention.filler))
        for layer in self.layers:
            if self.first_token_only and layer is self.layers[-1]:
                only = torch.from_numpy(attention.lengths.cumsum() - attention.lengths)
                real_rows = len(input_ids)
            states = layer(states, attention, only=only, **(rates if self.encoder.training else {}))
        return states[:real_rows]


def packed_for_inference(encoder: Any, precision: str, first_token_only: bool) -> PackedForward | None:
    def build() -> PackedForward:
        weights, config = encoder.state_dict(), encoder.config.to_dict()
        numbers = range(config["num_hidden_layers"])
        layers = [frozen_layer(weights.__getitem__, config, number, precision) for number in numbers]
        forward = PackedForward(encoder, layers, first_token_only)
        with running_model(encoder.device, "fp32"):
            require_close(*probed(forward), precision)
        return forward

    is_suited = can_pack(encoder.config.to_dict()) and encoder.device.type == "cpu"
    return attempt("the packed encoder", build) if is_suited else None


def with_forward(model: Any, forward: PackedForward) -> Any:
    """A shallow copy of the model, with the same weights and another encoder pass."""
    encoder = copy(model.base_model)
    encoder.forward = forward
    if model.base_model is model:
        return encoder
    twin = copy(model)
    # A forward pass that training left on the instance is bound to the original.
    twin.__dict__.pop("forward", None)
    twin._modules = {**model._modules, model.base_model_prefix: encoder}
    return twin


def probed(forward: PackedForward) -> tuple[Tensor, Tensor]:
    """The last states of a small batch, from the packed pass and from the stock one."""
    encoder = forward.encoder
    inputs = pad({"input_ids": probe_rows(encoder.config.vocab_size)}, encoder.config.pad_token_id or 0)
    fast, stock = forward(**inputs).last_hidden_state, encoder(**inputs).last_hidden_state
    is_token = inputs["attention_mask"][:, : fast.shape[1]].bool()
    return fast[is_token], stock[:, : fast.shape[1]][is_token]
