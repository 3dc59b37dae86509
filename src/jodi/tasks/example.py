"""A row of data for a task that reads text and gives an answer."""

from typing import NamedTuple


class Example(NamedTuple):
    """`answer` is a label, a translation, or a tag for each word. Single spaces part the words and the tags."""

    text: str
    answer: str = ""
    text_pair: str = ""
    group: str = ""
