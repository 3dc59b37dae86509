"""Measure the exact checks on files of true pairs: what they reject, what they catch, and what they cost.

    python benchmarks/check_quality.py FILE... [--show]

Each pair that passes and has a digit on its English side is judged again with one digit changed, on either
side. `--show` prints the rejected pairs, many of which are really wrong.
"""

import argparse
import random
import re
import time
from pathlib import Path

from jodi.corpus.pairs import read_pairs
from jodi.languages import HINDI, Language, find_language
from jodi.scoring.analysis import TextAnalysis
from jodi.scoring.checks import find_doubt, find_fault

DIGIT = re.compile(r"\d")


def findings(pair: tuple[str, str], language: Language) -> tuple[str | None, bool]:
    analysis = TextAnalysis(pair, language)
    fault = find_fault(analysis)
    return fault, fault is None and find_doubt(analysis) is not None


def with_changed_digit(pair: tuple[str, str], rng: random.Random) -> tuple[str, str]:
    side = rng.choice([side for side in range(2) if DIGIT.search(pair[side])])
    text = pair[side]
    digit = rng.choice(list(DIGIT.finditer(text)))
    other = chr(ord(digit[0]) - int(digit[0]) + (int(digit[0]) + rng.randrange(1, 10)) % 10)
    changed = text[: digit.start()] + other + text[digit.end() :]
    return (pair[0], changed) if side else (changed, pair[1])


def measure(path: Path, show: bool) -> None:
    code = re.search(r"eng-([a-z]{3})", path.name)
    language = find_language(code[1]) if code else HINDI
    pairs = [(row.src, row.tgt) for row in read_pairs([path])]
    start = time.process_time()
    found = [findings(pair, language) for pair in pairs]
    microseconds = (time.process_time() - start) / len(pairs) * 1e6
    rng, changed = random.Random(0), []
    for pair, (fault, _) in zip(pairs, found, strict=True):
        if fault is None and DIGIT.search(TextAnalysis(pair, language).english.prose):
            changed.append(findings(with_changed_digit(pair, rng), language))
        elif fault and show:
            print(fault, *pair, sep="\t")
    counts = [
        count
        for group in (found, changed)
        for count in (len(group), sum(bool(fault) for fault, _ in group), sum(doubt for _, doubt in group))
    ]
    print(path.name, *counts, f"{microseconds:.0f}", sep="\t")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--show", action="store_true")
    args = parser.parse_args()
    print("file", "pairs", "rejected", "doubted", "changed", "rejected", "doubted", "microseconds", sep="\t")
    for file in args.files:
        measure(file, args.show)
