"""Cut a corpus into chunks, and reject the rows that need no model: duplicates and test sentences."""

from collections.abc import Iterator, Mapping
from itertools import islice

from jodi.filtering.corpus import Corpus, Row
from jodi.filtering.seen import FirstPlaces
from jodi.text.keys import sentence_hash

# The same for any number of processes, so that the model sees the same batches and gives the same scores.
CHUNK_ROWS = 1024
_LINES_IN_PART = 1 << 40


def screened_chunks(corpus: Corpus, deduplicate: bool, excluded: Mapping[int, str]) -> Iterator[list[Row]]:
    rows, seen = corpus.rows(), FirstPlaces() if deduplicate else None
    while chunk := list(islice(rows, CHUNK_ROWS)):
        if deduplicate or excluded:
            _screen(chunk, corpus, seen, excluded)
        yield chunk


def _screen(chunk: list[Row], corpus: Corpus, seen: FirstPlaces | None, excluded: Mapping[int, str]) -> None:
    positions, keys, places = [], [], []
    for position, row in enumerate(chunk):
        if row.problem:
            continue
        src, tgt = sentence_hash(row.src), sentence_hash(row.tgt)
        if src in excluded or tgt in excluded:
            side, test_set = ("src", excluded[src]) if src in excluded else ("tgt", excluded[tgt])
            chunk[position] = row._replace(problem=f"excluded: {side} is in {test_set}")
        else:
            positions.append(position)
            keys.append((src * 3 + tgt) % (1 << 64))
            places.append(row.part * _LINES_IN_PART + row.record.line)
    if seen is None:
        return
    for position, earlier in zip(positions, seen.add(keys, places), strict=True):
        if earlier is not None:
            original = corpus.place(*divmod(earlier, _LINES_IN_PART))
            chunk[position] = chunk[position]._replace(problem=f"duplicate: same as {original}")
