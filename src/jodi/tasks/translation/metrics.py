"""BLEU and chrF from sacrebleu, and the similarity of sentence embeddings."""

import logging
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from sacrebleu import BLEU, CHRF
from scipy.sparse import csr_array

from jodi.encoding.sentences import MINILM, SentenceEncoder
from jodi.errors import JodiError
from jodi.tasks.tally import Metric, Metrics, Tally
from jodi.text.scripts import dominant_script

logger = logging.getLogger(__name__)

TRANSLATION_METRICS = {
    "bleu": Metric("BLEU", ".1f"),
    **{f"bleu_{order}": Metric(f"BLEU-{order}", ".1f", indexed=False) for order in (1, 2, 3)},
    "chrf": Metric("chrF", ".1f"),
    "similarity": Metric("Embedding similarity", indexed=False),
}
_BLEU_COUNTS = 10


class TranslationScorer:
    def tally(self, references: Sequence[str], translations: Sequence[str]) -> Tally:
        # sacrebleu's usual tokenizer leaves the danda and the Urdu full stop on their words.
        tokenizer = "13a" if dominant_script(" ".join(references[:500])) in ("Latin", None) else "intl"
        bleu, chrf = BLEU(lowercase=True, tokenize=tokenizer, force=True), CHRF(lowercase=True)
        # Each sentence's counts, as sacrebleu's own significance tests take them.
        blocks = [
            np.array(metric._extract_corpus_statistics(translations, [references])) for metric in (bleu, chrf)
        ]
        cosines = self._cosines(references, translations)
        chrf_end = _BLEU_COUNTS + blocks[1].shape[1]

        def metrics_of(totals: NDArray[np.float64]) -> Metrics:
            length, reference_length, *grams = map(round, totals[:_BLEU_COUNTS].tolist())
            metrics = {
                name: BLEU.compute_bleu(
                    grams[:4], grams[4:], length, reference_length, "exp", None, False, order
                ).score
                for name, order in (("bleu", 4), ("bleu_1", 1), ("bleu_2", 2), ("bleu_3", 3))
            }
            metrics["chrf"] = chrf._compute_score_from_stats(totals[_BLEU_COUNTS:chrf_end].tolist()).score
            return metrics | ({} if cosines is None else {"similarity": float(totals[-2] / totals[-1])})

        blocks += [] if cosines is None else [np.column_stack([cosines, np.ones(len(cosines))])]
        notes = [
            f"BLEU is BLEU-4, and BLEU-n counts n-grams up to n. sacrebleu's signatures: {bleu.get_signature()} for "
            f"BLEU and {chrf.get_signature()} for chrF.",
            f"Embedding similarity was not measured, as {MINILM} could not be loaded."
            if cosines is None
            else f"Embedding similarity is the mean cosine to the reference, by {MINILM}.",
        ]
        return Tally.of_counts(csr_array(np.hstack(blocks).astype(float)), metrics_of, notes)

    def _cosines(self, references: Sequence[str], translations: Sequence[str]) -> NDArray[np.float32] | None:
        if self._encoder is None:
            return None
        if new := sorted({*references, *translations} - self._vectors.keys()):
            self._vectors.update(zip(new, self._encoder.embed(new), strict=True))
        return np.array(
            [
                self._vectors[one] @ self._vectors[other]
                for one, other in zip(references, translations, strict=True)
            ]
        )

    @cached_property
    def _vectors(self) -> dict[str, NDArray[np.float32]]:
        return {}

    @cached_property
    def _encoder(self) -> SentenceEncoder | None:
        """A finished training run must not be lost for want of a download."""
        try:
            return SentenceEncoder.load()
        except JodiError as error:
            logger.warning("Embedding similarity is not measured. %s", str(error).splitlines()[0])
            return None
