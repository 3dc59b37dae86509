"""`jodi fit`: adapt the built-in scorer to a domain or a language, or fit a new one on another encoder."""

import argparse
import shlex
from pathlib import Path
from typing import Any

_SETTINGS = ("encoder", "language", "lexicon_sources", "max_rows", "keep_rate", "seed")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources", nargs="+", metavar="SOURCE",
        help="files, folders or Hub datasets of true pairs, and of false ones with a label of 0",
    )  # fmt: skip
    parser.add_argument(
        "-o", "--output-dir", required=True, type=Path, metavar="DIR", help="the scorer's folder"
    )
    parser.add_argument(
        "--encoder",
        metavar="ID|DIR",
        help="fit a new head on this encoder (default: adapt the built-in scorer)",
    )
    parser.add_argument("--language", help="the Indic language, or several with commas (default: detected)")
    parser.add_argument(
        "--lexicon-from", dest="lexicon_sources", nargs="+", metavar="SOURCE",
        help="a dictionary, or more pairs to learn words from, which may be loose translations",
    )  # fmt: skip
    parser.add_argument("--max-rows", type=int, metavar="N", help="the most pairs to fit on (default: 10000)")
    parser.add_argument(
        "--keep-rate", type=float, metavar="SHARE",
        help="the share of held-out true pairs that the threshold keeps (default: 0.96)",
    )  # fmt: skip
    parser.add_argument("--seed", type=int, help="for the false pairs and the head (default: 0)")


def run(args: argparse.Namespace) -> None:
    from jodi.scoring.fitting.command import fit_scorer

    given = {name: getattr(args, name) for name in _SETTINGS if getattr(args, name) is not None}
    measured = fit_scorer(args.sources, args.output_dir, **given).measured
    results = {"Built in": measured["before"]} if "before" in measured else {}
    columns = [_figures(result) for result in (results | {"Fitted": measured}).values()]
    print(f"On {measured['held_out_pairs']:,} held-out true pairs, and the false pairs with them:")
    print(f"  {'':<28}" + "".join(f"{title:>10}" for title in [*results, "Fitted"]))
    for name in columns[-1]:
        print(f"  {name:<28}" + "".join(f"{column[name]:>10}" for column in columns))
    if measured.get("adapted") is False:
        print(
            "Training did not beat the built-in head, so that is kept, with your lexicon and your keep rate."
        )
    print(f"Use it with: jodi filter CORPUS.tsv -o CLEAN.tsv --model {shlex.quote(str(args.output_dir))}")


def _figures(measured: dict[str, Any]) -> dict[str, str]:
    rejected = {f"Rejected: {kind}": f"{share:.1%}" for kind, share in sorted(measured["rejected"].items())}
    return {"AUC": f"{measured['auc']:.3f}", "True pairs kept": f"{measured['kept']:.1%}"} | rejected
