"""Contextual vectors for each word of a sentence, from a frozen encoder."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModel

from jodi.errors import JodiError
from jodi.runtime.hardware import choose_device, choose_precision
from jodi.runtime.pretrained import load_pretrained, load_tokenizer
from jodi.text.words import Word, split_words

DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# Middle layers tell words apart best, and the last one knows the sentence.
_LAYER_DEPTHS = (1 / 3, 2 / 3, 1)
_WINDOW_TOKENS = 160
_PADDING_STEP = 4
_DTYPES = {"bf16": torch.bfloat16, "fp16": torch.float16, "fp32": torch.float32}


class EncodedSentence(NamedTuple):
    """A sentence's words, with unit vectors for each of them and for the whole."""

    text: str
    words: list[Word]
    vectors: NDArray[np.float16]  # layer, word, dimension
    sentence_vector: NDArray[np.float32]
    pieces: NDArray[np.float32]  # for each word: how many tokens it has, and the highest token id


class WordEncoder:
    """Encodes sentences of any length: long ones go through the model in several windows."""

    def __init__(self, name: str = DEFAULT_ENCODER, *, use_cpu: bool = False) -> None:
        self.name = name
        self.device = choose_device(use_cpu)
        self.precision = choose_precision(self.device)
        self._tokenizer = load_tokenizer(name)
        if not self._tokenizer.is_fast:
            raise JodiError(f"{name} has no tokenizer.json, which word alignment needs. Use another encoder.")
        self._model = load_pretrained(AutoModel, name).to(self.device, _DTYPES[self.precision]).eval()
        config = self._model.config
        self._layers = [max(1, round(config.num_hidden_layers * depth)) for depth in _LAYER_DEPTHS]
        self._window = min(_WINDOW_TOKENS, config.max_position_embeddings - 2 * _PADDING_STEP)

    def encode(self, texts: Sequence[str]) -> list[EncodedSentence]:
        """Encode ``texts``. Every vector is held in memory, so pass a few thousand at most."""
        distinct = list(dict.fromkeys(texts))
        if not distinct:
            return []
        tokens = self._tokenizer(distinct, return_offsets_mapping=True, verbose=False)
        windows = [self._split(ids) for ids in tokens["input_ids"]]
        states = iter(self._run([window for sentence in windows for window in sentence]))
        encoded = {
            text: _pool(text, ids[1:-1], offsets[1:-1], [next(states) for _ in sentence])
            for text, ids, offsets, sentence in zip(
                distinct, tokens["input_ids"], tokens["offset_mapping"], windows, strict=True
            )
        }
        return [encoded[text] for text in texts]

    def _split(self, ids: list[int]) -> list[list[int]]:
        """Cut token ids into equal windows, each between the opening and closing special tokens."""
        parts = np.array_split(ids[1:-1], max(1, -(-(len(ids) - 2) // self._window)))
        return [[ids[0], *part.tolist(), ids[-1]] for part in parts]

    @torch.inference_mode()
    def _run(self, windows: list[list[int]]) -> list[torch.Tensor]:
        """Return each window's states as token, layer, dimension."""
        states = [torch.empty(0)] * len(windows)
        for length, batch in self._batches(windows):
            ids = torch.full((len(batch), length), self._tokenizer.pad_token_id)
            mask = torch.zeros_like(ids)
            for row, position in enumerate(batch):
                ids[row, : len(windows[position])] = torch.tensor(windows[position])
                mask[row, : len(windows[position])] = 1
            hidden = self._model(
                input_ids=ids.to(self.device), attention_mask=mask.to(self.device), output_hidden_states=True
            ).hidden_states
            chosen = torch.stack([hidden[layer] for layer in self._layers], dim=2).cpu()
            for row, position in enumerate(batch):
                states[position] = chosen[row, : len(windows[position])]
        return states

    def _batches(self, windows: list[list[int]]) -> Iterator[tuple[int, list[int]]]:
        # Padding changes half-precision rounding, so a window's padding depends on it alone.
        by_length = defaultdict(list)
        for position, window in enumerate(windows):
            by_length[(len(window) // _PADDING_STEP + 1) * _PADDING_STEP].append(position)
        budget = 1024 if self.device.type == "cpu" else 32768
        for length, positions in by_length.items():
            size = max(1, budget // length)
            for start in range(0, len(positions), size):
                yield length, positions[start : start + size]


def _pool(
    text: str, ids: list[int], offsets: list[tuple[int, int]], windows: list[torch.Tensor]
) -> EncodedSentence:
    words = split_words(text)
    states = torch.cat([window[1:-1] for window in windows]).float()
    token_spans = np.array(offsets).reshape(-1, 2)
    word_spans = np.array([(word.start, word.end) for word in words]).reshape(-1, 2)
    in_word = (token_spans[:, 0] < word_spans[:, 1:]) & (token_spans[:, 1] > word_spans[:, :1])
    sums = torch.from_numpy(in_word).float() @ states.flatten(1)
    vectors = torch.nn.functional.normalize(sums.unflatten(1, states.shape[1:]), dim=2).transpose(0, 1)
    whole = torch.nn.functional.normalize(torch.cat(windows)[:, -1].float().sum(0), dim=0)
    pieces = np.stack([in_word.sum(1), (in_word * np.array(ids)).max(1, initial=0)], axis=1)
    return EncodedSentence(text, words, vectors.half().numpy(), whole.numpy(), pieces.astype(np.float32))
