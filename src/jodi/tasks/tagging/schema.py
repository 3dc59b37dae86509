"""Tagging data: CoNLL, CoNLL-U, or rows that hold a list of words and a list of tags."""

from jodi.corpus.columns.names import WORD_NAMES
from jodi.corpus.schema import MAX_INPUT_CHARACTERS, Field, Kind, Schema
from jodi.tasks.classification.schema import labelled_keys
from jodi.tasks.example import Example

_TAG_NAMES = (
    "tag", "labels", "label", "ner_tags", "ner", "entity", "lid", "langs", "lang", "language", "upos",
    "pos_tags", "pos",
)  # fmt: skip

TAGGED = Schema(
    "tagged sentence",
    (
        Field("text", Kind.WORDS, WORD_NAMES, "src_column"),
        Field("tags", Kind.TAGS, _TAG_NAMES, "label_column"),
    ),
    Example,
    labelled_keys,
    lambda text, tags: Example(text, tags),
    # A long sentence goes through the model in windows.
    max_characters=MAX_INPUT_CHARACTERS,
)
