"""The built-in scorer, or a fitted one, as a row of the report."""

from collections.abc import Sequence

from jodi.corpus.pairs import Pair
from jodi.scoring.scorer import Scorer, chunks, sample_of
from jodi.scoring.verdicts import TextPair
from jodi.tasks.evaluation import Evaluation, System, SystemRole

# What a user calls it, and what the report does.
BUILT_IN, BUILT_IN_TITLE = "built-in", "Built-in scorer"


def scorer_system(evaluation: Evaluation[Pair], model: str, role: SystemRole, name: str) -> System:
    """The scores that `jodi filter` would give. The test's true pairs settle the languages."""

    def scores(pairs: Sequence[Pair]) -> list[float]:
        return [
            row.score for chunk in chunks(map(_texts, pairs)) for row in scorer.assess(scorer.screen(chunk))
        ]

    scorer = Scorer(None if model == BUILT_IN else model, language=evaluation.test.options.language)
    true = [pair for pair in evaluation.examples if pair.label]
    scorer.prepare(list(map(_texts, sample_of(true))))
    # This loads the model, which is no part of its speed.
    scores(true[:20])
    return evaluation.system(name, scores, role, threshold=scorer.threshold)


def _texts(pair: Pair) -> TextPair:
    return TextPair(pair.src, pair.tgt, pair.language)
