"""`jodi fit`: fit the alignment scorer to a language or an encoder."""

import argparse
import shlex
from pathlib import Path

_SETTINGS = ("encoder", "language", "lexicon_sources", "max_rows", "keep_rate", "seed")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources", nargs="+", metavar="SOURCE", help="true pairs: files, folders or Hub datasets"
    )
    parser.add_argument(
        "-o", "--output-dir", required=True, type=Path, metavar="DIR", help="the scorer's folder"
    )
    parser.add_argument(
        "--encoder", metavar="ID|DIR", help="a multilingual encoder (default: multilingual MiniLM)"
    )
    parser.add_argument("--language", help="the Indic language (default: detected)")
    parser.add_argument(
        "--lexicon-from", dest="lexicon_sources", nargs="+", metavar="SOURCE",
        help="more pairs to learn words from, which may be loose translations",
    )  # fmt: skip
    parser.add_argument("--max-rows", type=int, metavar="N", help="the most pairs to fit on (default: 10000)")
    parser.add_argument(
        "--keep-rate", type=float, metavar="SHARE",
        help="the share of held-out true pairs that the threshold keeps (default: 0.96)",
    )  # fmt: skip
    parser.add_argument("--seed", type=int, help="for the noise and the networks (default: 0)")


def run(args: argparse.Namespace) -> None:
    from jodi.scoring.fit import fit_scorer

    given = {name: getattr(args, name) for name in _SETTINGS if getattr(args, name) is not None}
    scorer = fit_scorer(args.sources, args.output_dir, **given)
    measured = scorer.measured
    print(
        f"At its threshold of {scorer.threshold}, the {scorer.language.name} scorer keeps {measured['kept']:.1%} of "
        f"{measured['held_out_pairs']:,} held-out true pairs. Of the noise made from them, it rejects:"
    )
    for kind, share in measured["rejected"].items():
        print(f"  {kind:<10} {share:>6.1%}")
    print(f"Use it with: jodi filter CORPUS.tsv -o CLEAN.tsv --model {shlex.quote(str(args.output_dir))}")
