"""Give each row its verdict: from the model, from the journal, or from the columns that `score` wrote."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from jodi.errors import JodiError
from jodi.filtering.corpus import Row
from jodi.filtering.journal import Journal
from jodi.filtering.team import Team
from jodi.scoring.verdicts import SentencePair, Verdict

Judged = list[tuple[Row, Verdict]]
_SAMPLE_PAIRS = 1000
_SAMPLE_CHUNKS = 50


def opening_sample(chunks: Iterator[list[Row]], name: str) -> tuple[list[SentencePair], Iterator[list[Row]]]:
    """The first pairs, from which a scorer learns the language, and the chunks with none used up."""
    head: list[list[Row]] = []
    sample: list[SentencePair] = []
    for chunk in islice(chunks, _SAMPLE_CHUNKS):
        head.append(chunk)
        sample += [(row.src, row.tgt) for row in chunk if row.is_pair]
        if len(sample) >= _SAMPLE_PAIRS:
            break
    if not sample and len(head) == _SAMPLE_CHUNKS:
        first = head[0][0]
        raise JodiError(
            f"{name} has no sentence pair in its first {sum(map(len, head)):,} rows (line "
            f"{first.record.line}: {first.problem}). Check its format, and --src-column and --tgt-column."
        )
    return sample[:_SAMPLE_PAIRS], chain(head, chunks)


def model_verdicts(team: Team, journal: Journal, chunks: Iterator[list[Row]]) -> Iterator[Judged]:
    journal.rewind()
    while dealt := list(islice(chunks, team.size)):
        shares = [pairs_of(chunk) for chunk in dealt]
        known = [journal.recall(pairs) if pairs else [] for pairs in shares]
        unscored = [pairs if old is None else [] for pairs, old in zip(shares, known, strict=True)]
        # A round with nothing to score is held too, or a long replay would time the other processes out.
        fresh = team.score(unscored)
        for pairs, new in zip(unscored, fresh, strict=True):
            if pairs:
                journal.record(pairs, new)
        for chunk, old, new in zip(dealt, known, fresh, strict=True):
            yield merged(chunk, old or new)


def stored_verdicts(chunks: Iterable[list[Row]]) -> Iterator[Judged]:
    for chunk in chunks:
        yield [_with_stored(row) for row in chunk]


def pairs_of(chunk: Sequence[Row]) -> list[SentencePair]:
    return [(row.src, row.tgt) for row in chunk if not row.problem]


def merged(chunk: Sequence[Row], verdicts: Sequence[Verdict]) -> Judged:
    """`verdicts` are those of the rows without a problem."""
    remaining = iter(verdicts)
    return [(row, Verdict(0.0, False, row.problem) if row.problem else next(remaining)) for row in chunk]


def _with_stored(row: Row) -> tuple[Row, Verdict]:
    if row.stored is None and not row.problem:
        row = row._replace(problem="malformed: no score from 0 to 1 with a keep of 1 or 0")
    elif row.stored and not row.is_pair:
        # The added cells have changed what a broken row looks like. `score` saw it as it was.
        row = row._replace(problem=row.stored.reason or row.problem)
    return row, Verdict(0.0, False, row.problem) if row.problem or row.stored is None else row.stored
