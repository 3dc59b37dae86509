"""A recipe: every setting of a training run. Each key is also a flag."""

import logging
import re
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PositiveFloat, ValidationError

from jodi.corpus.columns import ReadOptions
from jodi.errors import JodiError, suggestion
from jodi.languages import find_language
from jodi.tasks.pairs.kinds import NEGATIVE_KINDS, SHUFFLED_ONLY

logger = logging.getLogger(__name__)

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the recipes inside the package; a checkout keeps them at its top.
RECIPES = _PACKAGE / "recipes" if (_PACKAGE / "recipes").is_dir() else _PACKAGE.parent.parent / "recipes"
LORA_LEARNING_RATE = 5e-4
# The keys that only some tasks take.
_TASKS_OF_KEY = {
    "negatives": {"pairs"},
    "label_column": {"tagging", "classification"},
    "blend_linear": {"tagging", "classification"},
    "spelling_variants": {"tagging", "classification", "translation"},
    "source_language": {"translation"},
    "target_language": {"translation"},
    "generation_num_beams": {"translation"},
}
_RENAMED = {
    "num_beams": "generation_num_beams",
    "text_column": "src_column",
    "per_device_train_batch_size": "batch_size",
    "warmup_ratio": "warmup_steps",
    "epochs": "num_train_epochs",
    "lr": "learning_rate",
    "max_length": "max_tokens",
    "bf16": "precision",
    "fp16": "precision",
    "overwrite_output_dir": "overwrite",
}


def _as_text(value: Any) -> Any:
    return str(value) if isinstance(value, Path | int) else value


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str | Path) else value


def _as_language_code(value: Any) -> Any:
    return find_language(value).code if isinstance(value, str) else value


def _as_mix(value: Any) -> Any:
    """`[omission, number=2]` is short for `{omission: 1, number: 2}`."""
    if isinstance(value, str | list):
        entries = [
            str(entry).partition("=")
            for entry in " ".join(map(str, _as_list(value))).replace(",", " ").split()
        ]
        value = {kind: weight or 1 for kind, _, weight in entries}
    for kind in value if isinstance(value, dict) else ():
        if kind not in NEGATIVE_KINDS:
            raise JodiError(
                f"Unknown kind of negative {kind}.{suggestion(str(kind), NEGATIVE_KINDS)} "
                f"The kinds are {', '.join(NEGATIVE_KINDS)}."
            )
    return value


Text = Annotated[str, BeforeValidator(_as_text)]


def _key(default: Any, description: str, *, decides_weights: bool = True, **limits: Any) -> Any:
    extra: dict[str, Any] = {"decides_weights": decides_weights}
    return Field(default, description=description, json_schema_extra=extra, **limits)


def _free_key(default: Any, description: str, **limits: Any) -> Any:
    """A key that may change when a run resumes. The model and data are compared by content instead."""
    return _key(default, description, decides_weights=False, **limits)


class Recipe(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    task: Literal["pairs", "tagging", "classification", "translation"] = _key(
        "pairs", "what the model learns"
    )
    model: Text = _free_key(..., "Hub id, model folder or earlier run to start from")
    data: Annotated[list[Text], BeforeValidator(_as_list)] = _free_key([], "files, folders or Hub datasets")
    src_file: Text | None = _free_key(None, "English sentences, or a task's texts, one a line")
    tgt_file: Text | None = _free_key(None, "their translations, labels or tags, one a line")
    language: Annotated[str | None, BeforeValidator(_as_language_code)] = _free_key(
        None, "the Indic language, such as Marathi or mr (default: the data's, or Hindi where it has several)"
    )
    src_column: Text | None = _free_key(None, "name or number of the column of English, or of the input text")
    tgt_column: Text | None = _free_key(
        None, "the same for the Indic side, the target or a pair's second text"
    )
    label_column: Text | None = _free_key(None, "the same for the labels or tags")
    source_language: Text | None = _free_key(
        None, "the language to translate from (default: Hinglish, or src's)"
    )
    target_language: Text | None = _free_key(None, "the language to translate into")
    skip_broken_rows: bool = _free_key(False, "count broken rows and go on, instead of stopping")
    max_rows: int | None = _key(None, "use a seeded sample of this many rows, held-out ones included", ge=6)
    max_tokens: int = _key(128, "most tokens in a training text, or on each side of a pair", ge=4)
    negatives: Annotated[dict[str, PositiveFloat], BeforeValidator(_as_mix)] = _key(
        SHUFFLED_ONLY,
        f"kinds of false pair to train on, as KIND or KIND=WEIGHT: {', '.join(NEGATIVE_KINDS)}",
        min_length=1,
    )
    spelling_variants: int = _key(
        0, "add this many copies of each training text, with its romanised Hindi respelled", ge=0, le=20
    )
    blend_linear: bool = _key(
        False,
        "add a linear model on character n-grams to the encoder, as far as it helps the validation rows",
    )
    test_size: float = _key(0.1, "share that is held out and only reported", gt=0, lt=1)
    validation_size: float = _key(
        0.1, "share of the rest that picks the checkpoint and threshold", gt=0, lt=1
    )
    folds: int | None = _key(None, "cross-validate over this many folds", ge=2, le=100)
    split_seed: int = _key(42, "seed of the sample, the split and the false pairs", ge=0, lt=2**32)
    seed: int = _key(42, "seed of the new weights, the batch order and dropout", ge=0, lt=2**32)

    learning_rate: float = _key(2e-5, "peak learning rate of AdamW", gt=0)
    embedding_learning_rate: float | None = _key(
        None, "the same for the word embeddings, if it differs", gt=0
    )
    batch_size: int = _key(32, "examples in an optimiser step, over all devices", ge=1)
    num_train_epochs: float = _key(3, "passes over the examples", gt=0)
    max_steps: int | None = _key(None, "train for this many steps instead of a number of epochs", ge=1)
    warmup_steps: float = _key(0, "warm-up steps or, below 1, their share of all steps", ge=0)
    lr_scheduler_type: Literal["linear", "cosine", "constant", "constant_with_warmup"] = _key(
        "linear", "decay"
    )
    weight_decay: float = _key(0, "weight decay", ge=0)
    max_grad_norm: float = _key(1, "gradient clipping; 0 turns it off", ge=0)
    hidden_dropout_prob: float | None = _key(None, "hidden dropout (default: the model's)", ge=0, lt=1)
    attention_probs_dropout_prob: float | None = _key(
        None, "attention dropout (default: the model's)", ge=0, lt=1
    )
    eval_steps: int | None = _key(None, "steps between validations (default: one epoch)", ge=1)
    early_stopping_patience: int | None = _key(
        None, "stop after this many validations with no better loss", ge=1
    )
    load_best_model_at_end: bool = _key(
        True, "keep the weights with the lowest validation loss, not the last"
    )
    freeze_embeddings: bool = _key(
        False, "leave the word embeddings as they are, which is much faster on a CPU"
    )
    lora: bool = _key(
        False, f"train LoRA adapters, at a learning rate of {LORA_LEARNING_RATE} unless you give one"
    )
    lora_rank: int = _key(16, "rank of the adapters", ge=1)
    lora_alpha: float = _key(32, "scale of the adapters", gt=0)
    lora_dropout: float = _key(0, "dropout before the adapters", ge=0, lt=1)
    generation_num_beams: int = _key(4, "width of a translator's beam search", ge=1, le=32)

    gradient_accumulation_steps: int = _free_key(
        1, "cut each batch into this many pieces to save memory", ge=1
    )
    precision: Literal["auto", "fp32", "bf16", "fp16"] = _free_key("auto", "auto picks for the hardware")
    use_cpu: bool = _free_key(False, "train on the CPU even if there is a GPU")
    logging_steps: int | None = _free_key(
        None, "steps between points of the loss curve (default: 50 points)", ge=1
    )
    save_minutes: float = _free_key(10, "minutes between checkpoints", gt=0)
    save_steps: int | None = _free_key(None, "also checkpoint after every so many steps", ge=1)
    output_dir: Text = _free_key(..., "the run folder (default: runs/RECIPE)")
    overwrite: bool = _free_key(False, "replace the run that the folder holds")
    published: dict[str, float] | None = _free_key(None, "published figures to show beside the measured ones")
    data_origin: str | None = _free_key(None, "where to get data that the Hub does not have")

    @property
    def read_options(self) -> ReadOptions:
        return ReadOptions(**self.model_dump(include={field.name for field in fields(ReadOptions)}))

    def decisive_settings(self) -> dict[str, Any]:
        return {
            key: getattr(self, key)
            for key, field in Recipe.model_fields.items()
            if field.json_schema_extra == {"decides_weights": True}
        }


def recipe_names() -> list[str]:
    return sorted(path.stem for path in RECIPES.glob("*.yaml"))


def recipe_name(recipe: str | Path) -> str:
    return Path(recipe).stem


def load_recipe(recipe: str | Path, **overrides: Any) -> Recipe:
    """A bundled recipe or a YAML file, with overrides on top."""
    settings = _layered(_read(recipe, ()), _checked(overrides, "the options"))
    settings.setdefault("output_dir", f"runs/{recipe_name(recipe)}")
    try:
        loaded = Recipe(**settings)
    except ValidationError as error:
        problems = [
            f"{problem['loc'][0]}: {problem['msg']}"
            + ("" if problem["type"] == "missing" else f", not {problem['input']!r}")
            for problem in error.errors()
        ]
        raise JodiError(f"Invalid setting for the recipe {recipe}. {'; '.join(problems)}.") from None
    for key, tasks in _TASKS_OF_KEY.items():
        if loaded.task not in tasks and getattr(loaded, key) != Recipe.model_fields[key].default:
            raise JodiError(
                f"{key} is a setting for {' and '.join(sorted(tasks))}, and the task is {loaded.task}."
            )
    return loaded


def nearest_key(key: str) -> str:
    """A sentence that offers the recipe key that was probably meant."""
    return f" Did you mean {_RENAMED[key]}?" if key in _RENAMED else suggestion(key, Recipe.model_fields)


def _read(recipe: str | Path, extended_by: tuple[Path, ...]) -> dict[str, Any]:
    bundled = str(recipe).lower() in recipe_names()
    beside = extended_by[-1].parent if extended_by else Path()
    path = RECIPES / f"{str(recipe).lower()}.yaml" if bundled else beside / recipe
    if not path.is_file():
        raise JodiError(
            f"No recipe or file is called {recipe}.{suggestion(str(recipe), recipe_names())} "
            f"The recipes are {', '.join(recipe_names())}."
        )
    if path.resolve() in extended_by:
        raise JodiError(f"The recipe {recipe} extends itself.")
    try:
        settings = yaml.safe_load(path.read_bytes())
    except yaml.YAMLError as error:
        raise JodiError(f"{path} is not valid YAML: {re.sub(r'[ ]+', ' ', str(error))}") from None
    if not isinstance(settings, dict):
        raise JodiError(f"{path} is not a recipe: it should have one `key: value` on each line.")
    parent = settings.pop("extends", None)
    inherited = _read(str(parent), (*extended_by, path.resolve())) if parent else {}
    inherited.pop("published", None)
    return _layered(inherited, _checked(settings, str(path)))


def _checked(settings: dict[Any, Any], origin: str) -> dict[str, Any]:
    settings = {str(key).replace("-", "_"): value for key, value in settings.items()}
    for key in settings.keys() - Recipe.model_fields.keys():
        raise JodiError(f"Unknown key {key} in {origin}.{nearest_key(key)}")
    return settings


def _layered(below: dict[str, Any], above: dict[str, Any]) -> dict[str, Any]:
    """`above` wins, and takes away what no longer applies from `below`."""
    below = dict(below)
    if any(above.get(key) for key in ("data", "src_file", "tgt_file")):
        below |= {"data": [], "src_file": None, "tgt_file": None}
    if above.get("model", below.get("model")) != below.get("model"):
        below.pop("published", None)
    if _is_on(above.get("lora")) and not _is_on(below.get("lora")):
        # Adapters barely move at the rates of full fine-tuning.
        below["learning_rate"] = LORA_LEARNING_RATE
    return below | above


def _is_on(switch: Any) -> bool:
    return str(switch).lower() in {"true", "yes", "on", "1", "y", "t"}
