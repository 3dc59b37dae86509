"""The schema of sentence pairs, which training, scoring, mining and the word commands all read."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from jodi.corpus.options import ReadOptions
from jodi.corpus.reader import read_rows
from jodi.corpus.schema import GROUP, UNLABELLED, Field, Kind, RowKeys, Schema, name_hash
from jodi.corpus.sources import Source
from jodi.text.keys import sentence_hash


class Pair(NamedTuple):
    """`src` is the English side. `label` is None in a file without labels, whose pairs are all true.

    `language` is the code of the other side's language, if its file declares one.
    """

    src: str
    tgt: str
    label: int | None = None
    group: str = ""
    document: str = ""
    kind: str = ""
    language: str = ""


def _pair(
    src: str,
    tgt: str,
    part: int,
    language: str,
    label: int | None = None,
    group: str = "",
    document: str = "",
    kind: str = "",
) -> Pair:
    # Documents of two files are two documents, whatever their names.
    return Pair(src, tgt, label, group, f"{part}:{document}", kind, language)


def _keys(pair: Pair) -> RowKeys:
    label = UNLABELLED if pair.label is None else pair.label
    group, document, language = map(name_hash, (pair.group, pair.document, pair.language))
    return RowKeys(sentence_hash(pair.src), sentence_hash(pair.tgt), group, document, label, language)


PAIRS = Schema(
    "sentence pair",
    (
        Field("src", Kind.TEXT, option="src_column"),
        Field("tgt", Kind.TEXT, option="tgt_column"),
        Field("label", Kind.FLAG, ("labels",), "label_column", required=False),
        GROUP,
        Field("document", Kind.NOTE, ("doc_id", "document", "chapter"), required=False),
        Field("kind", Kind.NOTE, required=False),
    ),
    Pair,
    _keys,
    _pair,
    languages="english_first",
)
# To judge a pair, only its sentences matter.
PAIR_TEXTS = replace(PAIRS, fields=PAIRS.fields[:2])


def read_pairs(
    sources: Iterable[Source], options: ReadOptions | None = None, dropped: Counter[str] | None = None
) -> Iterator[Pair]:
    """Stream every source's pairs. Each row that gives none is counted in `dropped`, by reason."""
    return read_rows(sources, PAIRS, options, dropped)
