"""Make false pairs from true ones, and gather the evidence that a scorer is fitted on."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from jodi.encoding.tokens import WordEncoder
from jodi.languages import Language
from jodi.progress import progress
from jodi.runtime.interpreter import many_small_objects
from jodi.scoring.analysis import TextAnalysis
from jodi.scoring.examples import TRUE, Block, Example, TextPair, make_examples
from jodi.scoring.lexicon import Floats, Lexicon, StemmedPair, stem_pair
from jodi.scoring.near_misses import near_misses
from jodi.scoring.word_features import WordComparer, WordEvidence
from jodi.scoring.word_labels import word_labels
from jodi.text.words import has_words, split_words, with_dandas

_LEXICON_ROWS = 100_000


class Observations(NamedTuple):
    """A batch of examples. `word_labels` has each side's as word by pair, with NaN where there is none."""

    examples: list[Example]
    evidence: WordEvidence
    word_labels: tuple[Floats, Floats]
    block: Block


def observe(
    blocks: Sequence[Block], extra: list[StemmedPair], encoder: WordEncoder, language: Language, seed: int
) -> tuple[list[Observations], Lexicon]:
    """Gather each example's evidence with a lexicon that has not seen its fold; also learn the whole one."""
    limit = _LEXICON_ROWS // len(blocks)
    stemmed = [[stem_pair(pair) for pair in (block.pairs + block.spare_pairs)[:limit]] for block in blocks]
    observations: list[Observations] = []
    with (
        progress("Encoding", sum(len(block.pairs) for block in blocks), "pairs") as bar,
        many_small_objects(),
    ):
        for fold, own_blocks in groupby(blocks, key=lambda block: block.fold):
            others = (pairs for block, pairs in zip(blocks, stemmed, strict=True) if block.fold != fold)
            comparer = WordComparer(Lexicon.learn(extra + [pair for own in others for pair in own]), language)
            for block in own_blocks:
                observations += _observe_block(block, comparer, encoder, language, seed)
                bar.update(len(block.pairs))
    return observations, Lexicon.learn(extra + [pair for pairs in stemmed for pair in pairs])


def _observe_block(
    block: Block, comparer: WordComparer, encoder: WordEncoder, language: Language, seed: int
) -> Iterator[Observations]:
    pairs = [(english, with_dandas(indic)) for english, indic in block.pairs]
    pairs = [pair for pair in pairs if all(map(has_words, pair))]
    if len(pairs) < 2:
        return
    encoded = encoder.encode({text: split_words(text) for pair in pairs for text in pair})
    examples = [
        *make_examples(pairs, language, seed),
        *near_misses(pairs, [encoded[text] for pair in pairs for text in pair], language, seed),
    ]
    examples = [example for example in examples if all(map(has_words, example.pair))]
    analyses = [TextAnalysis(example.pair, language) for example in examples]
    sides = (side for pair in analyses for side in pair.sides)
    encoded |= encoder.encode({side.text: side.words for side in sides if side.text not in encoded})
    batches = list(comparer.batches(analyses, encoded))

    origins: dict[TextPair, tuple[TextAnalysis, Floats]] = {}
    for positions, evidence in batches:
        for place, position in enumerate(positions):
            if examples[position].kind == TRUE:
                height, width = analyses[position].sounds.shape
                origins[examples[position].pair] = (
                    analyses[position],
                    evidence.alignment[:height, :width, place],
                )
    for positions, evidence in batches:
        own = [examples[position] for position in positions]
        english, indic = (np.full(words.present.shape, np.nan, np.float32) for words in evidence.words)
        for place, (example, pair) in enumerate(zip(own, evidence.pairs, strict=True)):
            labels = word_labels(example.kind, pair, *origins[example.origin])
            english[: len(labels[0]), place], indic[: len(labels[1]), place] = labels
        yield Observations(own, evidence, (english, indic), block)
