"""T5's and mT5's training pass for CPUs. Only attention sees padding, and the loss never holds logits in fp32."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers.modeling_outputs import Seq2SeqLMOutput

from jodi.runtime.fast.dropout import dropped
from jodi.runtime.fast.linear import ROW_STEP, trainable_linear

_LOSS_ROWS = 16


def can_pack_t5(model: Any) -> bool:
    return model.config.model_type in {"t5", "mt5"} and hasattr(model, "lm_head")


class _Layout:
    """Moves states between one row for each real token, and a padded batch."""

    def __init__(self, mask: Tensor) -> None:
        self.mask = mask
        real = mask.flatten().nonzero().squeeze(1)
        self.places = nn.functional.pad(real, (0, -len(real) % ROW_STEP))
        self.rows = mask.flatten().cumsum(0) - 1

    def packed(self, padded: Tensor) -> Tensor:
        return padded.flatten(0, 1).index_select(0, self.places)

    def by_head(self, rows: Tensor, heads: int) -> Tensor:
        return rows.index_select(0, self.rows).view(*self.mask.shape, heads, -1).transpose(1, 2)


class PackedT5Forward:
    """Takes the place of `model.forward`. In training it gives the loss alone; otherwise it is the stock pass."""

    def __init__(self, model: Any, precision: str) -> None:
        self.model, self.precision = model, precision

    def __call__(self, input_ids: Tensor, attention_mask: Tensor, labels: Tensor, **others: Any) -> Any:
        model = self.model
        if not model.training:
            return type(model).forward(model, input_ids, attention_mask, labels=labels, **others)
        return Seq2SeqLMOutput(loss=self.loss(input_ids, attention_mask, labels))

    def loss(self, input_ids: Tensor, attention_mask: Tensor, labels: Tensor) -> Tensor:
        model = self.model
        source, target = _Layout(attention_mask.bool()), _Layout(labels >= 0)
        encoded = self._stack(model.encoder, input_ids, source)
        states = self._stack(model.decoder, model._shift_right(labels), target, (encoded, source))
        if getattr(model.config, "scale_decoder_outputs", False):
            states = states * model.model_dim**-0.5
        logits = self._linear(model.lm_head, states)
        return _CrossEntropy.apply(logits, labels[labels >= 0])

    def _stack(
        self, stack: Any, ids: Tensor, layout: _Layout, memory: tuple[Tensor, _Layout] | None = None
    ) -> Tensor:
        length = ids.shape[1]
        visible = (
            torch.ones(length, length, dtype=torch.bool).tril() if memory else layout.mask[:, None, None]
        )
        bias = stack.block[0].layer[0].SelfAttention.compute_bias(length, length) + _blocking(visible)
        states = self._dropped(stack.embed_tokens(layout.packed(ids)), stack.dropout.p)
        for block in stack.block:
            attention, *cross, feed = block.layer
            normed = self._narrowed(attention.layer_norm(states))
            states = states + self._dropped(
                self._attend(attention.SelfAttention, normed, layout, normed, layout, bias),
                attention.dropout.p,
            )
            if memory:
                normed, hidden = cross[0].layer_norm(states), _blocking(memory[1].mask[:, None, None])
                attended = self._attend(cross[0].EncDecAttention, normed, layout, *memory, hidden)
                states = states + self._dropped(attended, cross[0].dropout.p)
            states = states + self._dropped(
                self._feed(feed.DenseReluDense, feed.layer_norm(states)), feed.dropout.p
            )
        return self._narrowed(self._dropped(stack.final_layer_norm(states), stack.dropout.p))

    def _attend(
        self, layer: Any, asking: Tensor, queries: _Layout, asked: Tensor, keys: _Layout, bias: Tensor
    ) -> Tensor:
        query = queries.by_head(self._linear(layer.q, asking), layer.n_heads)
        key, value = (keys.by_head(self._linear(each, asked), layer.n_heads) for each in (layer.k, layer.v))
        weights = self._narrowed((query @ key.transpose(2, 3) + bias).softmax(-1))
        context = self._dropped(weights, layer.dropout) @ value
        return self._linear(layer.o, queries.packed(context.transpose(1, 2).flatten(2)))

    def _feed(self, layer: Any, states: Tensor) -> Tensor:
        if hasattr(layer, "wi"):
            wide = layer.act(self._linear(layer.wi, states))
        else:
            wide = layer.act(self._linear(layer.wi_0, states)) * self._linear(layer.wi_1, states)
        return self._linear(layer.wo, self._dropped(wide, layer.dropout.p))

    def _dropped(self, values: Tensor, rate: float) -> Tensor:
        return dropped(values, rate if self.model.training else 0)

    def _linear(self, layer: Any, inputs: Tensor) -> Tensor:
        return trainable_linear(layer, self.precision)(inputs)

    def _narrowed(self, states: Tensor) -> Tensor:
        """Autocast would convert the same input once for each layer that reads it."""
        return states.bfloat16() if self.precision == "bf16" else states


def _blocking(visible: Tensor) -> Tensor:
    return torch.where(visible, 0.0, torch.finfo(torch.float32).min)


class _CrossEntropy(torch.autograd.Function):
    """The mean over the labels, a few rows at a time so that they stay in the cache. Further rows are filler."""

    @staticmethod
    def forward(context: Any, logits: Tensor, labels: Tensor) -> Tensor:
        gradient, loss = torch.empty_like(logits), torch.zeros(())
        gradient[len(labels) :] = 0
        for start in range(0, len(labels), _LOSS_ROWS):
            wanted = labels[start : start + _LOSS_ROWS]
            rows, right = slice(start, start + len(wanted)), (torch.arange(len(wanted)), wanted)
            chances = logits[rows].float().log_softmax(1)
            loss -= chances[right].sum()
            chances.exp_()[right] -= 1
            gradient[rows] = chances
        context.gradient, context.count = gradient, len(labels)
        return loss / len(labels)

    @staticmethod
    def backward(context: Any, scale: Tensor) -> tuple[Tensor, None]:
        return context.gradient.mul_(float(scale) / context.count), None
