"""Time Jodi beside what a user would run instead. Each timing is a fresh process, and they take turns.

python benchmarks/speed.py --data corpus.tsv --run runs/mbert
python benchmarks/speed.py --from-config     # full-size models with random weights, and no network
"""

import argparse
import json
import os
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from jodi import markdown
from jodi.corpus.sources import SAMPLE

# Jodi's contender, its peer, and the ratio aimed at.
MATCHES = [
    ("train: jodi", "train: Trainer padded to 256", 5),
    ("train: jodi", "train: Trainer at its best", 1.25),
    ("mBERT: jodi score", "mBERT: CrossEncoder.predict", 2),
    ("MiniLM: jodi score", "MiniLM: encode and cosine", 1.25),
]
Result = dict[str, Any]


def run_alone(contender: str, work: Path, **variables: str) -> Result:
    script = Path(__file__).with_name("contenders.py")
    quiet = {
        "TRANSFORMERS_VERBOSITY": "error",
        "HF_HUB_DISABLE_PROGRESS_BARS": "1",
        "HF_DATASETS_DISABLE_PROGRESS_BARS": "1",
    }
    env = os.environ | quiet | {"JODI_CACHE": str(work / "cache")} | variables
    print(contender, *variables.values(), file=sys.stderr)
    subprocess.run([sys.executable, script, contender, work], env=env, stdout=sys.stderr, check=True)
    return json.loads((work / "result.json").read_text())


def spread(values: list[float], layout: str) -> str:
    return f"{median(values):{layout}} ({min(values):{layout}} to {max(values):{layout}})"


def speed_tables(results: dict[str, list[Result]], rates: dict[str, float]) -> list[str]:
    speeds = {name: [run["pairs"] / run["seconds"] for run in runs] for name, runs in results.items()}
    rows = [
        [
            name,
            runs[0]["precision"],
            spread(speeds[name], ".1f"),
            f"{max(run['peak_megabytes'] for run in runs):,.0f}",
            f"{median(run['operations'] / run['seconds'] for run in runs) / rates[runs[0]['precision']]:.0%}",
        ]
        for name, runs in results.items()
    ]
    ratios = [
        [own, peer, spread(np.divide(speeds[own], speeds[peer]).tolist(), ".2f"), target]
        for own, peer, target in MATCHES
        if own in results
    ]
    return [
        markdown.table(["Work", "Precision", "Pairs a second", "Peak MB", "Share of the matrix rate"], rows),
        markdown.table(["Jodi", "Against", "Ratio", "Aim"], ratios),
    ]


def cost_table(results: dict[str, list[Result]], work: Path) -> str:
    """What the fast path gives up against fp32, on the very pairs that were timed."""
    rows = []
    for name in (name for name in results if name.endswith("jodi score")):
        fast, exact = results[name][0], run_alone(name, work, JODI_PRECISION="fp32")
        rows.append(
            [
                name,
                *(f"{fast[key]:.4f} / {exact[key]:.4f}" for key in ("accuracy", "caught_at_95")),
                f"{np.abs(np.subtract(fast['scores'], exact['scores'])).max():.4f}",
            ]
        )
    return markdown.table(["Fast / fp32", "Accuracy", "Mean Caught@95", "Largest change of a score"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", nargs="+", default=[SAMPLE], help="English-Hindi pairs")
    parser.add_argument("--run", help="a trained mBERT run to score with (default: an untrained head)")
    parser.add_argument("--from-config", action="store_true")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--scale", type=int, default=1, help="multiply the work, as a GPU needs")
    parser.add_argument(
        "--only", nargs="+", choices=["train", "mBERT", "MiniLM"], default=["train", "mBERT", "MiniLM"]
    )
    args = parser.parse_args()
    names = dict.fromkeys(
        name for match in MATCHES for name in match[:2] if name.partition(":")[0] in args.only
    )
    with TemporaryDirectory() as folder:
        work = Path(folder)
        (work / "settings.json").write_text(json.dumps(vars(args)))
        machine = run_alone("prepare", work)
        results: dict[str, list[Result]] = defaultdict(list)
        for _ in range(args.rounds):
            for name in names:
                results[name].append(run_alone(name, work))
        rates = ", ".join(f"{rate / 1e9:,.0f} in {precision}" for precision, rate in machine["rates"].items())
        print(f"{machine['device']}. Matrix products, billions of operations a second: {rates}.")
        print(f"Medians of {args.rounds} rounds, with the least and the most.\n")
        print(*speed_tables(results, machine["rates"]), cost_table(results, work), sep="\n\n")


if __name__ == "__main__":
    main()
