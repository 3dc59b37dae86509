"""Two languages' words in one space, and the folder that holds them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn.functional import normalize

from jodi.errors import JodiError, suggestion
from jodi.files import replacing, write_json
from jodi.runtime.hardware import choose_device
from jodi.text.keys import word_key
from jodi.text.scripts import dominant_script
from jodi.words.mapping import centred
from jodi.words.methods import METHODS
from jodi.words.retrieval import Hubness, rank
from jodi.words.vectors import Ngrams, WordVectors

SPACE_FORMAT = 1
SPACE_FILE = "space.json"
SIDES = ("src", "tgt")
FILES = (SPACE_FILE, *(f"{side}.{kind}" for side in SIDES for kind in ("json", "safetensors")))
_SCRIPT_SAMPLE = 2000


class Translation(NamedTuple):
    word: str
    score: float


@dataclass
class MappedVocabulary:
    """`vectors.matrix` is in the shared space. `mean` and `mapping` take a vector built from n-grams there."""

    vectors: WordVectors
    mean: Tensor
    mapping: Tensor
    hubs: Hubness
    seeds: list[str]

    @property
    def matrix(self) -> Tensor:
        return torch.from_numpy(self.vectors.matrix)

    @cached_property
    def script(self) -> str | None:
        return dominant_script(" ".join(self.vectors.words[:_SCRIPT_SAMPLE]))

    def vector(self, word: str) -> Tensor | None:
        if (row := self.vectors.row(word)) is not None:
            return self.matrix[row]
        # Any string hashes to some n-grams, but those of a phrase or another script were never trained.
        is_word = len(word.split()) == 1 and dominant_script(word) == self.script
        built = self.vectors.ngrams.vector(word_key(word)) if self.vectors.ngrams and is_word else None
        if built is None:
            return None
        return normalize(centred(torch.from_numpy(built)[None], self.mean) @ self.mapping)[0]

    def save(self, stem: Path) -> None:
        ngrams = self.vectors.ngrams
        tensors = {"vectors": self.matrix, "mean": self.mean, "mapping": self.mapping, **self.hubs._asdict()}
        tensors |= {"ngrams": torch.from_numpy(ngrams.table)} if ngrams else {}
        with replacing(stem.with_suffix(".safetensors")) as draft:
            save_file({name: tensor.contiguous() for name, tensor in tensors.items()}, draft)
        lists = {"words": self.vectors.words, "seeds": self.seeds, "ngram_lengths": ngrams and ngrams[1:]}
        write_json(stem.with_suffix(".json"), lists)

    @classmethod
    def load(cls, stem: Path) -> Self:
        lists, tensors = json.loads(stem.with_suffix(".json").read_bytes()), load_file(f"{stem}.safetensors")
        ngrams = Ngrams(tensors["ngrams"].numpy(), *lists["ngram_lengths"]) if "ngrams" in tensors else None
        vectors = WordVectors(lists["words"], tensors["vectors"].numpy(), ngrams)
        hubs = Hubness(*(tensors[name] for name in Hubness._fields))
        return cls(vectors, tensors["mean"], tensors["mapping"], hubs, lists["seeds"])


@dataclass
class WordSpace:
    """`metadata` says how it was aligned, and whether that `converged`."""

    src: MappedVocabulary
    tgt: MappedVocabulary
    metadata: dict[str, Any]

    @classmethod
    def load(cls, name: str | Path) -> Self:
        folder = Path(name).expanduser()
        if not (folder / SPACE_FILE).is_file():
            raise JodiError(f"{folder} is not a word space. Make one with `jodi words align`.")
        try:
            metadata = json.loads((folder / SPACE_FILE).read_bytes())
            if metadata["format"] > SPACE_FORMAT:
                raise JodiError(f"{folder} has format {metadata['format']}, and needs a newer Jodi.")
            return cls(MappedVocabulary.load(folder / "src"), MappedVocabulary.load(folder / "tgt"), metadata)
        except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
            raise JodiError(f"The word space {folder} is damaged ({error}). Align it again.") from error

    def save(self, folder: Path) -> None:
        # This file marks a whole space, so it goes first and comes back last.
        (folder / SPACE_FILE).unlink(missing_ok=True)
        self.src.save(folder / "src")
        self.tgt.save(folder / "tgt")
        write_json(folder / SPACE_FILE, {"format": SPACE_FORMAT} | self.metadata)

    def directed(self, reverse: bool) -> tuple[MappedVocabulary, MappedVocabulary]:
        return (self.tgt, self.src) if reverse else (self.src, self.tgt)

    def translate(
        self, words: str | Sequence[str], *, top: int = 5, method: str = "csls", reverse: bool | None = None
    ) -> list[list[Translation]]:
        """Each word's best translations, or none if it is unknown. By default its script gives the direction."""
        if method not in METHODS:
            raise JodiError(
                f"The methods are {', '.join(METHODS)}, not {method}.{suggestion(method, METHODS)}"
            )
        if top < 1:
            raise JodiError(f"--top is a number of translations, such as 5, not {top}.")
        words = [words] if isinstance(words, str) else words
        if reverse is not None:
            return self._translate(words, top, method, reverse)
        scripts = self.src.script, self.tgt.script
        backwards = np.array([scripts[0] != scripts[1] == dominant_script(word) for word in words], bool)
        answers = [
            iter(self._translate(list(compress(words, backwards == way)), top, method, way))
            for way in (False, True)
        ]
        return [next(answers[way]) for way in backwards.tolist()]

    def _translate(
        self, words: Sequence[str], top: int, method: str, reverse: bool
    ) -> list[list[Translation]]:
        source, target = self.directed(reverse)
        vectors = [source.vector(word) for word in words]
        if not (known := [vector for vector in vectors if vector is not None]):
            return [[] for _ in words]
        device = choose_device()
        queries, sources, targets = (
            each.to(device) for each in (torch.stack(known), source.matrix, target.matrix)
        )
        scores, rows = rank(
            queries, sources, targets, Hubness(*(each.to(device) for each in target.hubs)), method, top
        )
        ranked = (
            [Translation(target.vectors.words[row], score) for row, score in zip(*best, strict=True)]
            for best in zip(rows.tolist(), scores.tolist(), strict=True)
        )
        return [[] if vector is None else next(ranked) for vector in vectors]
