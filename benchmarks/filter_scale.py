"""Measure how `score` and `filter` scale. Each figure comes from a fresh process, start-up included.

python benchmarks/filter_scale.py growth       # the built-in scorer on 5,000 and 50,000 rows
python benchmarks/filter_scale.py throughput   # 1,000,000 rows on one core, with a stand-in encoder
"""

import argparse
import os
import random
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, NamedTuple
from unittest.mock import patch

import numpy as np

from jodi.corpus.pairs import read_pairs
from jodi.corpus.sources import SAMPLE
from jodi.filtering.commands import filter_corpus
from jodi.scoring.verdicts import SentencePair, Verdict
from jodi.text.words import Word

if TYPE_CHECKING:
    from jodi.encoding.tokens import EncodedSentence

STAND_INS = {
    "encoder": "word vectors come from a table, and alignment and checks are real",
    "alignment": "every pair is believed, and only the text analysis and the checks that need no model run",
    "scorer": "only reading, de-duplication and writing run",
}


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


class StandInEncoder:
    """Gives the words consecutive rows of a random table, in the shape of the real encoder's vectors."""

    def __init__(self, *_: Any) -> None:
        vectors = np.random.default_rng(0).normal(size=(3, 8192, 384)).astype(np.float32)
        self._vectors = vectors / np.linalg.norm(vectors, axis=2, keepdims=True)
        self._pieces = np.ones((8192, 2), np.float32)

    def encode(self, sentences: dict[str, list[Word]]) -> dict[str, "EncodedSentence"]:
        from jodi.encoding.tokens import EncodedSentence

        encoded = {}
        for text, words in sentences.items():
            rows = slice(start := len(text) % 256, start + len(words))
            encoded[text] = EncodedSentence(self._vectors[:, rows], self._vectors[-1, 0], self._pieces[rows])
        return encoded


class StandInScorer:
    threshold, fingerprint = 0.5, "stand-in"

    def prepare(self, sample_pairs: Sequence[SentencePair]) -> None:
        pass

    def score(self, pairs: Sequence[SentencePair]) -> list[Verdict]:
        return [
            Verdict(0.9, True, "") if len(src) % 10 else Verdict(0.1, False, "mismatch") for src, _ in pairs
        ]


def filter_with_stand_in(stand_in: str, corpus: Path) -> None:
    files: dict[str, Any] = {"output": corpus.with_stem("kept"), "rejected": corpus.with_stem("rejected")}
    if stand_in == "scorer":
        filter_corpus(corpus, model=StandInScorer(), **files)
        return
    from jodi.scoring import judges

    with patch.object(judges, "WordEncoder", StandInEncoder):
        if stand_in == "alignment":
            judges.AlignmentJudge.judge = lambda _, pairs, __: [judges.Opinion(0.9, "mismatch")] * len(pairs)
        filter_corpus(corpus, **files)


def write_corpus(path: Path, data: Sequence[str], rows: int, duplicates: float) -> None:
    """Real pairs drawn at random. A serial number on both sides makes every sentence new to any cache."""
    pairs = [(" ".join(pair.src.split()), " ".join(pair.tgt.split())) for pair in read_pairs(data)]
    chance, line = random.Random(0), ""
    with path.open("w", encoding="utf-8") as stream:
        stream.write("src\ttgt\n")
        for row in range(rows):
            if not line or chance.random() >= duplicates:
                english, indic = chance.choice(pairs)
                line = f"({row + 1_000_000}) {english}\t({row + 1_000_000}) {indic}\n"
            stream.write(line)


def measure(*arguments: str | Path, **variables: str) -> Cost:
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, *arguments], env=os.environ | variables)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("The measured command failed.")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, peak_bytes / 1e6)


def growth(args: argparse.Namespace, corpus: Path) -> None:
    costs = []
    for rows in (args.rows // 10, args.rows):
        write_corpus(corpus, args.data, rows, duplicates=0)
        model = ["--model", args.model] if args.model else []
        costs.append(cost := measure("-m", "jodi", "score", corpus, "-o", corpus.with_stem("scored"), *model))
        print(f"{rows:,} distinct rows: {cost.seconds:.1f} s, peak {cost.megabytes:,.0f} MB")
    small, large = costs
    print(f"Time: {large.seconds / small.seconds:.1f} times as long (target: at most 11)")
    print(f"Memory: {large.megabytes / small.megabytes - 1:+.0%} (target: at most +20%)")


def throughput(args: argparse.Namespace, corpus: Path) -> None:
    write_corpus(corpus, args.data, args.rows, duplicates=0.05)
    cost = measure(__file__, "child", args.stand_in, corpus, OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    print(f"Stand-in for the {args.stand_in}: {STAND_INS[args.stand_in]}.")
    print(f"{args.rows:,} rows, 5% of them duplicates: {cost.seconds:.1f} s, {cost.cpu_seconds:.1f} s of CPU")
    print(f"Speed: {args.rows / cost.cpu_seconds:,.0f} rows a second a core (target: at least 2,000)")
    print(f"Memory: peak {cost.megabytes:,.0f} MB (target: under 1,500)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    claims = parser.add_subparsers(required=True)
    for claim, rows in ((growth, 50_000), (throughput, 1_000_000)):
        command = claims.add_parser(claim.__name__)
        command.set_defaults(claim=claim)
        command.add_argument("--rows", type=int, default=rows)
        command.add_argument("--data", nargs="+", default=[SAMPLE], help="pairs to draw the rows from")
        if claim is growth:
            command.add_argument("--model")
        else:
            command.add_argument("--stand-in", choices=STAND_INS, default="encoder")
    args = parser.parse_args()
    with TemporaryDirectory() as folder:
        args.claim(args, Path(folder, "corpus.tsv"))


if __name__ == "__main__":
    if sys.argv[1:2] == ["child"]:
        filter_with_stand_in(sys.argv[2], Path(sys.argv[3]))
    else:
        main()
