"""Measure a scorer: the true pairs that it keeps, and the noise that it catches.

    python benchmarks/scorer_quality.py FILE... [--model RUN]

A file with `label` and `kind` columns gets a row for each kind of noise. Caught@95 is the share
that scores under the cut-off which keeps 95% of the file's true pairs. Any other file holds true
pairs, and is also scored with each Indic side moved down one row.
"""

import argparse
import time
from collections import Counter
from pathlib import Path

import numpy as np

from jodi.corpus.pairs import Pair, read_pairs
from jodi.errors import JodiError
from jodi.languages import HINDI
from jodi.scoring.builtin import builtin_folder
from jodi.scoring.layout import detect_layout
from jodi.scoring.scorer import Scorer

MISALIGNED_ROWS = 300


def measure(path: Path, model: str | None) -> None:
    rows = list(read_pairs([path]))
    if all(row.label is None for row in rows):
        step = len(rows) // MISALIGNED_ROWS + 1
        following = zip(rows[::step], rows[1::step], strict=False)
        rows += [Pair(row.src, after.tgt, 0, kind="next row") for row, after in following]
    pairs = [(row.src, row.tgt) for row in rows]
    scorer = Scorer(model)
    try:
        scorer.prepare(pairs)
    except JodiError as error:
        print(f"{path.name}: refused. {str(error).splitlines()[0]}\nThe Hindi scorer, made to judge it:")
        scorer = Scorer(builtin_folder(HINDI), language=detect_layout(pairs).language)
        scorer.prepare(pairs)
    scorer.score(pairs[:1])  # loads the model
    start = time.perf_counter()
    verdicts = scorer.score(pairs)
    speed = len(pairs) / (time.perf_counter() - start)

    scores = np.array([verdict.score for verdict in verdicts])
    kept = np.array([verdict.keep for verdict in verdicts])
    kinds = np.array([(row.kind or "false") if row.label == 0 else "" for row in rows])
    true = kinds == ""
    reasons = Counter(verdicts[row].reason.partition(":")[0] for row in np.flatnonzero(true & ~kept))
    print(f"{path.name}: threshold {scorer.threshold}, {speed:.0f} pairs/s")
    print(
        f"  keeps {kept[true].mean():.1%} of {true.sum():,} true pairs; the rest: {dict(reasons.most_common())}"
    )
    caught = scores < np.quantile(scores[true], 0.05)
    noise = {kind: kinds == kind for kind in dict.fromkeys(kinds[~true])}
    for kind, own in noise.items():
        print(f"  {kind:<12} Caught@95 {caught[own].mean():.2f}, rejected {1 - kept[own].mean():.2f}")
    if len(noise) > 1:
        mean = np.mean([caught[own].mean() for own in noise.values()])
        print(f"  {'mean':<12} Caught@95 {mean:.3f}, rejected {1 - kept[~true].mean():.3f}")
    print(flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument(
        "--model", metavar="RUN", help="a `jodi fit` folder or a pair model (default: built in)"
    )
    args = parser.parse_args()
    for path in args.files:
        measure(path, args.model)


if __name__ == "__main__":
    main()
