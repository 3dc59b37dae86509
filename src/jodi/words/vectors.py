"""Word vectors from `.vec` text or a fastText `.bin` file."""

import logging
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jodi.corpus.streams import (
    is_undecodable,
    open_bytes,
    read_blocks,
    read_lines,
    reading,
    split_bom,
    suffix_of,
)
from jodi.errors import JodiError
from jodi.files import cache_folder
from jodi.text.keys import word_key

logger = logging.getLogger(__name__)

Matrix = NDArray[np.float32]
MAX_WORDS = 200_000
_FASTTEXT_MAGIC = struct.pack("<i", 793712314)


class Ngrams(NamedTuple):
    """fastText's hashed character n-grams, from `shortest` to `longest` characters."""

    table: NDArray[Any]
    shortest: int
    longest: int

    def vector(self, word: str) -> Matrix | None:
        from gensim.models.fasttext import ft_ngram_hashes

        rows = ft_ngram_hashes(word, self.shortest, self.longest, len(self.table))
        return self.table[rows].astype(np.float32).mean(0) if rows else None


@dataclass
class WordVectors:
    """The most frequent word first."""

    words: list[str]
    matrix: Matrix
    ngrams: Ngrams | None = None

    @cached_property
    def keys(self) -> list[str]:
        return [word_key(word) for word in self.words]

    @cached_property
    def _rows(self) -> dict[str, int]:
        rows = range(len(self.words))
        by_key = dict(zip(reversed(self.keys), reversed(rows), strict=True))
        return by_key | dict(zip(self.words, rows, strict=True))

    def row(self, word: str) -> int | None:
        """As typed, or else in another letter case or another way of typing the same letters."""
        return self._rows.get(word, self._rows.get(word_key(word)))


def read_vectors(name: str | Path, max_words: int = MAX_WORDS) -> WordVectors:
    path = Path(name).expanduser()
    with reading(path), open_bytes(path) as stream:
        is_fasttext = stream.read(4) == _FASTTEXT_MAGIC
    if suffix_of(path) == ".bin" and not is_fasttext:
        raise JodiError(f"{path} is not a fastText model. Save other vectors as text, one word a line.")
    vectors = _read_fasttext(path, max_words) if is_fasttext else _read_text(path, max_words)
    if not np.isfinite(vectors.matrix).all():
        word = vectors.words[np.isfinite(vectors.matrix).all(1).argmin()]
        raise JodiError(f"{path}: the vector of {word!r} has a value that is not a number. Remove that word.")
    return vectors


def _read_fasttext(path: Path, max_words: int) -> WordVectors:
    from gensim.models.fasttext import load_facebook_vectors

    try:
        with _unpacked(path) as plain:
            model = load_facebook_vectors(str(plain.resolve()))
    except (ValueError, AssertionError, NotImplementedError, struct.error) as error:
        raise JodiError(f"{path} is not a whole, unsupervised fastText model: {error}") from error
    ngrams = (
        Ngrams(model.vectors_ngrams.astype(np.float16), model.min_n, model.max_n) if model.bucket else None
    )
    _say_if_cut(path, len(model) > max_words, max_words)
    return WordVectors(model.index_to_key[:max_words], model.vectors[:max_words].copy(), ngrams)


@contextmanager
def _unpacked(path: Path) -> Iterator[Path]:
    """gensim reads matrices straight from the file's descriptor, which for a compressed file gives noise."""
    with path.open("rb") as stream:
        is_plain = stream.read(4) == _FASTTEXT_MAGIC
    if is_plain:
        yield path
        return
    with TemporaryDirectory(dir=cache_folder()) as folder:
        plain = Path(folder, "vectors.bin")
        with plain.open("wb") as copy:
            copy.writelines(read_blocks(path))
        yield plain


def _read_text(path: Path, max_words: int) -> WordVectors:
    """With or without the line of counts. A word may hold spaces, since its numbers are counted from the end."""
    lines = ((number, line) for number, line in enumerate(split_bom(read_lines(path))[1], 1) if line.strip())
    first = next(lines, None)
    if first is None:
        raise JodiError(f"{path} holds no word vector.")
    opening = first[1].split()
    has_counts = len(opening) == 2 and all(map(str.isdecimal, opening))
    stated, dimensions = map(int, opening) if has_counts else (0, len(opening) - 1)
    rows: dict[str, Matrix] = {}
    read = undecodable = 0
    for read, (number, line) in enumerate(lines if has_counts else chain([first], lines), 1):  # noqa: B007
        if len(rows) == max_words:
            _say_if_cut(path, True, max_words)
            break
        word, *values = line.rstrip().replace("\t", " ").rsplit(" ", dimensions)
        try:
            vector = np.array(values, np.float32).reshape(max(dimensions, 2))
        except ValueError:
            raise JodiError(
                f"{path}, line {number}: expected a word and {max(dimensions, 2)} numbers, with spaces between. "
                "Word vectors are a .vec or fastText .bin file, as `jodi words train` writes."
            ) from None
        # fastText cuts some long words in the middle of a character.
        if is_undecodable(word):
            undecodable += 1
        else:
            rows.setdefault(word, vector)
    else:
        if read < max(stated, 1) or not rows:
            raise JodiError(
                f"{path} ends after {len(rows):,} of its {stated:,} words. Copy or download it again."
            )
    if undecodable:
        logger.warning("Words of %s left out for not being UTF-8: %d.", path, undecodable)
    return WordVectors(list(rows), np.stack(list(rows.values())))


def _say_if_cut(path: Path, is_cut: bool, max_words: int) -> None:
    if is_cut:
        logger.info("Using the first %s words of %s. --max-words changes that.", f"{max_words:,}", path)
