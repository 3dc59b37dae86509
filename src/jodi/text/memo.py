"""Remember what a rule says about each word. A corpus asks the same few thousand questions millions of times."""

from collections.abc import Callable
from functools import cache
from typing import Any, Generic, TypeVar

T = TypeVar("T")
_MOST_WORDS = 1 << 17


class Memo(dict[str, T], Generic[T]):
    """Several times quicker than `lru_cache`, whose bookkeeping misses the processor's cache on every word."""

    def __init__(self, rule: Callable[..., T], *context: Any) -> None:
        self._rule, self._context = rule, context

    def __missing__(self, word: str) -> T:
        if len(self) >= _MOST_WORDS:
            # The words that came first are the frequent ones, and stay.
            for _ in range(_MOST_WORDS // 4):
                self.popitem()
        answer = self[word] = self._rule(word, *self._context)
        return answer


def for_each_word(rule: Callable[..., T]) -> Callable[..., Memo[T]]:
    """Turn `rule(word, language)` into `rule(language)[word]`."""
    return cache(lambda *context: Memo(rule, *context))


def remembered(rule: Callable[[str], T]) -> Callable[[str], T]:
    return Memo(rule).__getitem__
