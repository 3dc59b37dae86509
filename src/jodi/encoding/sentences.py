"""Sentence embeddings from any encoder."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from transformers import AutoModel

from jodi.runtime.hardware import choose_device
from jodi.runtime.inference import FastModel
from jodi.runtime.pretrained import load_pretrained, load_tokenizer

MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
Vectors = NDArray[np.float32]
_CHUNK = 4096


class SentenceEncoder:
    def __init__(self, model: Any, tokenizer: Any) -> None:
        self.model, self.tokenizer = model, tokenizer
        self._fast = FastModel(model.base_model, tokenizer.pad_token_id)

    @classmethod
    def load(cls, name: str = MINILM) -> Self:
        return cls(load_pretrained(AutoModel, name).to(choose_device()).eval(), load_tokenizer(name))

    def embed(self, sentences: Sequence[str], max_length: int = 128) -> dict[str, Vectors]:
        """Unit vectors for the sentences, under `cls` (the first token) and `mean` (all tokens)."""
        config = self.model.config
        max_length = min(max_length, self.tokenizer.model_max_length, config.max_position_embeddings - 2)
        first, mean = np.empty((2, len(sentences), config.hidden_size), np.float32)
        for start in range(0, len(sentences), _CHUNK):
            encoded = self.tokenizer(
                list(sentences[start : start + _CHUNK]), truncation=True, max_length=max_length
            )
            for position, states in self._fast.token_states(encoded, [config.num_hidden_layers]):
                first[start + position], mean[start + position] = states[0, 0], states[:, 0].mean(0)
        return {"cls": unit_length(first), "mean": unit_length(mean)}


def unit_length(vectors: Vectors) -> Vectors:
    return vectors / np.sqrt(np.vecdot(vectors, vectors))[..., None].clip(min=1e-12)
