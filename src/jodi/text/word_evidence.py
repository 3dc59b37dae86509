"""How much one word counts against each language of its script.

A function word counts against every language that does not list it. Any other word is weighed by a logistic
regression on its letters, which benchmarks/identifier_fit.py fits. Evidence is in nats, and is capped for each
word, because names and borrowed words belong to every language.
"""

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import regex
from numpy.typing import NDArray

from jodi.languages import LANGUAGES
from jodi.text.memo import Memo
from jodi.text.scripts import dominant_script
from jodi.text.words import fold

MODEL_FILE = Path(__file__).parents[1] / "data" / "identifier.npz"
WEIGHT_STEP = 1 / 16  # the file has one byte for each weight
_LONGEST_WORD = 30
_FUNCTION_WORD = 4.0
# The most that any other word counts against a language. One fitted on little text has not seen most of its words.
_OTHER_WORD, _UNSEEN_WORD = 3.0, 1.75
_MUCH_TEXT = 50_000  # words
_UNFITTED = 0.125


def word_features(folded: str) -> list[str]:
    """The word itself, its letters, its runs of three letters, and its longer endings."""
    word = f"<{folded[-_LONGEST_WORD:]}>"
    triples = [word[start : start + 3] for start in range(len(word) - 2)]
    return list(dict.fromkeys([word, *word[1:-1], *triples, word[-2:], word[-4:], word[-5:]]))


@cache
def script_words(script: str) -> regex.Pattern[str]:
    """Finds the words of one script. Sindhi writes "and" and "in" as signs."""
    return regex.compile(
        rf"[\p{{Script={script}}}&&[\p{{L}}۽۾]][\p{{L}}\p{{M}}\u200c\u200d'’]*(?<!['’])", regex.V1
    )


class _Regression:
    """The fitted weights of one script, for those of `names` that had text to fit on."""

    def __init__(self, model: Mapping[str, NDArray[Any]], script: str, names: Sequence[str]) -> None:
        features = model[f"{script}.features"].tobytes().decode().split("\n")
        self._rows = {feature: row for row, feature in enumerate(features)}
        self._weights = model[f"{script}.weights"].astype(np.float32) * WEIGHT_STEP
        self._names, self.fitted = names, model[f"{script}.names"].tolist()
        self._caps = [
            _OTHER_WORD if words >= _MUCH_TEXT else _UNSEEN_WORD
            for words in model[f"{script}.words"].tolist()
        ]

    def function_word(self, folded: str) -> list[float]:
        """Lists are short, so the weights decide wherever they have often seen the word itself."""
        if f"<{folded}>" not in self._rows:
            return [_FUNCTION_WORD] * len(self._names)
        costs = dict(zip(self.fitted, self._costs(folded), strict=True))
        return [min(costs.get(name, _FUNCTION_WORD), _FUNCTION_WORD) for name in self._names]

    def other_word(self, folded: str) -> list[float]:
        costs = dict(zip(self.fitted, map(min, self._costs(folded), self._caps), strict=True))
        # A language with no text shares many words with the script's usual one, and is otherwise average.
        unfitted = min(costs[self._names[0]], sum(costs.values()) / len(costs)) + _UNFITTED
        return [costs.get(name, unfitted) for name in self._names]

    def _costs(self, folded: str) -> list[float]:
        rows = [row for row in map(self._rows.get, word_features(folded)) if row is not None]
        logits = self._weights.take(rows, 0).sum(0).tolist()
        best = max(logits)
        return [best - logit for logit in logits]


class ScriptModel:
    """`costs[token]` has the evidence against each of `names`, for a token as `str.split` gives it."""

    def __init__(self, script: str) -> None:
        lists = function_word_lists(script)
        self.names = tuple(lists)
        self.costs: Memo[tuple[float, ...]] = Memo(self._token_costs)
        self._words = script_words(script)
        # Accents tell Latin words apart, and `fold` drops them.
        self._key = (lambda word: word.lower().replace("’", "'")) if script == "Latin" else fold
        self._lists = [frozenset(map(self._key, words)) for words in lists.values()]
        self._listed = frozenset[str]().union(*self._lists)
        with np.load(MODEL_FILE) as model:
            self._regression = _Regression(model, script, self.names) if f"{script}.names" in model else None

    @property
    def unfitted(self) -> set[str]:
        """The languages known by their function words alone, in a script where others had text."""
        return set(self.names) - set(self._regression.fitted) if self._regression else set()

    def _token_costs(self, token: str) -> tuple[float, ...]:
        """Empty for a token that says nothing."""
        costs = list(filter(None, map(self._word_costs, self._words.findall(token))))
        return tuple(costs[0] if len(costs) == 1 else map(sum, zip(*costs, strict=True)))

    def _word_costs(self, word: str) -> list[float]:
        key = self._key(word)
        # Capitals mark names and titles (Los Angeles, Le Monde), which are the same in any language.
        if word[0].isupper() and key not in self._lists[0]:
            return []
        if key not in self._listed:
            return self._regression.other_word(key) if self._regression else []
        costs = (
            self._regression.function_word(key) if self._regression else [_FUNCTION_WORD] * len(self.names)
        )
        return [0 if key in listed else cost for listed, cost in zip(self._lists, costs, strict=True)]


script_model = cache(ScriptModel)


def function_word_lists(script: str) -> dict[str, list[str]]:
    """Each language of a script by name, with its function words there. The script's usual language comes first."""
    written = sorted(
        (one for one in LANGUAGES if script in one.scripts), key=lambda one: one.script != script
    )
    foreign = tomllib.loads(MODEL_FILE.with_name("foreign_words.toml").read_text(encoding="utf-8"))
    return {
        language.name: [word for word in language.function_words if dominant_script(word) == script]
        for language in written
    } | {name: words.split() for name, words in foreign.get(script, {}).items()}
