"""One side's sentences. Their text stays on disk, and is mapped."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow

from jodi.batched import batched
from jodi.corpus.schema import MAX_CHARACTERS
from jodi.corpus.splits import Hashes, Rows
from jodi.errors import JodiError
from jodi.files import fingerprint, fingerprint_code
from jodi.mining.texts import TextSource
from jodi.mining.workspace import Workspace
from jodi.progress import progress
from jodi.text.keys import sentence_hash
from jodi.text.sentences import document_sentences
from jodi.text.words import has_words

logger = logging.getLogger(__name__)

_SCHEMA = pyarrow.schema({"text": "string", "key": "uint64", "document": "int32", "position": "int64"})
_BATCH_ROWS = 65_536


class Sentences:
    """In the order of the documents. `positions` count sentences from 1 or, with `lines`, lines."""

    def __init__(self, path: Path, documents: list[str], identity: str) -> None:
        self.documents, self.identity = documents, identity
        table = pyarrow.ipc.open_file(pyarrow.memory_map(str(path))).read_all()
        self._texts, self.positions = table["text"], table["position"]
        self.keys: Hashes = table["key"].to_numpy()
        self.starts = np.searchsorted(table["document"].to_numpy(), np.arange(len(documents) + 1))

    @classmethod
    def read(cls, side: TextSource, lines: bool, workspace: Workspace) -> Self:
        identity = fingerprint(side.fingerprint, lines, fingerprint_code())
        path = workspace.file(f"{identity}.arrow", lambda draft: _write(draft, _rows(side, lines)))
        sentences = cls(path, side.documents, identity)
        if not len(sentences):
            raise JodiError(f"{side} holds no sentence.")
        return sentences

    def __len__(self) -> int:
        return len(self.keys)

    def text(self, row: int, count: int = 1) -> str:
        return " ".join(self.texts(row, row + count))

    def texts(self, start: int, stop: int) -> list[str]:
        return self._texts[start:stop].to_pylist()

    def sample(self, count: int) -> list[str]:
        return [self.text(row) for row in np.linspace(0, len(self) - 1, min(count, len(self)), dtype=int)]

    def place(self, row: int) -> tuple[str, int]:
        return self.documents[self.documents_of(row)], self.positions[row].as_py()

    def documents_of(self, rows: Rows | int) -> Rows:
        return np.searchsorted(self.starts, rows, side="right") - 1

    def rows_of(self, documents: Sequence[int]) -> Rows:
        return np.concatenate([np.arange(*self.starts[number : number + 2]) for number in documents])

    def distinct(self, rows: Rows) -> Rows:
        """The first of each sentence. Its copies would crowd out its other neighbours."""
        return rows[np.sort(np.unique(self.keys[rows], return_index=True)[1])]


def _rows(side: TextSource, lines: bool) -> Iterator[tuple[str, int, int, int]]:
    too_long = []
    for document, name in enumerate(side.documents):
        texts = map(str.strip, side.lines(document)) if lines else document_sentences(side.lines(document))
        for position, text in enumerate(texts, 1):
            if len(text) > MAX_CHARACTERS:
                too_long.append(f"{name}, {'line' if lines else 'sentence'} {position}")
            elif has_words(text):
                yield text, sentence_hash(text), document, position
    if too_long:
        logger.warning(
            "Sentences left out for having over %s characters: %d, such as %s.",
            f"{MAX_CHARACTERS:,}", len(too_long), too_long[0],
        )  # fmt: skip


def _write(path: Path, rows: Iterator[tuple[str, int, int, int]]) -> None:
    with pyarrow.ipc.new_file(str(path), _SCHEMA) as writer, progress("Reading", None, "sentences") as bar:
        for batch in batched(rows, _BATCH_ROWS):
            writer.write_table(pyarrow.table([list(column) for column in zip(*batch, strict=True)], _SCHEMA))
            bar.update(len(batch))
