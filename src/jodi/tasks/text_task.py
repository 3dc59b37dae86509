"""A task on `Example` rows, whose romanised Hindi can be respelled for training and for testing."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from random import Random
from typing import Any, cast

from jodi.tasks.batches import TokenColumns
from jodi.tasks.data import SplitCorpus
from jodi.tasks.example import Example
from jodi.tasks.recipe import Recipe, TextRecipe
from jodi.tasks.task import Task
from jodi.text.hinglish.spelling import respell


class TextTask(Task[Example]):
    @abstractmethod
    def encode(self, examples: Sequence[Example], tokenizer: Any) -> TokenColumns: ...

    def encoder(
        self, data: SplitCorpus[Example], part: str, tokenizer: Any
    ) -> Callable[[list[int]], TokenColumns]:
        seeds = [f"{data.recipe.split_seed} {copy}" for copy in range(self.copies(data.recipe, part) - 1)]

        def encode(positions: list[int]) -> TokenColumns:
            examples = list(data.at(data.rows[part][positions]))
            variants = [respelled(example, seed) for seed in seeds for example in examples]
            return self.encode(examples + variants, tokenizer)

        return encode

    def copies(self, recipe: Recipe, part: str) -> int:
        return 1 + cast(TextRecipe, recipe).spelling_variants if part == "train" else 1

    def example(self, texts: Sequence[str]) -> Example:
        return Example(texts[0], "", *texts[1:])


def respelled(example: Example, seed: str) -> Example:
    """The same for the same text and seed, wherever it stands."""
    random = Random(f"{seed} {example.text}")
    return example._replace(text=respell(example.text, random), text_pair=respell(example.text_pair, random))
