"""The Indic language of each pair in a corpus, which decides how false pairs are made from it."""

from collections import Counter

import numpy as np

from jodi.corpus.pairs import Pair
from jodi.languages import Language, find_language, language_named
from jodi.tasks.data import KeyedRows
from jodi.text.identify import detect_language

_SAMPLE = 500
# With this share of the rows, a language is taken to be that of every row that declares none.
_MAIN_SHARE = 0.9
# Under this share, a language that no row declares is more likely a slip of the detector.
_LEAST_SHARE = 0.02


class CorpusLanguages:
    """`given` is the user's --language. `found` has the corpus's languages, the commonest first."""

    def __init__(self, corpus: KeyedRows[Pair], given: str | None = None) -> None:
        rows = range(0, len(corpus.keys), max(1, len(corpus.keys) // _SAMPLE))
        self.sample = [pair for row in rows if (pair := corpus[row]).label != 0]
        named = [find_language(name.strip()) for name in given.split(",")] if given else []
        self._usual = named[0] if len(named) == 1 else _main_language(self.sample)
        counts = Counter(filter(None, map(self.of, self.sample)))
        common = [
            language for language, count in counts.most_common() if count >= _LEAST_SHARE * len(self.sample)
        ]
        declaring = np.unique(corpus.keys["language"], return_index=True)[1]
        declared = filter(None, (language_named(corpus[row].language) for row in declaring))
        self.found: list[Language] = list(dict.fromkeys([*common, *declared])) or named

    @property
    def only(self) -> Language | None:
        return self.found[0] if len(self.found) == 1 else None

    def of(self, pair: Pair) -> Language | None:
        return language_named(pair.language) or self._usual or detect_language([pair.tgt])


def _main_language(pairs: list[Pair]) -> Language | None:
    """One sentence says little about its language, so they are also judged a few at a time, like with like."""
    alike: dict[Language | None, list[str]] = {}
    for pair in pairs:
        if not pair.language:
            alike.setdefault(detect_language([pair.tgt]), []).append(pair.tgt)
    texts = [text for group in alike.values() for text in group]
    main = detect_language(texts)
    agreeing = sum(len(group) for language, group in alike.items() if language in (main, None))
    return main if agreeing >= _MAIN_SHARE * len(texts) else None
