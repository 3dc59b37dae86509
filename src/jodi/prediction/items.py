"""Add a tagger's, classifier's or translator's answer to each row, in the input's own format."""

import logging
import os
from pathlib import Path

from jodi.corpus.columns import ReadOptions
from jodi.corpus.corpus import Corpus
from jodi.corpus.layout import free_names
from jodi.corpus.outputs import check_outputs, open_outputs
from jodi.corpus.sources import Source, paths_of, resolve
from jodi.corpus.writers import check_formats, writing
from jodi.errors import JodiError
from jodi.jobs.runner import chunked
from jodi.progress import progress
from jodi.runs.run import Run
from jodi.runtime.hardware import use_all_cores

logger = logging.getLogger(__name__)


def predict_items(run: Run, source: Source, options: ReadOptions, output: Path) -> int:
    task = run.task
    if int(os.environ.get("WORLD_SIZE", 1)) > 1:
        raise JodiError(f"A {task.name} model predicts in one process. Run jodi predict without a launcher.")
    use_all_cores()
    parts = resolve(source, options.language, task.schema)
    check_formats([output])
    check_outputs([output], paths_of(parts))
    corpus = Corpus(parts, options, task.input_schema)
    column, names = task.output_column, corpus.layout.names
    is_taken = column.name in map(str.casefold, names)
    added = [column._replace(name=free_names(["prediction" if is_taken else column.name], names)[0])]
    answered, unread = 0, []
    with (
        open_outputs([output]) as streams,
        writing([output], streams, corpus.layout, added) as writer,
        progress("Predicting", None, "rows") as bar,
    ):
        for chunk in chunked(corpus.rows()):
            examples = [task.example(list(row.values.values())) for row in chunk if not row.problem]
            answers = iter(run.predictor.predict(examples))
            for row in chunk:
                writer.write(row.record, ["" if row.problem else next(answers)])
                if row.problem and not row.problem.startswith("empty"):
                    unread.append(row.record.line)
            answered += len(examples)
            bar.update(len(chunk))
    if unread:
        logger.warning(
            "Rows that are malformed, too long or not UTF-8 got no answer: %s, the first on line %d.",
            f"{len(unread):,}",
            unread[0],
        )
    return answered
