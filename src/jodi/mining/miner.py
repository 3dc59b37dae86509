"""The stages from two sides' sentences to verified candidates. Each keeps its result in the workspace."""

from functools import cache, partial
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from jodi.corpus.splits import Rows
from jodi.encoding.sentences import SentenceEncoder
from jodi.files import fingerprint, fingerprint_code
from jodi.mining.choice import Scores
from jodi.mining.documents import pair_documents
from jodi.mining.embeddings import embed
from jodi.mining.margins import CANDIDATE, Candidates, Comparison, EmbeddedSide, without_repeats
from jodi.mining.order import ordered_candidates
from jodi.mining.sentences import Sentences
from jodi.mining.workspace import Workspace
from jodi.progress import progress
from jodi.runtime import fast
from jodi.runtime.hardware import choose_device, encoder_precision
from jodi.runtime.model_files import model_fingerprint
from jodi.runtime.processes import rank, world_size
from jodi.scoring.scorer import Scorer, chunks
from jodi.scoring.verdicts import TextPair

_SAMPLE_SENTENCES = 1000
_VERIFIED_SHARD = 4096


class Miner:
    def __init__(self, sentences: tuple[Sentences, Sentences], encoder: str, workspace: Workspace) -> None:
        self._workspace = workspace
        load = cache(partial(SentenceEncoder.load, encoder))
        rounding = encoder_precision(choose_device()), fast.is_enabled()
        version = model_fingerprint(encoder), _pooling_files(encoder), rounding, fingerprint_code()
        names = [fingerprint(side.identity, version) for side in sentences]
        src, tgt = (
            EmbeddedSide(side, embed(side, load, name, workspace))
            for side, name in zip(sentences, names, strict=True)
        )
        self._sides, self._identity = (src, tgt), fingerprint(names, [side.documents for side in sentences])

    def document_pairs(self) -> Rows:
        def paired() -> Rows:
            return np.array(pair_documents(self._sides), np.int64).reshape(-1, 2)

        return self._workspace.array(f"{self._identity}-documents", paired)

    def candidates(self, documents: Rows | None, *, plain_from: int | None = None) -> Candidates:
        """Within each pair of `documents`, or among all sentences. `plain_from` is the side that seeks its nearest."""
        src, tgt = (side.sentences for side in self._sides)

        def among(rows: tuple[Rows, Rows]) -> Candidates:
            comparison = Comparison(self._sides, rows)
            if plain_from is not None:
                return comparison.nearest_to(plain_from)
            ordered = np.zeros(0, CANDIDATE) if documents is None else ordered_candidates(comparison)
            return without_repeats(np.concatenate([ordered, comparison.candidates()]))

        def found() -> Candidates:
            if documents is None:
                return among((np.arange(len(src)), np.arange(len(tgt))))
            pairs = progress("Matching", len(documents), "document pairs", iterable=documents.tolist())
            parts = [among((src.rows_of([first]), tgt.rows_of([second]))) for first, second in pairs]
            return np.concatenate([np.zeros(0, CANDIDATE), *parts])

        return self._workspace.array(f"{self._identity}-candidates-{plain_from}", found)

    def verified(self, candidates: Candidates, scorer: Scorer) -> Scores:
        src, tgt = (side.sentences for side in self._sides)
        with progress("Verifying", len(candidates), "candidates", disable=rank() > 0) as bar:

            def shard(number: int) -> Scores:
                rows = candidates[number * _VERIFIED_SHARD :][:_VERIFIED_SHARD].tolist()
                pairs = [
                    TextPair(src.text(first, count), tgt.text(second, other))
                    for first, second, count, other, *_ in rows
                ]
                scores = [row.score for chunk in chunks(pairs) for row in scorer.assess(scorer.screen(chunk))]
                bar.update(min(len(rows) * world_size(), len(candidates) - bar.n))
                return np.array(scores)

            name, count = (
                fingerprint(self._identity, scorer.fingerprint),
                -(-len(candidates) // _VERIFIED_SHARD),
            )
            return np.concatenate([[], *map(np.load, self._workspace.shards(name, count, shard))])


def sample_pairs(sentences: tuple[Sentences, Sentences]) -> list[tuple[str, str]]:
    """Unaligned, which is enough to tell the two languages."""
    src, tgt = (side.sample(_SAMPLE_SENTENCES) for side in sentences)
    return list(islice(zip(cycle(src), cycle(tgt)), max(len(src), len(tgt))))


def _pooling_files(encoder: str) -> list[str]:
    """A local model's projection layers are in folders of their own."""
    return [model_fingerprint(str(folder)) for folder in sorted(Path(encoder).glob("[0-9]*_*/"))]
