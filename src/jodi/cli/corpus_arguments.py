"""The arguments that `score`, `filter` and `predict` share, and how their results are shown."""

import argparse
import logging
from typing import TYPE_CHECKING

from jodi.runtime.environment import is_first_process

if TYPE_CHECKING:
    from jodi.filtering.summary import Summary

logger = logging.getLogger(__name__)

OUTPUT_HELP = "in the input's format, or the one that its extension names (default: standard output)"
NEW_TABLE_HELP = "as TSV or in the format that the extension names (default: standard output)"


def add_input(parser: argparse.ArgumentParser, *, optional: bool = False) -> None:
    parser.add_argument(
        "source",
        metavar="INPUT",
        nargs="?" if optional else None,
        default="-",
        help="a file, a folder, a Hub dataset id, or - for standard input",
    )
    parser.add_argument(
        "source2", metavar="INPUT2", nargs="?", help="the other side of two line-aligned files"
    )
    columns = parser.add_argument_group("columns and language, where Jodi cannot tell")
    columns.add_argument("--src-column", metavar="NAME|N", help="one sentence's column, by name or from 1")
    columns.add_argument("--tgt-column", metavar="NAME|N", help="the other sentence's column")
    columns.add_argument(
        "--language",
        action="append",
        metavar="NAME[,NAME]",
        help="the Indic languages, such as Marathi or hi,ta",
    )
    parser.add_argument("--restart", action="store_true", help="discard an unfinished job's progress")


def add_scoring(parser: argparse.ArgumentParser) -> None:
    scoring = parser.add_argument_group("scoring")
    scoring.add_argument("--model", metavar="RUN", help="a run, fitted scorer or Hub id (default: built in)")
    scoring.add_argument("--no-checks", dest="checks", action="store_false", help="use the model alone")
    scoring.add_argument(
        "--threshold", type=float, metavar="SCORE", help="the lowest score to keep (default: the model's own)"
    )
    scoring.add_argument("--fast", action="store_true", help="score sooner, and miss more small faults")
    scoring.add_argument(
        "--allow",
        action="extend",
        nargs="+",
        default=[],
        metavar="REASON",
        help="do not reject rows for these reasons, such as copy or duplicate",
    )
    scoring.add_argument(
        "--unjudged",
        choices=["keep", "reject"],
        default="error",
        help="what to do with rows of a language that the model cannot judge (default: stop)",
    )
    scoring.add_argument(
        "--repair", action="store_true", help="score and write the text with its damage mended"
    )
    scoring.add_argument(
        "--sample", type=int, metavar="N", help="only preview the reasons and the time, from N random rows"
    )
    scoring.add_argument("--report", metavar="FILE", help="write an HTML page on which to review rows")
    scoring.add_argument("--record", metavar="FILE", help="write the versions, settings and counts as JSON")


def show(summary: "Summary") -> None:
    """A preview is the result, so it goes to standard output. A summary is a message."""
    from jodi.filtering.preview import describe_preview

    if summary.corpus_rows is None:
        logger.info("%s", summary)
    elif is_first_process():
        print(describe_preview(summary))
