"""One job from end to end: check, read, judge, select and write."""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import asdict
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import TypeVar

from jodi.corpus.formats import STANDARD_INPUT
from jodi.corpus.outputs import check_outputs, open_outputs
from jodi.corpus.sources import paths_of, resolve
from jodi.corpus.writers import writing
from jodi.errors import JodiError
from jodi.files import fingerprint, fingerprint_files
from jodi.filtering.corpus import Corpus, Row
from jodi.filtering.exclusions import excluded_sentences
from jodi.filtering.judging import Judged, model_verdicts, opening_sample, stored_verdicts
from jodi.filtering.preview import Sample
from jodi.filtering.request import Request
from jodi.filtering.screening import CHUNK_ROWS, screened_chunks
from jodi.filtering.selection import Cutoff, Top
from jodi.filtering.summary import Summary, Tally
from jodi.filtering.team import Team
from jodi.filtering.workspace import journal_beside, journal_elsewhere, on_disk
from jodi.progress import progress

logger = logging.getLogger(__name__)
T = TypeVar("T")


def run_job(request: Request) -> Summary:
    team = Team(request.make_judge)

    def work() -> Summary:
        with ExitStack() as stack:
            job = _Job(request, team, stack)
            return job.preview(request.sample) if request.sample else job.run()

    return team.lead(work)


class _Job:
    """Whatever can be wrong with the files is found here, before a model is loaded."""

    def __init__(self, request: Request, team: Team, stack: ExitStack) -> None:
        self._request, self._team, self._stack = request, team, stack
        options = request.options
        parts = resolve(request.source, options.language)
        test_sets = [part for source in request.exclude for part in resolve(source, options.language)]
        self._test_sets = paths_of(test_sets)
        check_outputs(request.outputs, paths_of(parts) + self._test_sets)
        if parts == [STANDARD_INPUT] and sys.stdin.isatty():
            raise JodiError("No input was given. Name a file, or pipe rows in.")
        self._name = "standard input" if parts == [STANDARD_INPUT] else _name_of(request)
        self._excluded = excluded_sentences(test_sets, options)
        # The best rows are known only once all have been seen, so they take two passes.
        if request.top and not request.sample:
            parts = [on_disk(part, stack) for part in parts]
        self._inputs = paths_of(parts)
        self._corpus = Corpus(parts, options)
        self._total = self._corpus.estimate_rows()
        self._is_scored = request.trust_stored and self._corpus.is_scored
        self._threshold = request.threshold
        if self._is_scored:
            logger.info("Using the scores in %s. To score it again, give --rescore.", self._name)

    def run(self) -> Summary:
        request = self._request
        journal = journal_beside(request.outputs, self._stack)
        chunks = self._chunks()
        judge: Callable[[Iterator[list[Row]]], Iterator[Judged]] = stored_verdicts
        if not self._is_scored:
            model_fingerprint, chunks = self._prepared(chunks)
            identity = self._identity(model_fingerprint)
            journal = journal or journal_elsewhere(identity if identity["input"] else None, self._stack)
            if journal.begin(identity, request.restart):
                logger.info("Resuming an unfinished job. Its finished rows are not scored again.")
            judge = partial(model_verdicts, self._team, journal)
        judged = self._counted("Reading" if self._is_scored else "Scoring", judge(chunks))
        cutoff = self._cutoff(request.top, judged)
        if request.top:
            judged = self._counted("Writing", judge(self._chunks()))
        return self._written(judged, cutoff)

    def preview(self, size: int) -> Summary:
        chunks = self._chunks()
        if not self._is_scored:
            _, chunks = self._prepared(chunks)
        sample = Sample.draw(self._counted("Reading", chunks), size)
        judged = next(stored_verdicts([sample.rows])) if self._is_scored else sample.scored(self._team)
        top = self._request.top and Top(Fraction(self._request.top.of(sample.pairs), sample.pairs or 1))
        return self._written([judged], self._cutoff(top, [judged]), sample)

    def _chunks(self) -> Iterator[list[Row]]:
        return screened_chunks(self._corpus, self._request.deduplicate, self._excluded)

    def _prepared(self, chunks: Iterator[list[Row]]) -> tuple[str, Iterator[list[Row]]]:
        """Load the model, unless there is no pair for it. Gives its fingerprint, and the chunks back."""
        sample, chunks = opening_sample(chunks, self._name)
        if not sample:
            return "", chunks
        prepared = self._team.prepare(sample)
        self._threshold = prepared.threshold
        return prepared.fingerprint, chunks

    def _identity(self, model_fingerprint: str) -> dict[str, str]:
        request = self._request
        is_on_disk = all(path != STANDARD_INPUT and path.is_file() for path in self._inputs)
        screening = request.deduplicate, fingerprint_files(self._test_sets), CHUNK_ROWS
        return {
            "input": fingerprint_files(self._inputs) if is_on_disk else "",
            "model": model_fingerprint,
            "settings": fingerprint(asdict(request.options), request.checks, request.threshold, screening),
        }

    def _cutoff(self, top: Top | None, judged: Iterable[Judged]) -> Cutoff | None:
        threshold = self._request.threshold
        if top:
            return Cutoff.for_top(top, judged, threshold)
        return None if threshold is None else Cutoff(threshold)

    def _counted(self, activity: str, chunks: Iterator[list[T]]) -> Iterator[list[T]]:
        with progress(activity, self._total, "rows") as bar:
            for chunk in chunks:
                bar.update(len(chunk))
                yield chunk

    def _written(
        self, judged: Iterable[Judged], cutoff: Cutoff | None, sample: Sample | None = None
    ) -> Summary:
        request, tally = self._request, Tally(self._corpus)
        summary = tally.summary
        summary.threshold = cutoff.score if cutoff else self._threshold
        if sample:
            summary.corpus_rows, summary.estimated_seconds = sample.corpus_rows, sample.seconds
        with open_outputs(request.outputs) as streams, ExitStack() as stack:
            unused, writers = iter(streams), []
            for destination in [] if sample else request.destinations:
                added, cells_of = destination.plan(self._corpus)
                own = [next(unused) for _ in destination.paths]
                writer = stack.enter_context(writing(destination.paths, own, self._corpus.layout, added))
                writers.append((writer, cells_of))
            for chunk in map(cutoff.applied, judged) if cutoff else judged:
                tally.add(chunk)
                for writer, cells_of in writers:
                    for row, verdict in chunk:
                        if (cells := cells_of(row, verdict)) is not None:
                            writer.write(row.record, cells)
                # Whatever follows in a pipeline should not wait for a buffer to fill.
                sys.stdout.flush()
            if request.report:
                from jodi.filtering.page import render_page

                next(unused).write(render_page(summary, self._name))
        return summary


def _name_of(request: Request) -> str:
    """Without its folders, since the report may be passed around."""
    source = request.source
    if isinstance(source, str | Path):
        return Path(source).absolute().name
    return f"{source.src.name} and {source.tgt.name}"
