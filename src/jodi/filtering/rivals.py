"""Keep only the best translation of each sentence."""

from array import array
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from jodi.corpus.corpus import Corpus
from jodi.corpus.reader import Row
from jodi.corpus.schema import name_hash
from jodi.filtering.judging import SECOND_BEST, Judged, has_score, is_settled
from jodi.filtering.sifting import place_named, place_number
from jodi.scoring.verdicts import Assessment
from jodi.text.keys import duplicate_hash

# Above every score, so that a row which a person chose wins.
_CHOSEN = 2.0


class Rivals:
    """Rows of one language are rivals if they share a sentence, on either side.

    They are taken from the highest score down, and a row loses if an earlier one has taken one of its sentences.
    So no sentence loses all of its translations to rows that are then dropped themselves.
    """

    def __init__(self, judged: Iterable[Judged], corpus: Corpus, *, only_kept: bool) -> None:
        """Without `only_kept`, the rows that their scores reject take part too, as a cutoff may yet keep them."""
        self._corpus, self._only_kept = corpus, only_kept
        places, keys, scores = array("q"), array("Q"), array("f")
        for row, assessment in chain.from_iterable(judged):
            if self._competes(row, assessment):
                language = name_hash(assessment.language)
                places.append(place_number(row))
                keys.extend((duplicate_hash(row.src) ^ language, duplicate_hash(row.tgt) ^ language))
                scores.append(_CHOSEN if is_settled(row, assessment) else assessment.score)
        self._places = places
        self._winners = _winners(np.array(keys), np.array(scores))

    def applied(self, judged: Iterable[Judged]) -> Iterator[Judged]:
        """`judged` must be the same rows again."""
        winners = iter(self._winners)
        for chunk in judged:
            yield [self._decided(*each, next(winners)) if self._competes(*each) else each for each in chunk]

    def _competes(self, row: Row, assessment: Assessment) -> bool:
        if assessment.keep:
            return has_score(row, assessment)
        return not self._only_kept and not is_settled(row, assessment)

    def _decided(self, row: Row, assessment: Assessment, winner: int) -> tuple[Row, Assessment]:
        if winner < 0 or is_settled(row, assessment):
            return row, assessment
        better = f"{place_named(self._places[winner], self._corpus)} is a better translation"
        return row, assessment._replace(keep=False, reason=f"{SECOND_BEST}: {better}")


def _winners(keys: NDArray[np.uint64], scores: NDArray[np.float32]) -> NDArray[np.int64]:
    """For each row, the one that beat it, or -1. `keys` has two sentences for each row."""
    _, sentences, counts = np.unique(keys, return_inverse=True, return_counts=True)
    sentences = sentences.reshape(-1, 2)
    contested = np.flatnonzero((counts[sentences] > 1).any(axis=1))
    takers, winners = np.full(len(counts), -1), np.full(len(scores), -1)
    for row in contested[np.argsort(-scores[contested], kind="stable")]:
        first, second = sentences[row]
        winners[row] = takers[first] if takers[first] >= 0 else takers[second]
        if winners[row] < 0:
            takers[first] = takers[second] = row
    return winners
