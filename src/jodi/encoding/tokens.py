"""Contextual vectors for each word of a sentence, from a frozen encoder."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from transformers import AutoModel

from jodi.encoding.sentences import MINILM, Vectors, unit_length
from jodi.errors import JodiError
from jodi.runtime.hardware import choose_device
from jodi.runtime.inference import FastModel
from jodi.runtime.pretrained import load_pretrained, load_tokenizer
from jodi.text.words import Word

# Middle layers tell words apart best, and the last one knows the sentence.
_LAYER_DEPTHS = (1 / 3, 2 / 3, 1)
_WINDOW_TOKENS = 160
_RESERVED_POSITIONS = 4


class EncodedSentence(NamedTuple):
    """Unit vectors for each word of a sentence, and for the whole."""

    vectors: Vectors  # layer, word, dimension
    sentence_vector: Vectors
    pieces: NDArray[np.float32]  # for each word: how many tokens it has, and the highest token id


class WordEncoder:
    """Encodes sentences of any length: long ones go through the model in several windows."""

    def __init__(self, name: str = MINILM) -> None:
        self._tokenizer = load_tokenizer(name)
        if not self._tokenizer.is_fast:
            raise JodiError(f"{name} has no tokenizer.json, which word alignment needs. Use another encoder.")
        model = load_pretrained(AutoModel, name).to(choose_device()).eval()
        self._model = FastModel(model, self._tokenizer.pad_token_id)
        self._layers = [max(1, round(model.config.num_hidden_layers * depth)) for depth in _LAYER_DEPTHS]
        self._window = min(_WINDOW_TOKENS, model.config.max_position_embeddings - _RESERVED_POSITIONS)

    def encode(self, sentences: dict[str, list[Word]]) -> dict[str, EncodedSentence]:
        """Encode texts, given with their words. Every vector is held in memory, so pass a few thousand at most."""
        if not sentences:
            return {}
        tokens = self._tokenizer(list(sentences), return_offsets_mapping=True, verbose=False)
        windows = [self._split(ids) for ids in tokens["input_ids"]]
        inputs = {"input_ids": [window for own in windows for window in own]}
        states = {place: own.numpy() for place, own in self._model.token_states(inputs, self._layers)}
        places = iter(range(len(states)))
        return {
            text: _pool(words, ids[1:-1], offsets[1:-1], [states.pop(next(places)) for _ in own])
            for (text, words), ids, offsets, own in zip(
                sentences.items(), tokens["input_ids"], tokens["offset_mapping"], windows, strict=True
            )
        }

    def _split(self, ids: list[int]) -> list[list[int]]:
        """Cut token ids into equal windows, each between the opening and closing special tokens."""
        count = -(-(len(ids) - 2) // self._window)
        if count <= 1:
            return [ids]
        return [[ids[0], *part.tolist(), ids[-1]] for part in np.array_split(ids[1:-1], count)]


def _pool(
    words: Sequence[Word], ids: list[int], offsets: list[tuple[int, int]], windows: list[Vectors]
) -> EncodedSentence:
    """`windows` hold states as token, layer, dimension."""
    states = np.concatenate([window[1:-1] for window in windows]).swapaxes(0, 1)
    token_spans = np.array(offsets).reshape(-1, 2)
    word_spans = np.array([(word.start, word.end) for word in words]).reshape(-1, 2)
    in_word = (token_spans[:, 0] < word_spans[:, 1:]) & (token_spans[:, 1] > word_spans[:, :1])
    pieces = np.stack([in_word.sum(1), (in_word * np.array(ids)).max(1, initial=0)], axis=1)
    return EncodedSentence(
        unit_length(in_word.astype(np.float32) @ states),
        unit_length(np.sum([window[:, -1].sum(0) for window in windows], axis=0)),
        pieces.astype(np.float32),
    )
