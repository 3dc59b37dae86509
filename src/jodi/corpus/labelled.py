"""Read classification data: one text or two, and a label."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain

from jodi.corpus.columns import ReadOptions, chosen_column, peek
from jodi.corpus.conll import read_conll, sentences_in
from jodi.corpus.formats import open_aligned, open_with
from jodi.corpus.headers import is_prose, read_with_header, values_in
from jodi.corpus.items import Item, column_named, items_in, label_text, labelled_keys, plain_name
from jodi.corpus.pairs import refuse_unreadable
from jodi.corpus.sources import AlignedFiles, Part
from jodi.corpus.store import Reader
from jodi.corpus.structured import class_names
from jodi.corpus.table import OneColumnError, Record, Table, suffix_of
from jodi.errors import JodiError

TEXT_NAMES = (
    "text", "sentence", "comment", "tweet", "review", "post", "message", "utterance", "content", "input",
    "texts", "sentences", "comments", "tweets", "reviews", "hinglish",
)  # fmt: skip
_PAIR_NAMES = (
    ("text", "textpair"), ("premise", "hypothesis"), ("src", "tgt"), ("source", "target"), ("question", "sentence"),
    ("question", "answer"), ("english", "hindi"), ("en", "hi"),
    *((stem + first, stem + second) for stem in ("sentence", "text", "question", "sent", "s")
      for first, second in ("12", "ab")),
)  # fmt: skip
_LABEL_NAMES = (
    "label", "labels", "goldlabel", "class", "category", "sentiment", "topic", "intent", "emotion", "polarity",
    "stance", "isduplicate", "rating", "target",
)  # fmt: skip

# How SentiMix and LinCE give a sentence's label, above its words.
_LABELLED_SENTENCE = re.compile(r"\ufeff?(?:meta\t|# sent_enum = )\d+\t(\S+)\s*")


def read_labelled(parts: Sequence[Part], options: ReadOptions, dropped: Counter[str]) -> Iterator[Item]:
    for part in parts:
        table = _opened(part, options)
        if table.columns == []:
            refuse_unreadable(table)
            continue
        text, label, *second = _columns(table, options)
        names = class_names(table, label)
        # SNLI and MNLI put a dash where their annotators disagreed.
        missing = {"", "nan", "#n/a", *["-"] * (label == column_named(table, ["goldlabel"]))}
        for record, item in items_in(table, [text, label, *second], options, dropped):
            if (answer := label_text(record.cells[label], names)).casefold() not in missing:
                yield item._replace(answer=answer)
            else:
                dropped["empty cell"] += 1


LABELLED = Reader("labelled text", Item, read_labelled, labelled_keys)


def is_text_header(options: ReadOptions, cells: list[str]) -> bool:
    """Whether the cells name a text column, with at least one other column beside it."""
    names = {plain_name(cell) for cell in cells if cell}
    chosen = (options.src_column, options.tgt_column, options.label_column)
    given = {plain_name(name) for name in chosen if name and not name.isdecimal()}
    is_named = names & {*TEXT_NAMES, *given} or any(names.issuperset(pair) for pair in _PAIR_NAMES)
    return len(cells) > 1 and bool(is_named) and all(len(cell) < 40 for cell in cells)


def text_columns(table: Table, options: ReadOptions, taken: int | None = None) -> list[int]:
    """The one or two columns of text, as chosen or named. `taken` is the label's."""
    if options.src_column:
        names, width = _names_and_width(table)
        chosen = [
            chosen_column(table, name, names, width) for name in (options.src_column, options.tgt_column)
        ]
        return [column for column in chosen if column is not None]
    if options.tgt_column:
        raise JodiError("--tgt-column names the second text of a pair. Name the first with --src-column.")
    for wanted in (*_PAIR_NAMES, *((name,) for name in TEXT_NAMES)):
        found = [
            place for name in wanted if (place := column_named(table, [name])) is not None and place != taken
        ]
        # Beside a column `text`, `source` and `target` say where it came from and whom it is about.
        is_aside = "text" not in wanted and column_named(table, ["text"]) is not None
        if len(found) == len(wanted) and not (
            is_aside and not all(is_prose(table, place) for place in found)
        ):
            return found
    return []


def describe_columns(table: Table) -> str:
    if table.columns:
        return f"the columns {', '.join(table.columns)}"
    return f"{_names_and_width(table)[1]} unnamed columns"


def _opened(part: Part, options: ReadOptions) -> Table:
    if isinstance(part, AlignedFiles):
        return open_aligned(part.src, part.tgt)

    def read(name: str, lines: Iterator[str], rescan: Iterable[str] | None) -> Table:
        first = next(lines, "")
        if _LABELLED_SENTENCE.fullmatch(first):
            table = read_conll(name, chain([first], lines))
            return Table(name, "tsv", ["text", "label"], _labelled_sentences(table))
        is_header = partial(_is_header, options)
        return read_with_header(is_header, name, chain([first], lines), rescan, csv=suffix_of(part) == ".csv")

    try:
        return open_with(part, read)
    except OneColumnError:
        raise JodiError(
            f"{part} has one column. Classification needs a text and a label on each line, under the header "
            "`text` and `label`."
        ) from None


def _labelled_sentences(table: Table) -> Iterator[Record]:
    for records in sentences_in(table):
        labels = [found[1] for record in records if (found := _LABELLED_SENTENCE.fullmatch(record.raw))]
        if broken := next((record for record in records if record.problem), None):
            yield broken
        elif words := [record.cells[0] for record in records if record.cells]:
            yield Record(records[0].line, [" ".join(words), "".join(labels[-1:])])


def _is_header(options: ReadOptions, cells: list[str]) -> bool:
    is_label_named = len(cells) > 1 and any(plain_name(cell) in _LABEL_NAMES[:6] for cell in cells)
    return is_text_header(options, cells) or (is_label_named and all(len(cell.split()) < 3 for cell in cells))


def _names_and_width(table: Table) -> tuple[list[str], int]:
    names, head = [name.strip().casefold() for name in table.columns or []], peek(table)
    return names, len(names) or (len(head[0].cells) if head else 2)


def _columns(table: Table, options: ReadOptions) -> list[int]:
    """Those of the text, the label and any second text."""
    names, width = _names_and_width(table)
    label = chosen_column(table, options.label_column, names, width)
    if label is None:
        label = column_named(table, _LABEL_NAMES)
    texts = text_columns(table, options, label)
    others = [column for column in range(width) if column not in texts and _is_filled(table, column)]
    if label is None and (
        len(others) == 1 or (others and not table.columns) or (len(others) == 2 and not texts)
    ):
        label = _unnamed_label(table, others)
    if not texts and label is not None:
        others = [column for column in others if column != label]
        texts = [column for column in others if len(others) == 1 or is_prose(table, column)]
    if label is None or label in texts or len(texts) not in (1, 2):
        raise JodiError(
            f"{table.name} has {describe_columns(table)}, and Jodi cannot tell which hold the text and the label. "
            "Name them `text` and `label`, or give --src-column and --label-column."
        )
    _refuse_unknown_header(table, label)
    return [texts[0], label, *texts[1:]]


def _unnamed_label(table: Table, columns: list[int]) -> int | None:
    """Labels repeat, unless the file is short or sorted by them. Of two columns that repeat, either may be meant."""
    repeating = [
        column for column in columns if 1 < len(set(values_in(table, column))) <= len(peek(table)) / 4
    ]
    short = [column for column in repeating if not is_prose(table, column)] or repeating
    if short:
        return short[0] if len(short) == 1 else None
    return ([column for column in columns if not is_prose(table, column)] or columns)[-1]


def _is_filled(table: Table, column: int) -> bool:
    values = values_in(table, column)
    return not values or any(values)


def _refuse_unknown_header(table: Table, label: int) -> None:
    """A first row whose label stands alone among common ones would become a class of its own."""
    values = [] if table.columns or table.format == "aligned" else values_in(table, label)
    rare = [value for value, count in Counter(values).items() if count < 3]
    if len(values) > 20 and rare == values[:1] and values.count(values[0]) == 1:
        raise JodiError(
            f"{table.name}: only the first row has the label {values[0][:40]!r}, so it may be a header. "
            "Put `text` and `label` above the columns, or give their names as --src-column and --label-column."
        )
