"""Sentence embeddings from any encoder."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from jodi.runtime.batching import padded_batches
from jodi.runtime.hardware import autocast, choose_precision

MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
Vectors = NDArray[np.float32]


@torch.inference_mode()
def embed(
    encoder: Any, tokenizer: Any, sentences: Sequence[str], max_length: int = 128
) -> dict[str, Vectors]:
    """Unit vectors for the sentences, under `cls` (the first token) and `mean` (all tokens)."""
    encoded = tokenizer(list(sentences), truncation=True, max_length=max_length)
    shape = (len(sentences), encoder.config.hidden_size)
    vectors = {"cls": np.empty(shape, np.float32), "mean": np.empty(shape, np.float32)}
    precision = choose_precision(encoder.device)
    for positions, inputs in padded_batches(tokenizer, encoded, encoder.device):
        with autocast(encoder.device, precision):
            states = encoder(**inputs).last_hidden_state.float()
        total = (states * inputs["attention_mask"].unsqueeze(-1)).sum(dim=1)
        for pooling, pooled in (("cls", states[:, 0]), ("mean", total)):
            vectors[pooling][positions] = torch.nn.functional.normalize(pooled, dim=-1).cpu().numpy()
    return vectors
