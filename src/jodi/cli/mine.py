"""`jodi mine`."""

import argparse
import logging

from jodi.cli.corpus_arguments import NEW_TABLE_HELP

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("src", metavar="SRC", help="a text file, or a folder of documents")
    parser.add_argument("tgt", metavar="TGT", help="the same in the other language")
    parser.add_argument("-o", "--output", metavar="FILE", help=f"the pairs, {NEW_TABLE_HELP}")
    parser.add_argument("--lines", action="store_true", help="take each line as one sentence, in no order")
    parser.add_argument(
        "--encoder", metavar="ID|DIR", default=argparse.SUPPRESS,
        help="the sentence-embedding model that finds candidates (default: LaBSE)",
    )  # fmt: skip
    parser.add_argument("--model", metavar="RUN", help="the verifier, as in `jodi score` (default: built in)")
    parser.add_argument("--language", metavar="NAME", help="the Indic language (default: detected)")
    parser.add_argument("--threshold", type=float, metavar="SCORE", help="the lowest score to keep")
    parser.add_argument(
        "--plain", action="store_true",
        help="Samanantar's method: no verifier, and a cosine of 0.75 within documents or 0.80 with --lines",
    )  # fmt: skip
    parser.add_argument(
        "--exclude", action="extend", nargs="+", default=[], metavar="SOURCE",
        help="drop pairs that share a sentence with these test sets",
    )  # fmt: skip


def run(args: argparse.Namespace) -> None:
    from jodi.mining.mine import mine

    logger.info("%s", mine(**vars(args)))
