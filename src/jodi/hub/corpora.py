"""What is published of a corpus: a Parquet file and a config for each language, and a card."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

from huggingface_hub import DatasetCardData
from pyarrow import parquet

from jodi.corpus.corpus import Corpus
from jodi.corpus.options import ReadOptions
from jodi.corpus.parts import InMemory
from jodi.corpus.reader import Row
from jodi.corpus.screen import BLANK_ROW, REPEATED_HEADER
from jodi.corpus.sources import FileName, Source, path_of, resolve
from jodi.corpus.table import Record
from jodi.document import Table
from jodi.errors import JodiError
from jodi.filtering.judging import corpus_sample
from jodi.hub.card import render_card
from jodi.hub.column_types import ColumnTypes
from jodi.hub.job_record import JobRecord
from jodi.hub.upload import Upload
from jodi.jobs.arguments import read_options
from jodi.jobs.runner import Chunk, chunked
from jodi.languages import ENGLISH, Language, find_language, language_named
from jodi.progress import progress
from jodi.scoring.language_plan import LanguagePlan
from jodi.scoring.verdicts import TextPair

logger = logging.getLogger(__name__)

_DATA_FILE = "data/{}.parquet"
_ROW_GROUP = 8192
# A row's language, or None for a row that is not in English and one of Jodi's languages.
Placer = Callable[[Row], Language | None]


def corpus_upload(
    source: Source,
    repo_id: str,
    workspace: Path,
    *,
    record: FileName | None = None,
    license: str | None = None,
    language: str | None = None,
    src_column: str | int | None = None,
    tgt_column: str | int | None = None,
) -> Upload:
    job = None if record is None else JobRecord.read(path_of(record))
    options = read_options(language, src_column, tgt_column)
    # The record may lie in the corpus's folder.
    parts = [
        part
        for part in resolve(_with_index(source), options.language)
        if not (record and isinstance(part, Path) and part.resolve() == path_of(record).resolve())
    ]
    if not parts:
        raise JodiError(f"{source} holds only the record. Give the corpus that the job wrote.")
    corpus = Corpus(parts, options)
    # The rows are gone over twice, so those of a pipe or a streaming dataset are held in memory.
    chunks = partial(_chunks, corpus) if corpus.can_reread else partial(iter, list(_chunks(corpus)))
    types = ColumnTypes(corpus.layout)
    sample = corpus_sample(_learned(chunks(), types))
    if not sample:
        raise JodiError(f"{source} holds no sentence pair, so there is nothing to publish.")
    counts, unkept = _write(chunks(), _placer(sample, options), types, workspace)

    if unkept:
        logger.warning(
            "%s rows have a `keep` of 0, and go up too. To leave them out, run `jodi filter` first.",
            f"{unkept:,}",
        )
    if job and not job.accounts_for(counts.total()):
        logger.warning(
            "The record's job kept %s rows, and the corpus has %s.", f"{job.kept:,}", f"{counts.total():,}"
        )
    files: dict[str, Path | bytes] = {
        _DATA_FILE.format(name): workspace / name for name in map(_config, counts)
    }
    if job:
        files["record.json"] = job.model_dump_json(indent=2).encode()
    card = render_card(
        "hub/corpus.md",
        _metadata(counts, license),
        repo_id,
        rows=counts.total(),
        unkept=unkept,
        record=job,
        sides=corpus.text_names,
        example_config=_config(next(iter(counts))),
        configs=Table(
            ["Config", "Language", "Rows"],
            [
                [_config(each), each.name if each else "Another, or not known", f"{rows:,}"]
                for each, rows in counts.items()
            ],
        ),
        columns=Table(["Column", "Type"], [[field.name, str(field.type)] for field in types.schema]),
    )
    return Upload("dataset", files, card, "Publish a corpus with Jodi", _DATA_FILE.format("en-*"))


def _with_index(source: Source) -> Source:
    """A DataFrame's index is one of the user's columns if it has a name."""
    if not isinstance(source, InMemory) or not hasattr(frame := source.data, "iloc"):
        return source
    names = [name for name in frame.index.names if name is not None and name not in frame.columns]
    return InMemory(frame.reset_index(names)) if names else source


def _chunks(corpus: Corpus) -> Iterator[Chunk]:
    def whole(row: Row) -> Row:
        if not row.record.cells or row.problem.startswith(("malformed", "undecodable")):
            raise JodiError(
                f"Nothing was published, as {corpus.place(row.part, row.record.line)} cannot be read ({row.problem}). "
                "Mend it, or clean the corpus with `jodi filter` first."
            )
        return row

    return chunked(whole(row) for row in corpus.rows() if row.problem not in (BLANK_ROW, REPEATED_HEADER))


def _learned(chunks: Iterable[Chunk], types: ColumnTypes) -> Iterator[Chunk]:
    for chunk in chunks:
        types.learn([row.record for row in chunk])
        yield chunk
    types.settle()


def _placer(sample: list[TextPair], options: ReadOptions) -> Placer:
    undeclared = [pair for pair in sample if not pair.language]
    plan = LanguagePlan.from_sample(undeclared, list(map(find_language, options.languages)))
    # To a filter, a stray row of another language is noise. Here it only needs the right name.
    plan = replace(plan, exclusive=False)

    def place(row: Row) -> Language | None:
        if row.language:
            return language_named(row.language)
        _, language, is_other = plan.place(TextPair(row.src, row.tgt))
        return None if is_other else language

    return place


def _write(
    chunks: Iterable[Chunk], place: Placer, types: ColumnTypes, folder: Path
) -> tuple[Counter[Language | None], int]:
    """Returns each language's number of rows, the largest first, and the number that `score` rejected."""
    counts, unkept = Counter[Language | None](), 0
    waiting: dict[Language | None, list[Record]] = defaultdict(list)
    with ExitStack() as stack, progress("Writing Parquet", None, "rows") as bar:
        writers = {}

        def flush(language: Language | None) -> None:
            if language not in writers:
                writers[language] = stack.enter_context(
                    parquet.ParquetWriter(folder / _config(language), types.schema)
                )
            writers[language].write_table(types.table(waiting.pop(language)))

        for chunk in chunks:
            for row in chunk:
                language = place(row)
                counts[language] += 1
                unkept += bool(row.stored and not row.stored.keep)
                # Without its origin, which would keep a whole batch of the input in memory.
                waiting[language].append(Record(row.record.line, row.record.cells))
                if len(waiting[language]) == _ROW_GROUP:
                    flush(language)
            bar.update(len(chunk))
        for language in list(waiting):
            flush(language)
    return Counter(dict(counts.most_common())), unkept


def _config(language: Language | None) -> str:
    return f"en-{language.short_code if language else 'und'}"


def _metadata(counts: Counter[Language | None], license: str | None) -> DatasetCardData:
    def config(name: str, *languages: Language | None) -> dict[str, object]:
        paths = [_DATA_FILE.format(_config(language)) for language in languages]
        return {"config_name": name, "data_files": [{"split": "train", "path": paths}]}

    configs = [config(_config(language), language) for language in counts]
    if len(configs) > 1:
        configs.insert(0, config("all", *counts))
    configs[0]["default"] = True
    return DatasetCardData(
        language=[language.short_code for language in (ENGLISH, *counts) if language],
        license=license,
        task_categories=["translation"],
        tags=["jodi"],
        configs=configs,
    )
