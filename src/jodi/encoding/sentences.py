"""Sentence embeddings from any encoder."""

from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModel

from jodi.encoding.pooling import Pooling
from jodi.runtime.hardware import choose_device
from jodi.runtime.inference import FastModel
from jodi.runtime.pretrained import load_pretrained, load_tokenizer

MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
Vectors = NDArray[np.float32]
_CHUNK = 4096


class SentenceEncoder:
    def __init__(self, model: Any, tokenizer: Any, pooling: Pooling) -> None:
        self.model, self.tokenizer, self.pooling = model, tokenizer, pooling
        self._fast = FastModel(model.base_model, tokenizer.pad_token_id)
        window = min(tokenizer.model_max_length, getattr(model.config, "max_position_embeddings", 514) - 2)
        self._max_tokens = min(pooling.max_tokens or window, window)

    @classmethod
    def load(cls, name: str = MINILM) -> Self:
        model = load_pretrained(AutoModel, name).to(choose_device()).eval()
        return cls(model, load_tokenizer(name), Pooling.load(name))

    def embed(self, sentences: Sequence[str]) -> Vectors:
        """Unit vectors, through the model's own prompt, pooling and projection layers."""
        pooling = self.pooling
        texts = [pooling.prompt + (text.lower() if pooling.lower_case else text) for text in sentences]
        skipped = 0 if pooling.pools_prompt or not pooling.prompt else self._prompt_tokens()
        pooled = {place: pooling.pooled(states[skipped:]) for place, states in self._states(texts)}
        with torch.inference_mode():
            vectors = pooling.projected(torch.stack([pooled[place] for place in range(len(texts))]))
        return unit_length(vectors.numpy())

    def first_and_mean(self, sentences: Sequence[str]) -> dict[str, Vectors]:
        """Unit vectors of the bare encoder, under `cls` (the first token) and `mean` (all tokens)."""
        first, mean = np.empty((2, len(sentences), self.model.config.hidden_size), np.float32)
        for place, states in self._states(sentences):
            first[place], mean[place] = states[0], states.mean(0)
        return {"cls": unit_length(first), "mean": unit_length(mean)}

    def _states(self, texts: Sequence[str]) -> Iterator[tuple[int, torch.Tensor]]:
        for start in range(0, len(texts), _CHUNK):
            encoded = self.tokenizer(
                list(texts[start : start + _CHUNK]), truncation=True, max_length=self._max_tokens
            )
            for place, states in self._fast.token_states(encoded, [self.model.config.num_hidden_layers]):
                yield start + place, states[:, 0]

    def _prompt_tokens(self) -> int:
        ids = self.tokenizer(self.pooling.prompt)["input_ids"]
        return len(ids) - (ids[-1] in self.tokenizer.all_special_ids)


def unit_length(vectors: Vectors) -> Vectors:
    return vectors / np.sqrt(np.vecdot(vectors, vectors))[..., None].clip(min=1e-12)
