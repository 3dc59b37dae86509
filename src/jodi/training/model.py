"""The model that a recipe starts from, and the plain transformers folder that it ends as."""

from pathlib import Path
from typing import Any

import yaml
from huggingface_hub import metadata_load
from transformers import set_seed

from jodi.errors import JodiError
from jodi.runtime.pretrained import find_file, load_config, load_pretrained
from jodi.tasks.task import Head
from jodi.training.recipe import Recipe

# The other names are DistilBERT's or NLLB's, and T5's.
_DROPOUT_NAMES = {
    "hidden_dropout_prob": ("hidden_dropout_prob", "dropout", "dropout_rate"),
    "attention_probs_dropout_prob": ("attention_probs_dropout_prob", "attention_dropout"),
}


def starting_model(name: str, recipe: Recipe, head: Head) -> Any:
    config = load_config(name)
    if head.labels:
        config.id2label = dict(enumerate(head.labels))
        config.label2id = {label: number for number, label in enumerate(head.labels)}
        config.problem_type = "single_label_classification" if head.kind == "SEQ_CLS" else None
    for key, names in _DROPOUT_NAMES.items():
        if (rate := getattr(recipe, key)) is not None:
            known = [known for known in names if hasattr(config, known)]
            if not known:
                raise JodiError(f"{recipe.model} has no {key} to set. Take that key out of the recipe.")
            setattr(config, known[0], rate)
    set_seed(recipe.seed)
    model = load_pretrained(head.auto_class, name, config=config, ignore_mismatched_sizes=True)
    if recipe.freeze_embeddings:
        model.get_input_embeddings().requires_grad_(False)
    return _with_adapters(model, recipe, head) if recipe.lora else model


def merged(model: Any) -> Any:
    """The model with any LoRA adapters folded into its weights."""
    return (model.merge_and_unload() if hasattr(model, "peft_config") else model).eval()


def licence_of(name: str) -> str | None:
    """As the model's card states it."""
    card = find_file(name, "README.md")
    try:
        licence = (metadata_load(Path(card)) or {}).get("license") if card else None
    except (ValueError, yaml.YAMLError):
        return None
    licence = licence[0] if isinstance(licence, list) and licence else licence
    return licence if isinstance(licence, str) else None


def _with_adapters(model: Any, recipe: Recipe, head: Head) -> Any:
    from peft import LoraConfig, get_peft_model

    # A base model may come without a pooler, and DistilBERT's head has a layer before the classifier.
    new_layers = [name for name, _ in model.named_modules() if name.endswith((".pooler", "pre_classifier"))]
    settings = LoraConfig(
        task_type=head.kind,
        r=recipe.lora_rank,
        lora_alpha=recipe.lora_alpha,
        lora_dropout=recipe.lora_dropout,
        target_modules="all-linear",
        exclude_modules=["classifier"] if head.kind == "TOKEN_CLS" else None,
        modules_to_save=new_layers or None,
    )
    return get_peft_model(model, settings)
