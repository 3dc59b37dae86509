"""What the reports on taggers, classifiers and translators share: a test in other spellings, and examples."""

from collections.abc import Iterable

import numpy as np

from jodi.tasks.evaluation import Condition, Evaluation, ReportEntry, System
from jodi.tasks.example import Example
from jodi.tasks.text_task import respelled

# Below this share of changed words, the text has too little romanised Hindi for the figure to mean anything.
_LEAST_RESPELLED = 0.02
_SHOWN = 10
_MOST_CHARACTERS_SHOWN = 400


class TextEvaluation(Evaluation[Example]):
    def prepare(self) -> None:
        super().prepare()
        variants = [respelled(example, "test") for example in self.examples]
        before, after = (
            [word for example in side for word in f"{example.text} {example.text_pair}".split()]
            for side in (self.examples, variants)
        )
        share = sum(one != other for one, other in zip(before, after, strict=True)) / max(1, len(before))
        self.facts |= {"unknown_labels": {}, "words_respelled": share if share >= _LEAST_RESPELLED else None}
        if share >= _LEAST_RESPELLED:
            self.asked |= zip(variants, self.examples, strict=True)
            self.conditions["respelled"] = Condition(
                "Under respelling",
                f"These are the same rows, with {share:.0%} of the words in another romanised spelling, such as nhi "
                "for nahi. The rules are those of spelling_variants, which flatters a run that trained with it.",
                lambda system: self.task.tally(self.examples, system.on(variants)).metrics(),
            )

    def shown(self, system: System, places: Iterable[int]) -> list[ReportEntry]:
        """A seeded sample of the examples at these places, each with what the system gave."""
        sample = sorted(np.random.default_rng(0).permutation(list(places))[:_SHOWN].tolist())
        return [
            {key: getattr(example, key) for key in ("text", "text_pair", "answer")}
            | {"given": system.predictions[example]}
            for example in map(self.examples.__getitem__, sample)
        ]


def shortened(text: str) -> str:
    return text if len(text) <= _MOST_CHARACTERS_SHOWN else text[:_MOST_CHARACTERS_SHOWN] + "…"
