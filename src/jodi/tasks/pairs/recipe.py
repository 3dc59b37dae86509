"""The recipe keys of pair models."""

from typing import Annotated, Any

from pydantic import BeforeValidator, PositiveFloat

from jodi.errors import JodiError, suggestion
from jodi.tasks.pairs.kinds import NEGATIVE_KINDS, SHUFFLED_ONLY
from jodi.tasks.recipe import Recipe, as_list, key


def _as_mix(value: Any) -> Any:
    """`[omission, number=2]` is short for `{omission: 1, number: 2}`."""
    if isinstance(value, str | list):
        entries = [
            entry.partition("=") for entry in " ".join(map(str, as_list(value))).replace(",", " ").split()
        ]
        value = {kind: weight or 1 for kind, _, weight in entries}
    for kind in value if isinstance(value, dict) else ():
        if kind not in NEGATIVE_KINDS:
            raise JodiError(
                f"Unknown kind of negative {kind}.{suggestion(str(kind), NEGATIVE_KINDS)} "
                f"The kinds are {', '.join(NEGATIVE_KINDS)}."
            )
    return value


class PairRecipe(Recipe):
    negatives: Annotated[dict[str, PositiveFloat], BeforeValidator(_as_mix)] = key(
        SHUFFLED_ONLY,
        f"kinds of false pair to train on, as KIND or KIND=WEIGHT: {', '.join(NEGATIVE_KINDS)}",
        min_length=1,
    )
    negatives_per_pair: int = key(
        1, "most false pairs, each of another kind, made from a training pair", ge=1
    )
    ranking_weight: float = key(
        0,
        "weight of a loss that ranks each true pair over its own false ones, which then share its batch",
        ge=0,
    )
