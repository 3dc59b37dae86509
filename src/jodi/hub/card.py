"""A model card written from a run's measured results. It names no local file and quotes no training text."""

from typing import Any

from huggingface_hub import EvalResult, ModelCardData
from jinja2 import Environment, PackageLoader, StrictUndefined

from jodi import markdown
from jodi.corpus.sources import SAMPLE
from jodi.corpus.store import describe_dropped
from jodi.languages import HINGLISH, language_named
from jodi.tasks.pairs.metrics import METRIC_NAMES
from jodi.tasks.task import figure_layout, task_class
from jodi.training.checkpoints import final_losses

_SETTINGS = (
    "learning_rate", "batch_size", "num_train_epochs", "max_steps", "warmup_steps", "lr_scheduler_type",
    "weight_decay", "hidden_dropout_prob", "attention_probs_dropout_prob", "early_stopping_patience",
    "freeze_embeddings", "max_tokens", "max_rows", "folds", "seed", "split_seed",
    "embedding_learning_rate",
)  # fmt: skip
_LORA_SETTINGS = ("lora_rank", "lora_alpha", "lora_dropout")
_TASK_SETTINGS = {
    "pairs": (),
    "tagging": ("spelling_variants",),
    "classification": ("spelling_variants",),
    "translation": ("spelling_variants", "generation_num_beams"),
}
_PIPELINES = {
    "pairs": "text-classification",
    "tagging": "token-classification",
    "classification": "text-classification",
    "translation": "translation",
}
_MOST_LABELS = 40
# "The train is late today."
_EXAMPLES = {
    HINGLISH: "train aaj late hai",
    "eng": "The train is late today.",
    "hin": "आज ट्रेन देर से चल रही है।",
    "mar": "आज गाडी उशिरा धावत आहे.",
    "nep": "आज रेल ढिलो छ।",
    "ben": "আজ ট্রেন দেরিতে চলছে।",
    "guj": "આજે ટ્રેન મોડી છે.",
    "pan": "ਅੱਜ ਰੇਲਗੱਡੀ ਦੇਰੀ ਨਾਲ ਚੱਲ ਰਹੀ ਹੈ।",
    "tam": "இன்று ரயில் தாமதமாக வருகிறது.",
    "urd": "آج ٹرین دیر سے چل رہی ہے۔",
}


def model_card(record: dict[str, Any], repo_id: str) -> str:
    recipe = record["recipe"]
    keys = (*_SETTINGS, *_LORA_SETTINGS * recipe["lora"], *_TASK_SETTINGS[record["task"]])
    pages = Environment(
        loader=PackageLoader("jodi.hub", "cards"),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    pages.filters["text"] = markdown.escape
    return pages.get_template(f"{record['task']}.md").render(
        **record,
        **final_losses(record["history"]),
        **(_of_pairs(record) if record["task"] == "pairs" else _of_task(record)),
        repo_id=repo_id,
        metadata=_metadata(record, repo_id).to_yaml(),
        sources=_sources(record),
        stages=record.get("earlier_stages", []),
        dropped=describe_dropped(record["data"]["dropped"]),
        settings_table=markdown.table(
            ["Setting", "Value"], [[key, recipe[key]] for key in keys if recipe.get(key) is not None]
        ),
    )


def _of_pairs(record: dict[str, Any]) -> dict[str, str]:
    code, results = record["data"]["language"], record["results"]
    language = language_named(code or "")
    name = language.name if language else "Indic"
    return {
        "language": name,
        "example": _EXAMPLES.get(code, f"Its {name} translation goes here."),
        "results_table": markdown.table(
            ["Split", "Examples", *METRIC_NAMES.values()],
            [
                [
                    title,
                    f"{results[part]['examples']:,}",
                    *(_figure(results[part], key) for key in METRIC_NAMES),
                ]
                for part, title in (("test", "Held out"), ("validation", "Validation"))
            ],
        ),
        "noise_table": markdown.table(
            ["Kind of false pair", "Examples", "Caught at the threshold", "Caught@95"],
            [
                [title, kind["examples"], f"{kind['caught']:.0%}", f"{kind['caught_at_95']:.0%}"]
                for title, kind in results["noise"]["kinds"].items()
            ],
        ),
    }


def _of_task(record: dict[str, Any]) -> dict[str, str]:
    own, baseline, labels = record["results"]["test"], record["results"]["baseline"], record["labels"]
    names = {key: name for key, name in task_class(record["task"]).metric_names.items() if key in own}
    source = language_named(name := record.get("source_language") or "")
    rows = {"This model": own}
    if alone := record["results"].get("encoder_alone"):
        rows = {"This model in Jodi": own, "Its encoder alone, as in transformers": alone}
    return {
        "label_list": ", ".join(labels[:_MOST_LABELS])
        + f" and {len(labels) - _MOST_LABELS:,} more" * (len(labels) > _MOST_LABELS),
        "example": _EXAMPLES.get(source.code if source else name, "Your sentence goes here."),
        "results_table": markdown.table(
            [f"On {own['examples']:,} held-out rows", *names.values()],
            [
                [title, *(_figure(figures, key) for key in names)]
                for title, figures in (*rows.items(), (f"Baseline: {baseline['name']}", baseline))
            ],
        ),
    }


def _figure(figures: dict[str, float | None], key: str) -> str:
    return "–" if figures[key] is None else format(figures[key], figure_layout(key))


def _sources(record: dict[str, Any]) -> list[str]:
    recipe, on_hub = record["recipe"], record["data"]["hub_datasets"]
    names = [f"the Hub dataset {source}" for source in on_hub]
    if SAMPLE in recipe["data"]:
        names.append("Jodi's bundled sample, which is model-written")
    if recipe["src_file"] or set(recipe["data"]) - {*on_hub, SAMPLE}:
        names.append("the publisher's own files, which are not published here")
    return names


def _metadata(record: dict[str, Any], repo_id: str) -> ModelCardData:
    datasets = list(dict.fromkeys(source.partition(":")[0] for source in record["data"]["hub_datasets"]))
    dataset = (
        datasets[0]
        if len(_sources(record)) == len(record["data"]["hub_datasets"]) and len(datasets) == 1
        else "custom"
    )
    test, pipeline = record["results"]["test"], _PIPELINES[record["task"]]
    is_pairs = record["task"] == "pairs"
    names = [
        "English" * is_pairs,
        record["data"]["language"],
        record.get("source_language"),
        record.get("target_language"),
    ]
    names = [each for name in names for each in (("Hindi", "English") if name == HINGLISH else (name,))]
    codes = [language.short_code for name in names if (language := language_named(name or ""))]
    return ModelCardData(
        language=list(dict.fromkeys(codes)) or None,
        license=record["base_model"]["licence"],
        base_model=record["base_model"]["hub_id"],
        datasets=datasets or None,
        library_name="transformers",
        pipeline_tag=pipeline,
        tags=["jodi", *["cross-encoder", "parallel-corpus-filtering"] * is_pairs],
        model_name=repo_id.rpartition("/")[2],
        eval_results=[
            EvalResult(pipeline, dataset, f"{dataset} (Jodi's held-out split)", name, round(test[name], 4))
            for name in ("accuracy", "f1", "macro_f1", "weighted_f1", "entity_f1", "bleu", "chrf")
            if name in test
        ],
    )
