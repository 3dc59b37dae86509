"""Which document translates which: by name, or else by the sentences that they share."""

import re
from collections import Counter, defaultdict

import numpy as np

from jodi.languages import language_named
from jodi.mining.margins import Comparison, EmbeddedSide

DocumentPair = tuple[int, int]

_NAME_PARTS = re.compile(r"[-_./ ]+")
_NOT_A_NAME = {"txt", "text", "md", "gz", "src", "tgt"}
# Of the shorter document's sentences, so many must match confidently.
_LEAST_SHARED = 0.15


def pair_documents(sides: tuple[EmbeddedSide, EmbeddedSide]) -> list[DocumentPair]:
    if all(len(side.sentences.documents) == 1 for side in sides):
        return [(0, 0)]
    filled = [np.flatnonzero(np.diff(side.sentences.starts)).tolist() for side in sides]
    pairs: dict[int, int] = {}
    for key in (str.casefold, _without_language):
        named: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, numbers in enumerate(_unpaired(filled, pairs)):
            for number in numbers:
                named[key(sides[side].sentences.documents[number])][side].append(number)
        pairs |= {src[0]: tgt[0] for src, tgt in named.values() if len(src) == len(tgt) == 1}
    # Two sites may number their pages independently, so a name holds only until content says otherwise.
    doubtful = {
        first: second for first, second in pairs.items() if not _by_content(sides, [[first], [second]])
    }
    pairs = dict(pairs.items() - doubtful.items())
    if all(rest := _unpaired(filled, pairs)):
        pairs |= _by_content(sides, rest)
    taken = set(pairs.values())
    return sorted(
        ({first: second for first, second in doubtful.items() if second not in taken} | pairs).items()
    )


def _unpaired(filled: list[list[int]], pairs: dict[int, int]) -> list[list[int]]:
    return [sorted(set(filled[0]) - pairs.keys()), sorted(set(filled[1]) - set(pairs.values()))]


def _without_language(name: str) -> str:
    """`Speech_01.en.txt` and `speech-01-hindi.txt` have one name."""
    parts = _NAME_PARTS.split(name.casefold())
    return " ".join(part for part in parts if part not in _NOT_A_NAME and not language_named(part))


def _by_content(sides: tuple[EmbeddedSide, EmbeddedSide], numbers: list[list[int]]) -> dict[int, int]:
    src, tgt = (side.sentences for side in sides)
    matches = Comparison(sides, (src.rows_of(numbers[0]), tgt.rows_of(numbers[1]))).confident()
    votes = Counter(
        zip(src.documents_of(matches["src"]).tolist(), tgt.documents_of(matches["tgt"]).tolist(), strict=True)
    )
    pairs: dict[int, int] = {}
    taken = set()
    for (first, second), count in votes.most_common():
        shorter = min(len(src.rows_of([first])), len(tgt.rows_of([second])))
        if first not in pairs and second not in taken and count >= _LEAST_SHARED * shorter:
            pairs[first] = second
            taken.add(second)
    return pairs
