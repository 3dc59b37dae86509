"""Stands in for the schema-driven store until that is in place."""

from typing import Any

from jodi.corpus.items import open_items
from jodi.corpus.pairs import Pair, read_pairs
from jodi.corpus.store import PairStore, Reader, _pair_keys

PAIRS: Any = Reader("sentence pair", Pair, read_pairs, _pair_keys)


def Store(sources: Any, options: Any, schema: Any) -> Any:
    return PairStore.open(sources, options) if schema is PAIRS else open_items(sources, options, schema)
