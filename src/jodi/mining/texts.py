"""What is given for one side of a mining job: a file, a folder of documents, or sentences in memory."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path

from jodi.corpus.plain_text import text_files, text_lines
from jodi.corpus.sources import FileName, path_of
from jodi.corpus.streams import is_undecodable
from jodi.errors import JodiError
from jodi.files import fingerprint, fingerprint_files


class FileTexts:
    def __init__(self, name: FileName) -> None:
        self.path = path = path_of(name)
        self.files = text_files(path)
        self.documents = [
            file.name if file == path else file.relative_to(path).as_posix() for file in self.files
        ]
        # Under which an unfinished job's work is kept.
        self.key = str(path.resolve())

    def __str__(self) -> str:
        return str(self.path)

    @property
    def fingerprint(self) -> str:
        return fingerprint_files(self.files)

    def lines(self, document: int) -> Iterable[str]:
        return text_lines(self.files[document])


class ListedTexts:
    """One document, called `src` or `tgt`. A missing cell is a blank line, so that positions still count the items."""

    def __init__(self, sentences: Iterable[str], side: str) -> None:
        self.files: list[Path] = []
        self.documents = [side]
        # To go over a table would give its columns' names.
        if isinstance(sentences, Mapping) or hasattr(sentences, "columns"):
            raise JodiError(f"`{side}` is a table. Give one of its columns, as in data['text'].")
        self._sentences = [self._text(item, place) for place, item in enumerate(sentences, 1)]
        self.key = self.fingerprint = fingerprint(self._sentences)

    def __str__(self) -> str:
        return f"`{self.documents[0]}`"

    def lines(self, document: int) -> Iterable[str]:
        return self._sentences

    def _text(self, item: object, place: int) -> str:
        if isinstance(item, str) and not is_undecodable(item):
            return item
        if item is None or type(item).__name__ == "NAType" or (isinstance(item, float) and item != item):
            return ""
        raise JodiError(
            f"Item {place} of {self} is {item!r:.60}. Give a list of sentences, or one file or folder."
        )


TextSource = FileTexts | ListedTexts


def texts_of(given: FileName | Iterable[str], side: str) -> TextSource:
    return FileTexts(given) if isinstance(given, str | PathLike) else ListedTexts(given, side)
