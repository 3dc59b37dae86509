"""Time the clustered search at two sizes, on clustered vectors with one planted partner for each query.

python benchmarks/search_scale.py [--rows 100000 1000000]
"""

import argparse
import threading
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from jodi.encoding.sentences import unit_length
from jodi.mining.embeddings import Embeddings
from jodi.mining.margins import NEIGHBOURS
from jodi.mining.search import nearest_by_index, nearest_exactly
from jodi.runtime.hardware import choose_device, describe

DIMENSIONS, TOPICS, SHARD, SAMPLE = 384, 2000, 50_000, 1000


def write_sides(folder: Path, rows: int) -> tuple[Embeddings, Embeddings]:
    """Sentences of a topic have a cosine of 0.5, and partners one from 0.65 to 0.95, as MiniLM's do."""
    random = np.random.default_rng(0)

    def directions(count: int) -> np.ndarray:
        return unit_length(random.standard_normal((count, DIMENSIONS), np.float32))

    topics = directions(TOPICS)
    for number, start in enumerate(range(0, rows, SHARD)):
        count = min(SHARD, rows - start)
        base = unit_length(topics[random.integers(TOPICS, size=count)] + directions(count))
        cosines = random.uniform(0.65, 0.95, (count, 1)).astype(np.float32)
        queries = unit_length(cosines * base + np.sqrt(1 - cosines**2) * directions(count))
        for name, vectors in (("queries", queries), ("base", base)):
            np.save(folder / f"{name}-{number:04}.npy", vectors.astype(np.float16))
    return tuple(Embeddings.open(sorted(folder.glob(f"{name}-*"))) for name in ("queries", "base"))


class PeakMemory(threading.Thread):
    """Linux's count of the memory that is not mapped files, sampled often."""

    daemon, megabytes = True, 0.0

    def run(self) -> None:
        while True:
            status = Path("/proc/self/status").read_text()
            self.megabytes = max(self.megabytes, int(status.split("RssAnon:")[1].split()[0]) * 1024 / 1e6)
            time.sleep(0.05)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=int, nargs="+", default=[100_000, 1_000_000])
    memory, timings = PeakMemory(), []
    memory.start()
    print(describe(choose_device()))
    for rows in parser.parse_args().rows:
        with TemporaryDirectory() as folder:
            queries, base = write_sides(Path(folder), rows)
            started, cpu = time.perf_counter(), time.process_time()
            found = nearest_by_index(queries, base, NEIGHBOURS).places
            timings.append((time.perf_counter() - started, time.process_time() - cpu))
            sample = np.random.default_rng(1).choice(rows, min(rows, SAMPLE), replace=False)
            exact = nearest_exactly(queries.of(sample), base, NEIGHBOURS).places
            findable = sample[(exact == sample[:, None]).any(1)]
            recall = (found[findable] == findable[:, None]).any(1).mean()
            print(
                f"{rows:,} by {rows:,}: {timings[-1][0]:.1f} s, {timings[-1][1]:.1f} s of CPU, peak "
                f"{memory.megabytes:,.0f} MB, {recall:.1%} of the {len(findable):,} partners that exact search finds",
                flush=True,
            )
    wall, cpu = np.divide(timings[-1], timings[0])
    print(f"The largest takes {wall:.1f} times as long as the smallest ({cpu:.1f} in CPU time).")


if __name__ == "__main__":
    main()
