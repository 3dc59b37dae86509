"""`jodi pivot`: join two English-centred corpora on their English sentences."""

import logging
from typing import NamedTuple

import numpy as np

from jodi.corpus.options import ReadOptions
from jodi.corpus.parts import paths_of
from jodi.corpus.reader import describe_dropped
from jodi.corpus.sources import FileName, path_of, resolve, source_of
from jodi.corpus.splits import Hashes, Rows
from jodi.corpus.store import PairStore
from jodi.corpus.writing.layout import Added
from jodi.corpus.writing.new_tables import write_table
from jodi.corpus.writing.outputs import check_outputs
from jodi.corpus.writing.writers import check_formats
from jodi.errors import JodiError
from jodi.languages import ENGLISH, language_named
from jodi.text.identify import detect_language
from jodi.text.keys import duplicate_hash

logger = logging.getLogger(__name__)


class _Corpus(NamedTuple):
    store: PairStore
    language: str
    english: Hashes
    rows: Rows


def pivot(
    first: FileName,
    second: FileName,
    *,
    output: FileName | None = None,
    languages: tuple[str | None, str | None] = (None, None),
    skip_broken_rows: bool = False,
) -> int:
    """Write one pair for each English sentence that both have, and return their number."""
    target = path_of(output)
    parts = [
        resolve(source_of(name), language) for name, language in zip((first, second), languages, strict=True)
    ]
    check_formats([target])
    check_outputs([target], paths_of(parts[0] + parts[1]))
    src, tgt = (
        _corpus(name, PairStore.open(files, ReadOptions(language, skip_broken_rows=skip_broken_rows)))
        for name, files, language in zip((first, second), parts, languages, strict=True)
    )
    _, src_places, tgt_places = np.intersect1d(
        src.english, tgt.english, assume_unique=True, return_indices=True
    )
    order = np.argsort(src.rows[src_places])
    pairs = (
        (src.store[src_row], tgt.store[tgt_row])
        for src_row, tgt_row in zip(src.rows[src_places[order]], tgt.rows[tgt_places[order]], strict=True)
    )
    rows = ((left.tgt, right.tgt, left.src) for left, right in pairs)
    count = write_table(target, ("src", "tgt"), [Added("pivot")], rows, (src.language, tgt.language))
    logger.info(
        "Paired %s English sentences, of %s and %s distinct ones.",
        *(f"{number:,}" for number in (count, len(src.english), len(tgt.english))),
    )
    return count


def _corpus(name: FileName, store: PairStore) -> _Corpus:
    """Of a sentence's translations, the first serves. One left in English comes last, and one labelled false never."""
    sample = store.sample()
    if detect_language([pair.src for pair in sample]) != ENGLISH:
        raise JodiError(
            f"{name} has no English side, and pivoting joins two corpora on their English sentences."
        )
    usable = np.flatnonzero((store.keys["label"] != 0) & (store.keys["src"] != store.keys["tgt"]))
    copies = np.flatnonzero((store.keys["label"] != 0) & (store.keys["src"] == store.keys["tgt"]))
    rows = np.concatenate([usable, copies])
    wordings = np.fromiter((duplicate_hash(store[row].src) for row in rows), np.uint64, len(rows))
    english, firsts = np.unique(wordings, return_index=True)
    if store.dropped:
        logger.info("Left out of %s: %s.", name, describe_dropped(store.dropped))
    declared = sorted({pair.language for pair in sample} - {""})
    if len(declared) > 1:
        raise JodiError(
            f"{name} has rows in {', '.join(declared)}. Choose one language for it with --languages."
        )
    language = language_named(declared[0]) if declared else detect_language([pair.tgt for pair in sample])
    return _Corpus(store, language.short_code if language else "und", english, rows[firsts])
