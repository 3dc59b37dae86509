"""`jodi words align`."""

import argparse
import logging

from jodi.words.methods import MODES

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.argument_default = argparse.SUPPRESS
    parser.add_argument(
        "src", metavar="SRC.vec", help="one language's vectors: .vec, .vec.gz or fastText .bin"
    )
    parser.add_argument("tgt", metavar="TGT.vec", help="the other's")
    parser.add_argument("-o", "--output-dir", required=True, metavar="DIR", help="the word space")
    parser.add_argument(
        "--mode", choices=MODES,
        help="default: by the size of the dictionary. Semi-supervised with none starts from identical strings",
    )  # fmt: skip
    parser.add_argument("--dictionary", metavar="FILE", help="seed pairs, one a line")
    parser.add_argument(
        "--exclude",
        nargs="+",
        action="extend",
        metavar="FILE",
        help="test dictionaries, whose words seed nothing",
    )
    parser.add_argument("--max-words", type=int, metavar="N", help="of each language (default: 200000)")
    parser.add_argument("--seed", type=int, metavar="N", help="of self-learning (default: 0)")


def run(args: argparse.Namespace) -> None:
    from jodi.words.align import align_vectors, convergence_warning

    space = align_vectors(**vars(args))
    converged = f"Converged, with a sharpness of {space.metadata['sharpness']:.2f} where chance gives 1."
    logger.warning("%s", convergence_warning(space) or converged)
