"""`jodi predict`, for a run of any task."""

from jodi.corpus.sources import FileName, path_of, source_of
from jodi.filtering.request import read_options
from jodi.filtering.summary import Summary
from jodi.prediction.items import predict_items
from jodi.prediction.pairs import predict_pairs
from jodi.runs.run import load_model


def predict(
    run: FileName,
    source: FileName = "-",
    source2: FileName | None = None,
    *,
    output: FileName | None = None,
    language: str | None = None,
    src_column: str | int | None = None,
    tgt_column: str | int | None = None,
    restart: bool = False,
) -> Summary | int:
    """Write every row with its label, tags or translation.

    A pair model gives a summary, whose `kept` counts the translations. The others give the number of answers.
    """
    model, options = load_model(str(run)), read_options(language, src_column, tgt_column)
    if model.task.judges_pairs:
        return predict_pairs(model, source_of(source, source2), options, path_of(output), restart)
    options = model.task.read_options(options)
    return predict_items(model, source_of(source, source2), options, path_of(output))
