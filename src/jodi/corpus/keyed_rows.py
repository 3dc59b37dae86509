"""What a split, or a test, needs of a corpus."""

from collections import Counter
from typing import Any, Protocol, TypeVar

from jodi.corpus.splits import Keys

Row_co = TypeVar("Row_co", bound=tuple[Any, ...], covariant=True)


class KeyedRows(Protocol[Row_co]):
    """Rows by number, with the hashes of each: a Store, or the examples that a run held out."""

    keys: Keys
    fingerprint: str
    dropped: Counter[str]

    def __getitem__(self, row: int) -> Row_co: ...
