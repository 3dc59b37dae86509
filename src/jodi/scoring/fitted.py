"""A fitted scorer's parameters, and the folder that holds them."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from jodi.errors import JodiError
from jodi.files import replacing, write_json
from jodi.languages import Language, find_language
from jodi.scoring.lexicon import Lexicon
from jodi.scoring.network import Network

# Raise this whenever a feature changes its meaning, and refit the built-in scorers.
FORMAT_VERSION = 1
SETTINGS_FILE = "scorer.json"
ARRAYS_FILE = "scorer.npz"
_NETWORKS = ("english_words", "indic_words", "faults")


@dataclass(frozen=True)
class FittedScorer:
    """Everything that `jodi fit` learns. ``measured`` has its results on held-out pairs."""

    encoder: str
    language: Language
    lexicon: Lexicon
    english_words: Network
    indic_words: Network
    faults: Network
    threshold: float
    measured: dict[str, Any] = field(default_factory=dict)

    def save(self, folder: Path) -> None:
        arrays: dict[str, Any] = {
            f"{part}.{name}": array
            for part in ("lexicon", *_NETWORKS)
            for name, array in getattr(self, part).to_arrays().items()
        }
        # The settings mark a finished folder, so they go first and come back last.
        (folder / SETTINGS_FILE).unlink(missing_ok=True)
        with replacing(folder / ARRAYS_FILE) as draft, draft.open("wb") as stream:
            np.savez_compressed(stream, **arrays)
        settings = {"format_version": FORMAT_VERSION, "encoder": self.encoder, "language": self.language.code}
        write_json(
            folder / SETTINGS_FILE, settings | {"threshold": self.threshold, "measured": self.measured}
        )

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            settings = json.loads((folder / SETTINGS_FILE).read_text(encoding="utf-8"))
            if settings["format_version"] != FORMAT_VERSION:
                raise ValueError(
                    f"its format is {settings['format_version']}, and this Jodi reads {FORMAT_VERSION}"
                )
            with np.load(folder / ARRAYS_FILE, allow_pickle=False) as archive:
                arrays = list(archive.items())
            english_words, indic_words, faults = (
                Network.from_arrays(_part(arrays, name)) for name in _NETWORKS
            )
            return cls(
                str(settings["encoder"]), find_language(settings["language"]),
                Lexicon.from_arrays(_part(arrays, "lexicon")), english_words, indic_words, faults,
                float(settings["threshold"]), settings["measured"],
            )  # fmt: skip
        except (OSError, ValueError, KeyError, TypeError, EOFError, BadZipFile) as error:
            raise JodiError(
                f"Cannot read the scorer in {folder}: {error}. Fit it again with `jodi fit SOURCE -o {folder}`."
            ) from error


def is_fitted_scorer(folder: Path) -> bool:
    return (folder / SETTINGS_FILE).is_file()


def _part(arrays: Iterable[tuple[str, NDArray[Any]]], part: str) -> dict[str, NDArray[Any]]:
    return {name.partition(".")[2]: array for name, array in arrays if name.startswith(f"{part}.")}
