"""Look a word up among the forms that a language's data file lists."""

from collections.abc import Iterable, Mapping
from typing import Generic, NamedTuple, TypeVar

from jodi.text.words import fold

Key = TypeVar("Key")


class Found(NamedTuple, Generic[Key]):
    """A form that is not `certain` also means other things."""

    key: Key
    certain: bool


class FormTable(Generic[Key]):
    """A form that ends in * takes any ending, and one that starts with ? is not certain.

    Where two keys list the same form, the later one has it.
    """

    def __init__(self, forms: Mapping[Key, Iterable[str]]) -> None:
        self._whole: dict[str, Found[Key]] = {}
        stems: dict[str, Found[Key]] = {}
        for key, listed in forms.items():
            for form in listed:
                table = stems if form.endswith("*") else self._whole
                table[fold(form.strip("?*"))] = Found(key, not form.startswith("?"))
        # By their first two letters, which rule out nearly every word at once.
        self._stems: dict[str, list[tuple[str, Found[Key]]]] = {}
        for stem in sorted(stems, key=len, reverse=True):
            self._stems.setdefault(stem[:2], []).append((stem, stems[stem]))

    def find(self, folded: str) -> Found[Key] | None:
        """Return the key that lists this very word, or else its longest stem."""
        if folded in self._whole:
            return self._whole[folded]
        for stem, found in self._stems.get(folded[:2], ()):
            if folded.startswith(stem):
                return found
        return None
