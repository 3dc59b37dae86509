"""The streaming runner behind `score`, `filter` and `predict`: its journal, its workers and its outputs."""
