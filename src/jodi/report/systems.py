"""Score the exam with each row of the report: the runs, their ensemble, the baselines and the built-in scorer."""

import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from jodi.corpus.pairs import read_pairs
from jodi.corpus.sources import SAMPLE
from jodi.encoding.sentences import SentenceEncoder
from jodi.errors import JodiError
from jodi.report.entrants import Entrant
from jodi.report.exam import SEED, Exam
from jodi.tasks.pairs.classifier import Scores
from jodi.tasks.pairs.metrics import choose_threshold
from jodi.tasks.pairs.negatives import Example
from jodi.tasks.pairs.partners import shuffled_partners
from jodi.training.run import EXAMPLE_FILES

logger = logging.getLogger(__name__)

_TUNING_PAIRS = 400


@dataclass
class System:
    """`scores` covers the exam's examples and then its probes. `cut` decides labels, `threshold` catch rates."""

    name: str
    role: str
    scores: Scores
    cut: float
    threshold: float
    facts: dict[str, Any] = field(default_factory=dict)
    entrant: Entrant | None = None
    member_scores: Scores | None = None


def score_systems(entrants: list[Entrant], exam: Exam) -> tuple[list[System], list[str]]:
    """The systems, and notes on how the baselines were set or why one is missing."""
    systems = [_run(entrant, exam) for entrant in entrants]
    if len(systems) > 1:
        systems.append(_ensemble(systems))
    tuning, origin = _tuning_examples(entrants, exam)
    notes = [f"The two baselines' thresholds were chosen on {origin}."]
    for name, build in (
        ("Length ratio", _length_ratio),
        ("MiniLM cosine", _cosine),
        ("Built-in scorer", _built_in),
    ):
        logger.info("Scoring with the row %r.", name)
        try:
            systems.append(build(name, exam, tuning))
        except JodiError as error:
            notes.append(f"{name} was not run. {str(error).splitlines()[0]}")
            logger.warning(notes[-1])
    return systems, notes


def _run(entrant: Entrant, exam: Exam) -> System:
    scores, facts = entrant.score(exam.everything)
    threshold = float(np.mean([member.threshold for member in entrant.members]))
    return System(entrant.name, "run", np.nanmean(scores, axis=0), 0.5, threshold, facts, entrant, scores)


def _ensemble(runs: list[System]) -> System:
    facts = {
        "parameters": sum(run.facts["parameters"] for run in runs),
        "pairs_per_second": 1 / sum(1 / run.facts["pairs_per_second"] for run in runs),
    }
    return System("Ensemble", "ensemble", np.mean([run.scores for run in runs], axis=0), 0.5, 0.5, facts)


def _tuning_examples(entrants: list[Entrant], exam: Exam) -> tuple[list[Example], str]:
    """True and shuffled pairs that are not test pairs."""
    local = [entrant.members[0] for entrant in entrants if entrant.record]
    run = min(local, key=lambda run: run.language != exam.language, default=None)
    source = run.file(EXAMPLE_FILES["validation"]) if run else SAMPLE
    true = [pair for pair in read_pairs([source]) if pair.label != 0]
    if len(true) < 2:
        run, true = None, list(read_pairs([SAMPLE]))
    true = true[:: -(-len(true) // _TUNING_PAIRS)]
    partners = shuffled_partners(np.arange(len(true)), SEED)
    examples = [Example(pair.src, pair.tgt, 1, "true") for pair in true]
    examples += [
        Example(pair.src, true[other].tgt, 0, "shuffled") for pair, other in zip(true, partners, strict=True)
    ]
    return examples, f"the validation slice of {run.name}" if run else "the bundled English-Hindi sample"


def _baseline(
    name: str, score: Callable[[Sequence[Example]], Scores], exam: Exam, tuning: list[Example]
) -> System:
    threshold = choose_threshold([example.label for example in tuning], score(tuning))
    started = time.perf_counter()
    scores = score(exam.everything)
    facts = {"pairs_per_second": len(scores) / (time.perf_counter() - started)}
    return System(name, "baseline", scores, threshold, threshold, facts)


def _length_ratio(name: str, exam: Exam, tuning: list[Example]) -> System:
    def log_ratios(examples: Sequence[Example]) -> Scores:
        return np.log([len(example.tgt) / len(example.src) for example in examples])

    usual = np.median(log_ratios([example for example in tuning if example.label]))
    return _baseline(name, lambda examples: -np.abs(log_ratios(examples) - usual), exam, tuning)


def _cosine(name: str, exam: Exam, tuning: list[Example]) -> System:
    encoder = SentenceEncoder.load()

    def cosines(examples: Sequence[Example]) -> Scores:
        sentences, places = np.unique(
            np.array([example[:2] for example in examples], object), return_inverse=True
        )
        vectors = encoder.embed(sentences.tolist())
        return np.array([vectors[src] @ vectors[tgt] for src, tgt in places.reshape(-1, 2)], float)

    system = _baseline(name, cosines, exam, tuning)
    system.facts["parameters"] = encoder.model.num_parameters()
    return system


def _built_in(name: str, exam: Exam, _: list[Example]) -> System:
    from jodi.scoring.scorer import Scorer

    scorer = Scorer(language=exam.language.code if exam.language else None)
    scorer.prepare([example[:2] for example in exam.examples if example.label][:500])
    started = time.perf_counter()
    scores = np.array(
        [verdict.score for verdict in scorer.score([example[:2] for example in exam.everything])]
    )
    facts = {"pairs_per_second": len(scores) / (time.perf_counter() - started)}
    return System(name, "built-in", scores, scorer.threshold, scorer.threshold, facts)
