"""`jodi words evaluate`: the report on a word space or a lexicon."""

from collections.abc import Iterator
from typing import Any

from scipy.stats import binomtest

import jodi
from jodi.corpus.sources import FileName, path_of
from jodi.document import Block, Heading, Number, Paragraph, Picture, Table
from jodi.files import write_json
from jodi.report.rendering import write_document
from jodi.report.word_map import word_map
from jodi.words.align import convergence_warning
from jodi.words.dictionary import read_dictionary
from jodi.words.evaluation import DEPTHS, LEXICON, WordTest, examine_lexicon, examine_space
from jodi.words.methods import METHODS
from jodi.words.space import WordSpace

METRICS_FORMAT = 1
NAMES = METHODS | {LEXICON: "Lexicon"}
_GROUPS = {
    "all": "All {:,} words",
    "different": "The {:,} words whose translations are all other strings",
    "identical": "The {:,} words that are listed as their own translation",
}
_EXAMPLES = 15
_MAPPED_PAIRS = 150


def evaluate_words(
    source: FileName, dictionary: FileName, *, output_dir: FileName = "reports/words"
) -> dict[str, Any]:
    """`source` is a word space or a lexicon. Writes the report, and returns what `metrics.json` holds."""
    path, entries, folder = path_of(source), read_dictionary(path_of(dictionary)), path_of(output_dir)
    space = None if path.is_file() else WordSpace.load(path)
    test = examine_space(space, entries) if space else examine_lexicon(path, entries)
    summary = {
        "format": METRICS_FORMAT,
        "jodi": jodi.__version__,
        "source": path.resolve().name,
        "dictionary": path_of(dictionary).name,
        "space": space and space.metadata,
        "warning": convergence_warning(space) if space else "",
        **test.summary(),
    }
    write_json(folder / "metrics.json", summary)
    blocks = [
        *_opening(summary),
        *_precision(summary),
        *_examples(test),
        *(_map(test, space) if space else ()),
    ]
    write_document(f"Word translation: {summary['source']}", blocks, folder)
    return summary


def _opening(summary: dict[str, Any]) -> Iterator[Block]:
    words = summary["words"]
    yield Paragraph(
        f"{summary['dictionary']} lists {words['listed']:,} words. {words['in_seed']:,} were in the seed dictionary "
        f"and are left out. Of the others, {words['all']:,} are covered ({summary['coverage']:.1%}) and "
        f"{words['unknown']:,} are unknown. Any listed translation counts as right."
    )
    if space := summary["space"]:
        yield Paragraph(
            f"The space joins {' and '.join(space['vectors'])}: {space['mode']}, from {space['seed_pairs']:,} pairs. "
            "A word is covered if it and one of its translations have vectors.",
            is_note=True,
        )
    if summary["warning"]:
        yield Paragraph(summary["warning"])


def _precision(summary: dict[str, Any]) -> Iterator[Block]:
    def cell(share: float, count: int) -> Number:
        low, high = binomtest(round(share * count), count).proportion_ci(method="wilson")
        return Number(f"{share:.1%}", f"{100 * low:.1f}–{100 * high:.1f}")

    yield Heading("Precision")
    for group, title in _GROUPS.items():
        count = summary["words"][group]
        if count and (group == "all" or summary["words"]["identical"]):
            rows: list[list[str | Number]] = [
                [NAMES[method], *(cell(share, count) for share in shares[group].values())]
                for method, shares in summary["precision"].items()
            ]
            yield Heading(title.format(count), 3)
            yield Table(["Method", *(f"At {depth}" for depth in DEPTHS)], rows)
    yield Paragraph("Ranges are 95% Wilson intervals.", is_note=True)


def _examples(test: WordTest) -> Iterator[Block]:
    method = "csls" if "csls" in test.answers else LEXICON
    yield Heading(f"Examples ({NAMES[method]})")
    for title, is_right in (("Right at 1", True), ("Wrong at 1", False)):
        words = [word for word in test.gold if test.is_right(method, word) == is_right]
        shown = words[:: len(words) // _EXAMPLES + 1]
        if rows := [
            [word, ", ".join(test.answers[method][word][:5]), ", ".join(test.gold[word])] for word in shown
        ]:
            yield Heading(title, 3)
            yield Table(["Word", "Best five", "Listed"], rows)


def _map(test: WordTest, space: WordSpace) -> Iterator[Block]:
    source, target = space.directed(test.reverse)
    pairs = [
        (
            word,
            next(other for other in sorted(right, key=word.__eq__) if target.vectors.row(other) is not None),
        )
        for word, right in test.gold.items()
    ]
    if len(pairs) >= 2:
        yield Heading("The shared space")
        picture = word_map(pairs[:: len(pairs) // _MAPPED_PAIRS + 1], source, target).encode()
        caption = "Test words (blue) joined to a listed translation (orange), on their first two principal components."
        yield Picture("words", picture, caption, "svg")
