"""What fine-tuning did to the encoder's view of single sentences."""

import csv
import logging
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE

from jodi.encoding.sentences import SentenceEncoder, Vectors
from jodi.errors import JodiError
from jodi.report.entrants import Entrant, hashes_of
from jodi.report.exam import SEED, Exam
from jodi.tasks.pairs.negatives import Example
from jodi.training.run import load_model

logger = logging.getLogger(__name__)

MAX_PAIRS = 200
_MIN_PAIRS = 3


@dataclass
class View:
    """One encoder's vectors under one pooling: the English sentences, then their translations."""

    run: str
    stage: str
    pooling: str
    pairs: tuple[Example, ...]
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
        own = np.arange(len(self.pairs))
        return {
            "run": self.run,
            "stage": self.stage,
            "pooling": self.pooling,
            "pairs": len(self.pairs),
            "true_cosine": float(self.true_cosines.mean()),
            "false_cosine": float(self.false_cosines.mean()),
            "retrieval_from_english": float((self.cosines.argmax(1) == own).mean()),
            "retrieval_to_english": float((self.cosines.argmax(0) == own).mean()),
        }


def embedding_views(entrants: list[Entrant], exam: Exam) -> tuple[list[View], list[str]]:
    """The views, and notes on any that could not be made."""

    @cache
    def embedded(model: str, pairs: tuple[Example, ...]) -> dict[str, Vectors]:
        return SentenceEncoder.load(model).first_and_mean(
            [pair.src for pair in pairs] + [pair.tgt for pair in pairs]
        )

    views, notes = [], []
    for entrant in entrants:
        logger.info("Embedding sentences with %s.", entrant.name)
        pairs, run = _sample(entrant, exam), entrant.members[0]
        if len(pairs) < _MIN_PAIRS:
            notes.append(f"There are too few distinct true pairs to show the embeddings of {entrant.name}.")
            continue
        for stage in ("before", "after"):
            try:
                vectors = embedded(run.model if stage == "after" else _base_of(entrant), pairs)
            except JodiError:
                notes.append(
                    f"The model that {entrant.name} started from could not be loaded for comparison."
                )
                continue
            views += [View(entrant.name, stage, pooling, pairs, vectors[pooling]) for pooling in vectors]
    return views, notes


def write_cosines(views: list[View], path: Path) -> None:
    # The byte-order mark is what makes a spreadsheet read the file as UTF-8.
    with path.open("w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(["run", "stage", "pooling", "label", "cosine", "src", "tgt"])
        for view in views:
            for label, cosines in ((1, view.true_cosines), (0, view.false_cosines)):
                others = view.pairs if label else view.pairs[1:] + view.pairs[:1]
                for pair, other, cosine in zip(view.pairs, others, cosines, strict=True):
                    run, src, tgt = map(_never_a_formula, (view.run, pair.src, other.tgt))
                    writer.writerow([run, view.stage, view.pooling, label, f"{cosine:.6f}", src, tgt])


def _never_a_formula(text: str) -> str:
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text


def _base_of(entrant: Entrant) -> str:
    base = entrant.record["recipe"]["model"] if entrant.record else entrant.members[0].about.get("base_model")
    if not base:
        raise JodiError("The base model is not recorded.")
    return load_model(base).model if Path(base).exists() else base


def _sample(entrant: Entrant, exam: Exam) -> tuple[Example, ...]:
    """True pairs that share no sentence, since retrieval counts one answer as right."""
    true = [example for example in exam.examples if example.label]
    src, tgt = hashes_of(true)
    unseen = entrant.unseen(src, tgt)[0]
    pairs: list[Example] = []
    used: set[int] = set()
    for place in np.random.default_rng(SEED).permutation(len(true)):
        if unseen[place] and len(pairs) < MAX_PAIRS and used.isdisjoint((src[place], tgt[place])):
            used |= {src[place], tgt[place]}
            pairs.append(true[place])
    return tuple(pairs)
