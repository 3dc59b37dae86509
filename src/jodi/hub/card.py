"""A model card written from a run's measured results. It names no local file and quotes no training text."""

import inspect
from pathlib import Path
from typing import Any

from huggingface_hub import EvalResult, ModelCardData
from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from jodi import markdown
from jodi.corpus.sources import SAMPLE
from jodi.corpus.store import describe_dropped
from jodi.document import Table
from jodi.languages import HINGLISH, language_named
from jodi.runs.history import final_losses
from jodi.runs.record import RunRecord
from jodi.tasks.registry import recipe_class
from jodi.tasks.task import Card, Task

_SETTINGS = (
    "learning_rate", "batch_size", "num_train_epochs", "max_steps", "warmup_steps", "lr_scheduler_type",
    "weight_decay", "hidden_dropout_prob", "attention_probs_dropout_prob", "early_stopping_patience",
    "freeze_embeddings", "max_tokens", "max_rows", "folds", "seed", "split_seed",
    "embedding_learning_rate",
)  # fmt: skip
_LORA_SETTINGS = ("lora_rank", "lora_alpha", "lora_dropout")


def model_card(task: Task[Any], record: RunRecord, repo_id: str) -> str:
    recipe, card = record.recipe, task.card(record.results)
    keys = [*_SETTINGS, *(_LORA_SETTINGS if recipe["lora"] else ())]
    # Numbers only, as another key may name a local file.
    keys += [key for key in recipe_class(task.name).task_keys() if type(recipe.get(key)) in (int, float)]
    settings = [[key, str(recipe[key])] for key in keys if recipe.get(key) is not None]
    return _template(task).render(
        dict(record) | final_losses(record.history) | card.variables,
        task=task,
        repo_id=repo_id,
        metadata=_metadata(task, card, record, repo_id).to_yaml(),
        sources=_sources(record),
        dropped=describe_dropped(record.data.dropped),
        results_table=card.results,
        settings_table=Table(["Setting", "Value"], settings),
    )


def _template(task: Task[Any]) -> Template:
    """The `card.md` beside the task's class, or beside that of the nearest task that it extends."""
    pages = Environment(
        loader=PackageLoader("jodi", "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    pages.filters |= {
        "text": markdown.escape,
        "table": lambda table: markdown.table(table.header, table.rows),
    }
    for parent in type(task).__mro__:
        source = getattr(inspect.getmodule(parent), "__file__", None)
        if issubclass(parent, Task) and source and (path := Path(source).with_name("card.md")).is_file():
            return pages.from_string(path.read_text(encoding="utf-8"))
    return pages.get_template("hub/card.md")


def _sources(record: RunRecord) -> list[str]:
    given, on_hub = record.recipe["data"], record.data.hub_datasets
    names = [f"the Hub dataset {source}" for source in on_hub]
    if SAMPLE in given:
        names.append("Jodi's bundled sample, which is model-written")
    if record.recipe["src_file"] or set(given) - {*on_hub, SAMPLE} or not given:
        names.append("the publisher's own files, which are not published here")
    return names


def _metadata(task: Task[Any], card: Card, record: RunRecord, repo_id: str) -> ModelCardData:
    datasets = list(dict.fromkeys(source.partition(":")[0] for source in record.data.hub_datasets))
    is_one_dataset = len(_sources(record)) == len(record.data.hub_datasets) and len(datasets) == 1
    dataset = datasets[0] if is_one_dataset else "custom"
    names = [*card.languages, record.data.language]
    names = [each for name in names for each in (("Hindi", "English") if name == HINGLISH else (name,))]
    codes = [language.short_code for name in names if (language := language_named(name or ""))]
    return ModelCardData(
        language=list(dict.fromkeys(codes)) or None,
        license=record.base_model.licence,
        base_model=record.base_model.hub_id,
        datasets=datasets or None,
        library_name="transformers",
        pipeline_tag=task.pipeline_tag,
        tags=["jodi", *card.tags],
        model_name=repo_id.rpartition("/")[2],
        eval_results=[
            EvalResult(task.pipeline_tag, dataset, f"{dataset} (Jodi's held-out split)", key, round(value, 4))
            for key, metric in task.metrics.items()
            if metric.indexed and (value := card.metrics.get(key)) is not None
        ],
    )
