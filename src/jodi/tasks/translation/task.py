"""Translation, as training and the report see it."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice
from typing import Any, Self

import numpy as np

from jodi.corpus.columns import ReadOptions
from jodi.corpus.directed import DIRECTED, language_name, name_of_language_in
from jodi.corpus.items import Item
from jodi.errors import JodiError
from jodi.languages import HINDI, HINGLISH, language_named
from jodi.tasks.task import Answerer, Columns, Tally, Task
from jodi.tasks.tokenizer_check import check_tokenizer, check_writable
from jodi.tasks.translation.metrics import TRANSLATION_METRICS, TranslationScorer
from jodi.tasks.translation.translator import Translator
from jodi.text.words import has_words

COPY = "Copy the input"
_MULTILINGUAL = "google/mt5-small or facebook/nllb-200-distilled-600M"


class Translation(Task):
    name, title = "translation", "Translation"
    reader, predictor, head_kind = DIRECTED, Translator, "SEQ_2_SEQ_LM"
    metric_names = TRANSLATION_METRICS
    baseline_learns = False

    @classmethod
    def for_items(cls, items: Iterable[Item], options: ReadOptions) -> Self:
        sample = list(islice(items, 500))
        sides = [item.text for item in sample], [item.answer for item in sample]
        source, target = (
            language_name(given) if given else name_of_language_in(texts)
            for given, texts in zip((options.source_language, options.target_language), sides, strict=True)
        )
        return cls({"source_language": source, "target_language": target})

    def __str__(self) -> str:
        source, target = (
            self.about[f"{side}_language"] or "another language" for side in ("source", "target")
        )
        return f"Translation from {source} to {target}."

    def prepare_tokenizer(self, tokenizer: Any, model: str, sample: Sequence[Item]) -> None:
        sources, targets = [item.text for item in sample], [item.answer for item in sample]
        source, target = self.about["source_language"], self.about["target_language"]
        check_writable(tokenizer, model, targets, _MULTILINGUAL)
        check_tokenizer(tokenizer, model, sources, source, _MULTILINGUAL)
        if hasattr(tokenizer, "src_lang"):
            tokenizer.src_lang = _language_token(tokenizer, model, source, "source")
            tokenizer.tgt_lang = _language_token(tokenizer, model, target, "target")
            # Saving writes these, not the attributes.
            tokenizer.init_kwargs |= {"src_lang": tokenizer.src_lang, "tgt_lang": tokenizer.tgt_lang}
        written, read = (
            np.array([len(ids) for ids in tokenizer(texts, verbose=False)["input_ids"]])
            for texts in (targets, sources)
        )
        if np.mean(np.maximum(written, read) > tokenizer.model_max_length) > 0.5:
            raise JodiError(
                "Most of the pairs are longer than --max-tokens. Raise it, or split them into sentences."
            )
        # A translation that runs far past what the data has is stuck in a loop.
        self.about["length_ratio"] = round(max(1.0, float(np.quantile(written / read, 0.99))), 2)

    def encode(self, items: Sequence[Item], tokenizer: Any) -> Columns:
        # A stray bracket in place of a sentence would teach the model to give up.
        items = [item for item in items if has_words(item.answer) or not has_words(item.text)]
        if not items:
            return {"input_ids": [], "labels": [], "truncated": []}
        encoded = tokenizer(
            [item.text for item in items], text_target=[item.answer for item in items], verbose=False
        )
        pairs = zip(encoded["input_ids"], encoded["labels"], strict=True)
        # Part of a pair would teach the model to leave things out or to make them up, so a long one is left out.
        kept = [pair for pair in pairs if max(map(len, pair)) <= tokenizer.model_max_length]
        return {
            "input_ids": [source for source, _ in kept],
            "labels": [target for _, target in kept],
            "truncated": [False] * len(kept),
        }

    def tally(self, items: Sequence[Item], answers: Sequence[str]) -> Tally:
        return self._scorer.tally([item.answer for item in items], answers)

    def baselines(self, training: Sequence[Item]) -> dict[str, Answerer]:
        return {COPY: lambda items: [item.text for item in items]}

    @cached_property
    def _scorer(self) -> TranslationScorer:
        return TranslationScorer()


def _language_token(tokenizer: Any, model: str, name: str | None, side: str) -> str:
    """NLLB has no code for Hinglish, so Hindi's serves."""
    language = HINDI if name == HINGLISH else language_named(name or "")
    token = language.flores_code if language else name or ""
    if tokenizer.convert_tokens_to_ids(token) in (None, tokenizer.unk_token_id):
        raise JodiError(
            f"{model} needs a code for the {side} language, and has none for {name or 'this one'}. "
            f"Give one of its own, as in --{side}-language fra_Latn."
        )
    return token
