"""Time Jodi beside what a user would run instead, and print the ratios. Each timing is a fresh process.

python benchmarks/speed.py --data corpus.tsv
python benchmarks/speed.py --only gpu-train gpu-filter
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from jodi import markdown
from jodi.corpus.sources import SAMPLE


class Match(NamedTuple):
    """`size` is in steps or rows. `aims` are for any machine, and for a CPU with neither bf16 nor VNNI."""

    work: str
    against: str
    size: int
    cores: int | None
    aims: tuple[float, float]


MATCHES = {
    "gpu-train": Match("GPU: train mBERT from a cold start", "Trainer at its best", 1000, None, (3, 3)),
    "gpu-filter": Match("GPU: filter, checks and all", "LaBSE cosine at its best", 500_000, None, (2, 2)),
    "score": Match("2 cores: score", "LaBSE cosine, defaults", 400, 2, (3, 2.2)),
    "score-fast": Match("2 cores: score --fast", "MiniLM cosine, defaults", 1200, 2, (1.5, 1.2)),
    "train": Match("2 cores: train mBERT", "Trainer at its best", 4, 2, (2, 1.6)),
    "no-model": Match("One core: filter but for the encoder and head", "", 50_000, 1, (5000, 5000)),
    "start": Match("score on three rows, start to finish", "A script with LaBSE", 3, 2, (2, 2)),
}
_QUIET = {
    "TRANSFORMERS_VERBOSITY": "error",
    "HF_HUB_DISABLE_PROGRESS_BARS": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_DATASETS_DISABLE_PROGRESS_BARS": "1",
    "USE_HUB_KERNELS": "NO",
}


def run_alone(script: str, *arguments: str, work: Path, cores: int | None = None) -> dict[str, Any]:
    """With `cores`, on that many cores and no GPU. Only the workload may use the network."""
    variables = os.environ | _QUIET | {"JODI_CACHE": str(work / "cache")}
    if script != "workload.py":
        variables["HF_HUB_OFFLINE"] = "1"
    if cores:
        variables |= dict.fromkeys(["OMP_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS"], str(cores))
        variables |= {"CUDA_VISIBLE_DEVICES": "", "BENCHMARK_CORES": str(cores)}
    print(script, *arguments, file=sys.stderr)
    command = [sys.executable, str(Path(__file__).with_name(script)), str(work), *arguments]
    if subprocess.run(command, env=variables, stdout=sys.stderr).returncode:
        sys.exit(f"{' '.join([script, *arguments])} failed.")
    return json.loads((work / "result.json").read_text())


def measured_row(name: str, work: Path, rounds: int, is_plain_cpu: bool) -> list[str]:
    """Jodi and its peer take turns, so that a change in the machine's load falls on both."""
    match = MATCHES[name]
    sides = ["jodi", "peer"] if match.against else ["jodi"]
    turns = [
        [run_alone("contenders.py", name, side, work=work, cores=match.cores) for side in sides]
        for _ in range(rounds)
    ]
    speeds = [[result["pairs"] / result["seconds"] for result in turn] for turn in turns]
    columns = [
        f"{median(turn[side]['seconds'] for turn in turns):.1f} s"
        if name == "start"
        else f"{median(turn[side] for turn in speeds):,.1f}"
        for side in range(len(sides))
    ]
    aim, peak = match.aims[is_plain_cpu], f"{max(turn[0]['peak_megabytes'] for turn in turns):,.0f}"
    if not match.against:
        return [match.work, columns[0], "", "", "", f"{aim:,} a second", peak]
    ratios = [jodi / peer for jodi, peer in speeds]
    spread = f" ({min(ratios):.2f} to {max(ratios):.2f})" if rounds > 1 else ""
    return [
        match.work,
        columns[0],
        match.against,
        columns[1],
        f"{median(ratios):.2f}{spread}",
        str(aim),
        peak,
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", nargs="+", default=[SAMPLE], help="English-Hindi pairs")
    parser.add_argument("--only", nargs="+", choices=MATCHES, help="default: all that this machine can run")
    parser.add_argument("--rounds", type=int, default=1, help="repeat each timing, and give the median")
    parser.add_argument("--scale", type=float, default=1, help="multiply the steps and rows")
    parser.add_argument("--mbert", default="google-bert/bert-base-multilingual-cased", help="or a folder")
    parser.add_argument("--labse", default="sentence-transformers/LaBSE", help="the peer's, or a folder")
    parser.add_argument("--minilm", default="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
    parser.add_argument("--scorer", help="a `jodi fit` folder in place of the built-in scorer")
    args = parser.parse_args()
    sizes = {name: max(1, round(MATCHES[name].size * args.scale)) for name in args.only or MATCHES}
    if "start" in sizes:
        sizes["start"] = MATCHES["start"].size
    with TemporaryDirectory() as folder:
        work = Path(folder)
        (work / "settings.json").write_text(json.dumps(vars(args) | {"sizes": sizes}))
        machine = run_alone("workload.py", work=work)
        rows = [measured_row(name, work, args.rounds, machine["is_plain_cpu"]) for name in machine["matches"]]
    header = [
        "Work",
        "Jodi, pairs a second",
        "Against",
        "Its pairs a second",
        "Ratio",
        "Aim",
        "Jodi's peak MB",
    ]
    print(f"{machine['description']}\n\n{markdown.table(header, rows)}")
    if skipped := [name for name in sizes if name not in machine["matches"]]:
        print(f"\nNot run, as there is no NVIDIA GPU: {', '.join(skipped)}.")


if __name__ == "__main__":
    main()
