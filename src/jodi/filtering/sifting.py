"""What happens to rows before the model: mending their text, and rejecting duplicates and test sentences."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial

from jodi.corpus.corpus import Corpus
from jodi.corpus.options import ReadOptions
from jodi.corpus.parts import Part
from jodi.corpus.reader import Row
from jodi.corpus.schema import name_hash
from jodi.filtering.exclusions import held_out_sentences
from jodi.filtering.judging import examples_of
from jodi.filtering.seen import FirstPlaces
from jodi.jobs.lookahead import Lookahead
from jodi.jobs.runner import Chunk
from jodi.scoring.verdicts import TextPair
from jodi.text.crawled.visible import repair, visible_text
from jodi.text.keys import duplicate_hash, sentence_hash

_LINES_IN_PART = 1 << 40


def sifted(
    chunks: Iterable[Chunk],
    corpus: Corpus,
    lookahead: Lookahead,
    deduplicate: bool,
    excluded: Mapping[int, str],
) -> Iterator[Chunk]:
    if not deduplicate and not excluded:
        yield from chunks
        return
    seen = FirstPlaces()
    work = partial(_keys, deduplicate, bool(excluded))
    for chunk, (pair_keys, sentence_keys) in lookahead.map(work, chunks, examples_of):
        positions = [position for position, row in enumerate(chunk) if not row.problem]
        if deduplicate:
            places = [place_number(chunk[position]) for position in positions]
            for position, earlier in zip(positions, seen.add(pair_keys, places), strict=True):
                if earlier is not None:
                    problem = f"duplicate: same as {place_named(earlier, corpus)}"
                    chunk[position] = chunk[position]._replace(problem=problem)
        # Every copy of a test sentence counts as excluded, so that the count says how many rows matched.
        for position, keys in zip(positions, sentence_keys, strict=False):
            if keys[0] in excluded or keys[1] in excluded:
                side = int(keys[0] not in excluded)
                problem = f"excluded: {corpus.text_names[side]} is in {excluded[keys[side]]}"
                chunk[position] = chunk[position]._replace(problem=problem)
        yield chunk


def excluded_sentences(parts: Sequence[Part], options: ReadOptions) -> dict[int, str]:
    """The hash of each sentence of the test sets, with the name of its file."""
    return {_loose_hash(text): name for name, text in held_out_sentences(parts, options)}


def repaired(chunks: Iterable[Chunk], lookahead: Lookahead) -> Iterator[Chunk]:
    """With `src` and `tgt` mended. The records stay as they were read, until `repairs_of` is applied to them."""
    for chunk, pairs in lookahead.map(repaired_pairs, chunks, examples_of):
        remaining = iter(pairs)
        for position, row in enumerate(chunk):
            if not row.problem and (pair := next(remaining))[:2] != (row.src, row.tgt):
                chunk[position] = row._replace(src=pair.src, tgt=pair.tgt)
        yield chunk


def repaired_pairs(pairs: Sequence[TextPair]) -> list[TextPair]:
    return [TextPair(repair(src), repair(tgt), language) for src, tgt, language in pairs]


def repairs_of(row: Row) -> dict[str, str]:
    """Each text that `repaired` changed, with what it became."""
    return {text: repair(text) for text in row.values.values() if text not in (row.src, row.tgt)}


def place_number(row: Row) -> int:
    """A row's file and line as one number."""
    return row.part * _LINES_IN_PART + row.record.line


def place_named(number: int, corpus: Corpus) -> str:
    return corpus.place(*divmod(number, _LINES_IN_PART))


def _keys(strict: bool, loose: bool, pairs: Sequence[TextPair]) -> tuple[list[int], list[tuple[int, int]]]:
    """Duplicates must say exactly the same, while anything like a test sentence is a leak."""
    pair_keys = [
        (duplicate_hash(src) * 3 + duplicate_hash(tgt) + name_hash(language)) % (1 << 64)
        for src, tgt, language in (pairs if strict else ())
    ]
    return pair_keys, [(_loose_hash(src), _loose_hash(tgt)) for src, tgt, _ in (pairs if loose else ())]


def _loose_hash(text: str) -> int:
    return sentence_hash(visible_text(text))
