"""The scorer's word alignment on its own, with a lexicon learned from the corpus that it aligns."""

from collections.abc import Iterable, Iterator
from typing import Self

from jodi.corpus.splits import Rows, sample_rows
from jodi.corpus.store import PairStore
from jodi.encoding.tokens import WordEncoder
from jodi.languages import Language
from jodi.progress import progress
from jodi.runtime.interpreter import many_small_objects
from jodi.scoring.analysis import TextAnalysis
from jodi.scoring.lexicon import Floats, Lexicon, stem_pair
from jodi.scoring.scorer import chunks
from jodi.scoring.word_features import WordComparer

Aligned = tuple[TextAnalysis, Floats]
_LEXICON_ROWS = 50_000


class Aligner:
    def __init__(self, encoder: WordEncoder, lexicon: Lexicon, language: Language) -> None:
        self._encoder, self._language = encoder, language
        self._comparer = WordComparer(lexicon, language)

    @classmethod
    def for_corpus(cls, store: PairStore, rows: Rows, language: Language, encoder: str) -> Self:
        sample = sample_rows(store.keys, rows, _LEXICON_ROWS, 0)
        return cls(
            WordEncoder(encoder), Lexicon.learn([stem_pair(store[row][:2]) for row in sample]), language
        )

    def align(self, pairs: Iterable[tuple[str, str]], total: int | None = None) -> Iterator[Aligned]:
        """The pairs that have words, in order, with a strength from 0 to 1 for each English and each Indic word."""
        with progress("Aligning", total, "pairs") as bar:
            for chunk in chunks(pairs):
                yield from self._aligned(chunk)
                bar.update(len(chunk))

    @many_small_objects()
    def _aligned(self, chunk: list[tuple[str, str]]) -> list[Aligned]:
        analyses = (TextAnalysis(pair, self._language) for pair in chunk)
        pairs = [pair for pair in analyses if pair.english.words and pair.indic.words]
        encoded = self._encoder.encode({side.text: side.words for pair in pairs for side in pair.sides})
        strengths = {
            position: evidence.alignment[:, :, place]
            for positions, evidence in self._comparer.batches(pairs, encoded)
            for place, position in enumerate(positions)
        }
        return [
            (pair, strengths[position][: len(pair.english.words), : len(pair.indic.words)])
            for position, pair in enumerate(pairs)
        ]
