"""For each word of a pair, the evidence that the other side does or does not translate it."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from jodi.encoding.alignment import word_similarity
from jodi.encoding.tokens import EncodedSentence
from jodi.scoring.analysis import Side, TextAnalysis
from jodi.scoring.lexicon import Floats, Ids, Lexicon, stem
from jodi.text.contrasts import CONTRASTS, without_negative_prefix
from jodi.text.function_words import is_function_word
from jodi.text.names import find_capitalised
from jodi.text.numbers import Number
from jodi.text.sounds import sound_of
from jodi.text.words import WORD_CACHE_SIZE, is_latin

_SHARPNESS = 15.0


class WordEvidence(NamedTuple):
    """Tuples hold the English side first; matrices have a row for each English word."""

    features: tuple[Floats, Floats]  # word, feature
    alignment: Floats  # near 1 where two words are each other's clear best match
    same_place: Floats  # high where two words have alike contexts, whatever they mean
    capitalised: Floats
    contradicted: Floats  # high where the Indic side translates the word's opposite instead
    cosine: float


def gather_evidence(
    pair: TextAnalysis, encoded: tuple[EncodedSentence, EncodedSentence], lexicon: Lexicon
) -> WordEvidence:
    """Compare the words of a pair by meaning, by lexicon and by sound. Neither side may be empty."""
    ids = [
        vocabulary.ids([stem(word.folded) for word in side.words])
        for vocabulary, side in zip(lexicon.vocabularies, pair.sides, strict=True)
    ]
    counts = [vocabulary.counts[own] for vocabulary, own in zip(lexicon.vocabularies, ids, strict=True)]
    shapes = [
        np.array([_shape(word.text, word.folded, side.language.code) for word in side.words], np.float32)
        for side in pair.sides
    ]

    meaning = word_similarity(*encoded)
    links = lexicon.link_counts(*ids)
    shares = np.sqrt(np.stack([links / (counts[0][:, None] + 1), links / (counts[1] + 1)]))
    # Short words sound alike by chance.
    sound = pair.sounds * np.minimum(1, 0.55 + 0.075 * (shapes[0][:, :1] + shapes[1][:, 0]))
    overall = (meaning[1] + meaning[2]) / 2 + 0.2 * shares.sum(0) + np.maximum(sound - 0.6, 0)
    weights = np.exp(_SHARPNESS * (overall - overall.max()))
    alignment = weights / np.sqrt(weights.sum(0) * weights.sum(1, keepdims=True) + 1e-30)
    context = _spread(_spread(alignment).T).T
    # A sound-alike means more where the neighbours match, and where the meaning agrees.
    views = np.stack(
        [
            *meaning,
            shares[0] * shares[1],
            sound,
            overall,
            sound + meaning[1],
            overall + 0.2 * np.tanh(context),
        ]
    )

    capitalised = np.zeros(len(ids[0]), np.float32)
    capitalised[find_capitalised(pair.english.text, pair.english.words)] = 1
    contradicted = _contradictions(pair, ids, shares[0] * shares[1], lexicon)
    cosine = float(encoded[0].sentence_vector @ encoded[1].sentence_vector)
    matches = (
        _matches(views, alignment, shares, pair.sounds),
        _matches(views.transpose(0, 2, 1), alignment.T, shares[::-1].transpose(0, 2, 1), pair.sounds.T),
    )
    # A word whose usual translation is absent, aligned with another such word, is a likely mistake.
    predictable = [shares_of[own] for shares_of, own in zip(lexicon.predictability, ids, strict=True)]
    missed = [np.maximum(predictable[side] - 2 * shares[side].max(1 - side), 0) for side in (0, 1)]
    strays = (pair.numbers.first, pair.numbers.second)
    english, indic = (
        np.column_stack(
            [
                matches[side],
                shapes[side],
                np.log1p(counts[side]),
                predictable[side],
                missed[side],
                alignment @ missed[1] if side == 0 else missed[0] @ alignment,
                np.log1p(encoded[side].pieces),
                _roles(pair.sides[side], pair.sides[1 - side], strays[side]),
                *((capitalised, contradicted) if side == 0 else (capitalised @ alignment,)),
            ]
        ).astype(np.float32)
        for side in (0, 1)
    )
    return WordEvidence(
        (english, indic), alignment, meaning[1] + 0.3 * np.tanh(context), capitalised, contradicted, cosine
    )


def _matches(views: Floats, alignment: Floats, shares: Floats, sounds: Floats) -> Floats:
    """How well each row's word is matched: at best, and after its match's better offers are counted."""
    best = views.max(2)
    uncontested = (2 * views - views.max(1, keepdims=True)).max(2)
    overall, aligned = best[-1], alignment.sum(1)
    padded = np.concatenate([overall[:1], overall, overall[-1:]])
    surroundings = [
        padded[:-2],
        padded[2:],
        np.full_like(overall, overall.mean()),
        np.full_like(overall, best[1].mean()),
    ]
    return np.vstack(
        [
            best,
            uncontested,
            shares.max(2),
            (shares[0] ** 2).sum(1).clip(max=1),
            sounds.max(1),
            aligned,
            surroundings,
        ]
    ).T


def _spread(matrix: Floats) -> Floats:
    """Give each row the sum of the rows near it, without its own."""
    spread = np.zeros_like(matrix)
    for distance, weight in ((1, 1.0), (2, 0.5)):
        spread[distance:] += weight * matrix[:-distance]
        spread[:-distance] += weight * matrix[distance:]
    return spread


@lru_cache(maxsize=WORD_CACHE_SIZE)
def _shape(text: str, folded: str, language: str) -> tuple[float, ...]:
    return (
        min(len(sound_of(text).skeleton), 8),
        min(len(folded), 12),
        is_function_word(folded, language),
        is_latin(text),
        text[0].isupper(),
        text.isupper(),
    )


def _roles(side: Side, other: Side, stray_numbers: list[Number]) -> Floats:
    """Mark numbers, stray numbers, negators, and negators that the other side has no answer to."""
    roles = np.zeros((len(side.words), 7), np.float32)
    for column, numbers in enumerate((side.numbers, stray_numbers)):
        if numbers:
            starts = np.array([word.start for word in side.words])
            for number in numbers:
                roles[(starts >= number.first.start) & (starts <= number.last.start), column] = 1
    if own := side.negations.outright:
        roles[own, 2:5] = 1, len(own) > len(other.negations.outright), bool(other.negations.implied)
    if implied := side.negations.implied:
        roles[implied, 5:] = 1, len(other.negations.outright) > len(own)
    return roles


def _contradictions(pair: TextAnalysis, ids: list[Ids], strength: Floats, lexicon: Lexicon) -> Floats:
    """For each English word: how much better the lexicon explains the pair with an opposite in it."""
    contradicted = np.zeros(len(ids[0]), np.float32)
    if len(pair.english.negations.outright) != len(pair.indic.negations.outright):
        return contradicted  # "impossible" may be "not possible"
    english, indic = lexicon.vocabularies
    for index, word in enumerate(pair.english.words):
        if len(opposites := english.ids(_opposite_stems(word.folded))):
            gain = lexicon.link_strengths(opposites, ids[1]) - strength.max(0)
            contradicted[index] = max(gain.max() - strength[index].max(), 0)
    for index, word in enumerate(pair.indic.words):
        if (opposites := indic.ids(_opposite_stems(word.folded))).any():
            gain = lexicon.link_strengths(ids[0], opposites).max(1) - strength.max(1)
            contradicted = np.maximum(contradicted, gain - strength[:, index].max())
    return np.sqrt(contradicted)


@lru_cache(maxsize=WORD_CACHE_SIZE)
def _opposite_stems(folded: str) -> tuple[str, ...]:
    bare = without_negative_prefix(folded)
    return tuple(map(stem, CONTRASTS.get(folded, (bare,) if bare else ())))
