"""Peak memory and time of `jodi words align` on two made-up vocabularies.

python benchmarks/words_memory.py [--words 200000] [--dimensions 300] [--mode supervised]
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from filter_scale import measure

BLOCK, SEEDS = 10_000, 5000


def write_sides(folder: Path, words: int, dimensions: int) -> None:
    """The second side is a rotated, noisy copy of the first."""
    random = np.random.default_rng(0)
    rotation = np.linalg.qr(random.normal(size=(dimensions, dimensions)))[0]
    layout = " %.3f" * dimensions + "\n"
    with (folder / "a.vec").open("w") as first, (folder / "b.vec").open("w") as second:
        for start in range(0, words, BLOCK):
            vectors = random.normal(size=(min(BLOCK, words - start), dimensions))
            copy = (vectors + 0.5 * random.normal(size=vectors.shape)) @ rotation
            for stream, name, own in ((first, "a", vectors), (second, "b", copy)):
                stream.writelines(
                    f"{name}{row}{layout % tuple(values)}" for row, values in enumerate(own.tolist(), start)
                )
    (folder / "seeds.txt").write_text("".join(f"a{row} b{row}\n" for row in range(SEEDS)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--words", type=int, default=200_000)
    parser.add_argument("--dimensions", type=int, default=300)
    parser.add_argument("--mode", choices=["supervised", "semi-supervised"], default="supervised")
    args = parser.parse_args()
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_sides(folder, args.words, args.dimensions)
        options = ["--mode", args.mode, "--dictionary", folder / "seeds.txt", "-o", folder / "space"]
        cost = measure("-m", "jodi", "words", "align", folder / "a.vec", folder / "b.vec", *options)
    print(f"{args.words:,} words a side: {cost.seconds:.0f} s, peak {cost.megabytes:,.0f} MB")


if __name__ == "__main__":
    main()
