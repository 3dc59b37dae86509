"""Translation data: sentence pairs in any two languages, from a source to a target."""

from jodi.corpus.schema import GROUP, Field, Kind, RowKeys, Schema, SkipRow, name_hash
from jodi.corpus.verdicts import flag_of
from jodi.tasks.example import Example
from jodi.text.keys import sentence_hash


def _example(text: str, answer: str, label: str = "", group: str = "") -> Example:
    if label and flag_of(label) == 0:
        raise SkipRow("marked as a false pair")
    return Example(text, answer, group=group)


def _keys(example: Example) -> RowKeys:
    return RowKeys(sentence_hash(example.text), sentence_hash(example.answer), name_hash(example.group))


DIRECTED = Schema(
    "sentence and its translation",
    (
        Field("text", Kind.TEXT, ("src", "text"), "src_column"),
        Field("answer", Kind.TEXT, ("tgt", "answer"), "tgt_column"),
        Field("label", Kind.NOTE, required=False),
        GROUP,
    ),
    Example,
    _keys,
    _example,
    languages="directed",
)
