"""Fit the alignment scorer to a language and an encoder, from true pairs alone."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from jodi.corpus.pairs import Pair, ReadOptions, read_pairs
from jodi.corpus.sources import FileName, listed, source_of
from jodi.encoding.sentences import MINILM
from jodi.encoding.tokens import WordEncoder
from jodi.errors import JodiError
from jodi.languages import ENGLISH, Language, find_language
from jodi.scoring.examples import TRUE, Example, make_blocks
from jodi.scoring.faults import FAULTS, FEATURES, find_doubts, pair_features, probability_true
from jodi.scoring.fitted import FittedScorer
from jodi.scoring.learning import Wiring, learn_network
from jodi.scoring.lexicon import Floats, Lexicon, StemmedPair, stem_pair
from jodi.scoring.network import Network
from jodi.scoring.observations import Observations, observe
from jodi.text.identify import detect_language

logger = logging.getLogger(__name__)

MIN_PAIRS = 100
_LEXICON_ROWS_PER_FILE = 12_000
# Each kind's share of the false pairs: this is the mixture that scores are calibrated for.
_KIND_WEIGHTS = {
    "shuffled": 0.5, "neighbour": 1.0, "nearest": 0.5, "splice": 0.5, "omission": 1.5, "addition": 0.5,
    "merge": 0.75, "number": 1.0, "negation": 1.0, "name": 1.0, "word": 0.5, "opposite": 0.4,
    "near name": 0.5, "near word": 0.3,
}  # fmt: skip
_REASON_LOSS_WEIGHT = 0.15
_USEFUL_CATCH_RATE = 0.9


def fit_scorer(
    sources: FileName | Sequence[FileName],
    output_dir: str | Path,
    *,
    encoder: str = MINILM,
    language: str | None = None,
    lexicon_sources: FileName | Sequence[FileName] = (),
    max_rows: int = 10_000,
    keep_rate: float = 0.96,
    seed: int = 0,
) -> FittedScorer:
    """Fit a scorer on the true pairs of ``sources`` and save it in ``output_dir``.

    ``lexicon_sources`` teach words only, so they may be loose translations. The threshold keeps
    ``keep_rate`` of the held-out true pairs.
    """
    if not 0 < keep_rate < 1:
        raise JodiError(f"--keep-rate is a share between 0 and 1, such as 0.96, not {keep_rate}.")
    folder = Path(output_dir)
    if folder.exists() and not folder.is_dir():
        raise JodiError(f"{folder} is a file. Give -o a folder.")
    given = find_language(language) if language else None
    options = ReadOptions(language=language)
    rows = [row for row in read_pairs(map(source_of, listed(sources)), options) if row.label != 0]
    blocks = make_blocks(rows, max_rows=max(max_rows, 1))
    if (count := sum(len(block.pairs) for block in blocks)) < MIN_PAIRS:
        raise JodiError(
            f"Fitting needs at least {MIN_PAIRS} distinct true pairs, and works best with a few thousand; "
            f"there are {count}. Give more data, or a larger --max-rows."
        )
    indic = _indic_language(rows, given)
    logger.info("Fitting a scorer for %s on %s pairs.", indic.name, f"{count:,}")
    extra = _lexicon_rows(read_pairs(map(source_of, listed(lexicon_sources)), options))
    observations, lexicon = observe(blocks, extra, WordEncoder(encoder), indic, seed)
    name = str(Path(encoder).resolve()) if Path(encoder).is_dir() else encoder
    scorer = _learn(observations, name, indic, lexicon, keep_rate, seed)
    scorer.save(folder)
    if scorer.measured["rejected"].get("shuffled", 1) < _USEFUL_CATCH_RATE:
        logger.warning(
            "This scorer misses many unrelated pairs: %s knows too little %s, or the pairs are too few or not "
            "true. Try --encoder sentence-transformers/LaBSE, or more data.", encoder, indic.name,
        )  # fmt: skip
    return scorer


def _indic_language(rows: Sequence[Pair], given: Language | None) -> Language:
    language = given or detect_language([row.tgt for row in rows[:: len(rows) // 2000 + 1]])
    if language is None or language == ENGLISH:
        raise JodiError(
            "A scorer is fitted on English and one Indic language. Name that one with --language."
        )
    return language


def _lexicon_rows(rows: Iterable[Pair]) -> list[StemmedPair]:
    """An even sample of each file, so that one large and narrow corpus does not rule the lexicon."""
    sample = []
    for _, part in groupby(rows, key=lambda row: row.document.partition(":")[0]):
        pairs = [(row.src, row.tgt) for row in part if row.label != 0]
        sample += pairs[:: len(pairs) // _LEXICON_ROWS_PER_FILE + 1]
    return [stem_pair(pair) for pair in sample]


def _learn(
    observations: list[Observations],
    encoder: str,
    language: Language,
    lexicon: Lexicon,
    keep_rate: float,
    seed: int,
) -> FittedScorer:
    fitting = [batch for batch in observations if not batch.block.held_out]
    held_out = [batch for batch in observations if batch.block.held_out]
    examples = [example for batch in fitting for example in batch.examples]
    steps = min(4000, 200 + len(examples) // 4)
    english, indic = (_learn_words(fitting, side, steps, seed) for side in (0, 1))

    def features(batches: list[Observations]) -> Floats:
        evidence = (batch.evidence for batch in batches)
        return np.hstack([pair_features(each, find_doubts(each, (english, indic))) for each in evidence])

    faults = _learn_faults(np.ascontiguousarray(features(fitting).T), examples, steps, seed)
    scores = probability_true(faults(features(held_out)))
    kinds = np.array([example.kind for batch in held_out for example in batch.examples])
    threshold = max(round(float(np.quantile(scores[kinds == TRUE], 1 - keep_rate)), 2), 0.01)
    return FittedScorer(
        encoder, language, lexicon, english, indic, faults, threshold, _measure(scores, kinds, threshold)
    )


def _learn_words(observations: Sequence[Observations], side: int, steps: int, seed: int) -> Network:
    labelled = [(batch.evidence.features[side], batch.word_labels[side]) for batch in observations]
    features = np.concatenate([columns[:, ~np.isnan(labels)].T for columns, labels in labelled])
    targets = torch.from_numpy(np.concatenate([labels[~np.isnan(labels)] for _, labels in labelled]))
    reads = np.ones((features.shape[1], 1), bool)

    def loss(outputs: torch.Tensor, rows: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.binary_cross_entropy_with_logits(outputs[:, 0], targets[rows])

    return learn_network(features, Wiring(reads, ~reads, 48), loss, steps=steps, seed=seed)


def _learn_faults(features: Floats, examples: Sequence[Example], steps: int, seed: int) -> Network:
    """Learn each fault's log-odds against a true pair, with true and false pairs equally likely."""
    rising = np.array([[name in fault.rising for fault in FAULTS.values()] for name in FEATURES])
    context = np.array([[name in fault.context for fault in FAULTS.values()] for name in FEATURES])
    counts = Counter(example.kind for example in examples)
    shares = _KIND_WEIGHTS | {TRUE: sum(_KIND_WEIGHTS.get(kind, 0) for kind in counts)}
    weights = torch.tensor([shares[example.kind] / counts[example.kind] for example in examples])
    weights /= weights.mean()
    is_false = torch.tensor([float(example.kind != TRUE) for example in examples])
    faults = torch.tensor([list(FAULTS).index(_fault_of(example)) for example in examples])

    def loss(outputs: torch.Tensor, rows: torch.Tensor) -> torch.Tensor:
        functional = torch.nn.functional
        verdict = functional.binary_cross_entropy_with_logits(
            outputs.logsumexp(1), is_false[rows], reduction="none"
        )
        reason = functional.cross_entropy(outputs, faults[rows], reduction="none") * is_false[rows]
        return (weights[rows] * (verdict + _REASON_LOSS_WEIGHT * reason)).mean()

    return learn_network(features, Wiring(rising | context, rising, 8), loss, steps=steps, seed=seed)


def _fault_of(example: Example) -> str:
    if example.kind in ("omission", "addition", "merge"):
        english_growth, indic_growth = (
            len(new) - len(old) for new, old in zip(example.pair, example.origin, strict=True)
        )
        return "english_surplus" if english_growth > indic_growth else "indic_surplus"
    kind = "word" if example.kind == "opposite" else example.kind.removeprefix("near ")
    return kind if kind in FAULTS else "unrelated"


def _measure(scores: Floats, kinds: NDArray[np.str_], threshold: float) -> dict[str, Any]:
    true = scores[kinds == TRUE]
    false = {kind: scores[kinds == kind] for kind in _KIND_WEIGHTS if kind in kinds}
    return {
        "held_out_pairs": len(true),
        "kept": round(float((true >= threshold).mean()), 3),
        "rejected": {kind: round(float((own < threshold).mean()), 3) for kind, own in false.items()},
        "caught_at_95": {
            kind: round(float((own < np.quantile(true, 0.05)).mean()), 3) for kind, own in false.items()
        },
    }
