"""Peak memory and time of reading, splitting and tokenizing a training corpus, at two sizes.

python benchmarks/data_memory.py --data corpus.tsv
"""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from filter_scale import measure, write_corpus

from jodi.corpus.sources import SAMPLE


def prepare_examples(corpus: str) -> None:
    from jodi.corpus.store import PairStore
    from jodi.tasks.data import SplitCorpus
    from jodi.tasks.pairs.task import PairTask
    from jodi.training.examples import tokenized_examples
    from jodi.training.recipe import load_recipe

    recipe = load_recipe("mbert", data=corpus)
    data = SplitCorpus(PairStore.open([corpus], recipe.read_options), recipe)
    task = PairTask.for_data(data)
    tokenized_examples(task, data, "train", task.build_tokenizer(recipe.model, data))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", nargs="+", default=[SAMPLE], help="pairs to draw the rows from")
    parser.add_argument("--rows", type=int, nargs="+", default=[100_000, 1_000_000])
    args = parser.parse_args()
    for rows in args.rows:
        with TemporaryDirectory() as folder:
            corpus = Path(folder, "corpus.tsv")
            write_corpus(corpus, args.data, rows, duplicates=0)
            cost = measure(__file__, "child", corpus, JODI_CACHE=folder)
            print(
                f"{rows:,} pairs: {cost.cpu_seconds:.0f} s of CPU, peak {cost.megabytes:,.0f} MB", flush=True
            )


if __name__ == "__main__":
    prepare_examples(sys.argv[2]) if sys.argv[1:2] == ["child"] else main()
