"""What fine-tuning did to the encoder's view of single sentences."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE

from jodi.corpus.pairs import Pair
from jodi.document import Spreadsheet
from jodi.encoding.pooling import Pooling
from jodi.encoding.sentences import SentenceEncoder, Vectors, unit_length
from jodi.errors import JodiError
from jodi.tasks.evaluation import SEED, RunUnderTest
from jodi.text.keys import sentence_hash

logger = logging.getLogger(__name__)

MAX_PAIRS = 200
_MIN_PAIRS = 3
_POOLINGS = ["cls", "mean"]


@dataclass
class View:
    """One encoder's vectors under one pooling: the English sentences, then their translations."""

    run: str
    stage: str
    pooling: str
    pairs: tuple[Pair, ...]
    vectors: Vectors

    @property
    def cosines(self) -> Vectors:
        english, indic = np.split(self.vectors, 2)
        return english @ indic.T

    @property
    def true_cosines(self) -> Vectors:
        return self.cosines.diagonal()

    @property
    def false_cosines(self) -> Vectors:
        """Each English sentence with the next pair's translation. The pairs are in random order."""
        return np.roll(self.cosines, -1, axis=1).diagonal()

    def projections(self) -> dict[str, Vectors]:
        # A collapsed encoder has no spread for t-SNE's start to be scaled by.
        vectors = self.vectors + np.random.default_rng(SEED).normal(0, 1e-7, self.vectors.shape)
        perplexity = min(30, len(self.pairs) - 1)
        return {
            "PCA": PCA(2, random_state=SEED).fit_transform(vectors),
            "t-SNE": TSNE(perplexity=perplexity, max_iter=400, random_state=SEED, n_jobs=1).fit_transform(
                vectors
            ),
        }

    def summary(self) -> dict[str, Any]:
        places = np.arange(len(self.pairs))
        return {
            "run": self.run,
            "stage": self.stage,
            "pooling": self.pooling,
            "pairs": len(self.pairs),
            "true_cosine": float(self.true_cosines.mean()),
            "false_cosine": float(self.false_cosines.mean()),
            "retrieval_from_english": float((self.cosines.argmax(1) == places).mean()),
            "retrieval_to_english": float((self.cosines.argmax(0) == places).mean()),
        }


def embedding_views(runs: Sequence[RunUnderTest], examples: Sequence[Pair]) -> tuple[list[View], list[str]]:
    """The views, and notes on any that could not be made."""

    @cache
    def embedded(model: str | None, pairs: tuple[Pair, ...]) -> dict[str, Vectors]:
        if not model:
            raise JodiError("The base model is not recorded.")
        sentences = [pair.src for pair in pairs] + [pair.tgt for pair in pairs]
        joined = SentenceEncoder(model, Pooling(_POOLINGS)).embed(sentences)
        return dict(zip(_POOLINGS, map(unit_length, np.hsplit(joined, len(_POOLINGS))), strict=True))

    views, notes = [], []
    for run in runs:
        logger.info("Embedding sentences with %s.", run.name)
        pairs = _sample(run, examples)
        if len(pairs) < _MIN_PAIRS:
            notes.append(f"There are too few distinct true pairs to show the embeddings of {run.name}.")
            continue
        for stage, model in (("before", run.base_model), ("after", run.model)):
            try:
                vectors = embedded(model, pairs)
            except JodiError:
                notes.append(f"The model that {run.name} started from could not be loaded for comparison.")
                continue
            views += [View(run.name, stage, pooling, pairs, vectors[pooling]) for pooling in vectors]
    return views, notes


def cosine_sheet(views: list[View]) -> Spreadsheet:
    def rows() -> Iterator[list[Any]]:
        for view in views:
            for label, cosines in ((1, view.true_cosines), (0, view.false_cosines)):
                others = view.pairs if label else view.pairs[1:] + view.pairs[:1]
                for pair, other, cosine in zip(view.pairs, others, cosines.tolist(), strict=True):
                    yield [view.run, view.stage, view.pooling, label, cosine, pair.src, other.tgt]

    return Spreadsheet("cosines", ["run", "stage", "pooling", "label", "cosine", "src", "tgt"], rows())


def _sample(run: RunUnderTest, examples: Sequence[Pair]) -> tuple[Pair, ...]:
    """True pairs that share no sentence, since retrieval counts one answer as right."""
    true = [example for example in examples if example.label]
    unseen, used = run.unseen(true)[0], set[int]()
    pairs: list[Pair] = []
    for place in np.random.default_rng(SEED).permutation(len(true)):
        if (
            unseen[place]
            and len(pairs) < MAX_PAIRS
            and used.isdisjoint(hashes := set(map(sentence_hash, true[place][:2])))
        ):
            used |= hashes
            pairs.append(true[place])
    return tuple(pairs)
