"""A model card written from a run's measured results. It names no local file and quotes no training text."""

from typing import Any

from huggingface_hub import EvalResult, ModelCardData
from jinja2 import Environment, PackageLoader, StrictUndefined

from jodi import markdown
from jodi.corpus.sources import SAMPLE
from jodi.corpus.store import describe_dropped
from jodi.tasks.pairs.metrics import METRIC_NAMES
from jodi.text.languages import language_named
from jodi.training.results import final_losses

_SETTINGS = (
    "learning_rate", "batch_size", "num_train_epochs", "max_steps", "warmup_steps", "lr_scheduler_type",
    "weight_decay", "hidden_dropout_prob", "attention_probs_dropout_prob", "early_stopping_patience",
    "freeze_embeddings", "max_tokens", "max_rows", "folds", "seed", "split_seed",
)  # fmt: skip
_LORA_SETTINGS = ("lora_rank", "lora_alpha", "lora_dropout")
# "The train is late today."
_EXAMPLES = {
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
    recipe, data, results = record["recipe"], record["data"], record["results"]
    language = language_named(data["language"] or "")
    language_name = language.name if language else "Indic"
    settings = [key for key in (*_SETTINGS, *_LORA_SETTINGS * recipe["lora"]) if recipe[key] is not None]
    pages = Environment(
        loader=PackageLoader("jodi.hub", "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    pages.filters["text"] = markdown.escape
    return pages.get_template("card.md").render(
        **record,
        **final_losses(record["history"]),
        repo_id=repo_id,
        metadata=_metadata(record, repo_id, language.short_code if language else None).to_yaml(),
        language=language_name,
        example=_EXAMPLES.get(data["language"], f"Its {language_name} translation goes here."),
        sources=_sources(record),
        dropped=describe_dropped(data["dropped"]),
        results_table=markdown.table(
            ["Split", "Examples", *METRIC_NAMES.values()],
            [
                [
                    name,
                    f"{results[part]['examples']:,}",
                    *(_figure(results[part][key]) for key in METRIC_NAMES),
                ]
                for part, name in (("test", "Held out"), ("validation", "Validation"))
            ],
        ),
        noise_table=markdown.table(
            ["Kind of false pair", "Examples", "Caught at the threshold", "Caught@95"],
            [
                [name, kind["examples"], f"{kind['caught']:.0%}", f"{kind['caught_at_95']:.0%}"]
                for name, kind in results["noise"]["kinds"].items()
            ],
        ),
        settings_table=markdown.table(["Setting", "Value"], [[key, recipe[key]] for key in settings]),
    )


def _figure(value: float | None) -> str:
    return "–" if value is None else f"{value:.4f}"


def _sources(record: dict[str, Any]) -> list[str]:
    recipe, on_hub = record["recipe"], record["data"]["hub_datasets"]
    names = [f"the Hub dataset {source}" for source in on_hub]
    if SAMPLE in recipe["data"]:
        names.append("Jodi's bundled sample, which is model-written")
    if recipe["src_file"] or set(recipe["data"]) - {*on_hub, SAMPLE}:
        names.append("the publisher's own files, which are not published here")
    return names


def _metadata(record: dict[str, Any], repo_id: str, language: str | None) -> ModelCardData:
    datasets = list(dict.fromkeys(source.partition(":")[0] for source in record["data"]["hub_datasets"]))
    dataset = datasets[0] if len(_sources(record)) == len(datasets) == 1 else "custom"
    test = record["results"]["test"]
    return ModelCardData(
        language=["en", language] if language else ["en"],
        license=record["base_model"]["licence"],
        base_model=record["base_model"]["hub_id"],
        datasets=datasets or None,
        library_name="transformers",
        pipeline_tag="text-classification",
        tags=["jodi", "cross-encoder", "parallel-corpus-filtering"],
        model_name=repo_id.rpartition("/")[2],
        eval_results=[
            EvalResult(
                "text-classification",
                dataset,
                f"{dataset} (Jodi's held-out split)",
                name,
                round(test[name], 4),
            )
            for name in ("accuracy", "f1")
        ],
    )
