"""The kinds of false pair."""

from jodi.text.noise import EDIT_KINDS

SHUFFLED_ONLY = {"shuffled": 1.0}
SWAP_KINDS = ("shuffled", "neighbour", "nearest")
NEGATIVE_KINDS = (*SWAP_KINDS, *EDIT_KINDS)
# What reports and model cards give a catch rate for.
MEASURED_KINDS = (
    "shuffled",
    "neighbour",
    "omission",
    "addition",
    "number",
    "negation",
    "name",
    "copy",
    "language",
)
