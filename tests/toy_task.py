"""A task from outside Jodi: regression by a model that transformers does not have, trained from nothing."""

from typing import NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer, models, pre_tokenizers, trainers
from transformers import AutoConfig, PreTrainedConfig, PreTrainedModel, PreTrainedTokenizerFast
from transformers.modeling_outputs import SequenceClassifierOutput

from jodi.corpus.schema import Field, Kind, RowKeys, Schema
from jodi.corpus.writing.layout import Added
from jodi.tasks.head import Head
from jodi.tasks.predictor import Predictor
from jodi.tasks.recipe import Recipe, Text, free_key, key
from jodi.tasks.tally import Metric, Tally
from jodi.tasks.task import Task
from jodi.text.keys import sentence_hash


class Review(NamedTuple):
    text: str
    stars: float = 0.0


class StarsRecipe(Recipe):
    model: Text = free_key("", "none, as it starts from nothing")
    vocabulary_size: int = key(100, "most words to know")


class WordSumConfig(PreTrainedConfig):
    model_type = "word_sum"
    vocab_size: int = 100


AutoConfig.register(WordSumConfig.model_type, WordSumConfig)


class WordSum(PreTrainedModel):
    config_class = WordSumConfig

    def __init__(self, config):
        super().__init__(config)
        self.embed_tokens = torch.nn.Embedding(config.vocab_size, 1)
        self.post_init()

    def forward(self, input_ids, attention_mask, labels=None):
        stars = (self.embed_tokens(input_ids)[..., 0] * attention_mask).sum(1)
        loss = None if labels is None else torch.nn.functional.mse_loss(stars, labels)
        return SequenceClassifierOutput(loss=loss, logits=stars[:, None])


class Rater(Predictor):
    @torch.inference_mode()
    def predict(self, examples):
        encoded = (
            self.tokenizer(example.text, return_tensors="pt").to(self.model.device) for example in examples
        )
        return [self.model(**inputs).logits.item() for inputs in encoded]


class Stars(Task):
    name, title = "stars", "Stars"
    schema = Schema(
        "review",
        (
            Field("text", Kind.TEXT, ("review",), "src_column"),
            Field("stars", Kind.NUMBER, (), "label_column"),
        ),
        Review,
        lambda review: RowKeys(sentence_hash(review.text), sentence_hash(review.text)),
    )
    predictor_class, output_column = Rater, Added("rating", "float64")
    metrics = {"error": Metric("Mean error", ".2f", lower_is_better=True)}  # noqa: RUF012
    head = Head(WordSum, has_accuracy=False)

    def build_tokenizer(self, base, data):
        words = Tokenizer(models.WordLevel(unk_token="?"))
        words.pre_tokenizer = pre_tokenizers.Whitespace()
        trainer = trainers.WordLevelTrainer(vocab_size=data.recipe.vocabulary_size, special_tokens=["_", "?"])
        words.train_from_iterator((review.text for review in data.at(data.rows["train"])), trainer)
        return PreTrainedTokenizerFast(tokenizer_object=words, pad_token="_", unk_token="?")

    def build_model(self, base, recipe, tokenizer):
        return WordSum(WordSumConfig(vocab_size=len(tokenizer)))

    def encoder(self, data, part, tokenizer):
        def encode(positions):
            texts, stars = zip(*data.at(data.rows[part][positions]), strict=True)
            return {"input_ids": tokenizer(list(texts))["input_ids"], "labels": list(stars)}

        return encode

    def tally(self, examples, predictions):
        errors = np.abs(np.subtract(predictions, [review.stars for review in examples]))
        counts = np.column_stack([errors, np.ones(len(errors))])
        return Tally.of_counts(counts, lambda totals: {"error": float(totals[0] / totals[1])})

    def baselines(self, training):
        return {"Always three": lambda examples: [3.0 for _ in examples]}
