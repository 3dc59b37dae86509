"""For each word of a pair, the evidence that the other side does or does not translate it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from jodi.encoding.tokens import EncodedSentence
from jodi.languages import ENGLISH, Language
from jodi.scoring.analysis import Side, TextAnalysis
from jodi.scoring.lexicon import Floats, Ids, Lexicon
from jodi.scoring.word_facts import Glossary, WordFacts
from jodi.text.names import find_capitalised
from jodi.text.numbers import Number

_SHARPNESS = 15.0
_BATCH_CELLS = 65_536
ABSENT = np.float32(-100)
_START = attrgetter("start")


class WordEvidence(NamedTuple):
    """Of a batch of pairs. Tuples hold the English side first; matrices are English word, Indic word, pair."""

    pairs: list[TextAnalysis]
    words: tuple[WordFacts, WordFacts]
    features: tuple[Floats, Floats]  # feature, word, pair
    stray_numbers: tuple[Floats, Floats]
    negators: tuple[Floats, Floats]
    alignment: Floats  # near 1 where two words are each other's clear best match
    same_place: Floats  # high where two words have alike contexts, whatever they mean
    name_like: Floats
    contradicted: Floats  # high where the Indic side translates the word's opposite instead
    cosine: Floats


class WordComparer:
    """Compares the words of pairs by meaning, by lexicon and by sound."""

    def __init__(self, lexicon: Lexicon, language: Language) -> None:
        self._lexicon = lexicon
        self._glossaries = Glossary(lexicon, 0, ENGLISH), Glossary(lexicon, 1, language)

    def batches(
        self, pairs: Sequence[TextAnalysis], encoded: Mapping[str, EncodedSentence]
    ) -> Iterator[tuple[list[int], WordEvidence]]:
        """Positions in `pairs`, of like size, with their evidence. No side may be without words."""
        for positions in _of_like_size([(len(pair.english.words), len(pair.indic.words)) for pair in pairs]):
            yield positions, self._evidence([pairs[position] for position in positions], encoded)

    def _evidence(self, pairs: list[TextAnalysis], encoded: Mapping[str, EncodedSentence]) -> WordEvidence:
        words = english, indic = (
            WordFacts([pair.english for pair in pairs], self._glossaries[0]),
            WordFacts([pair.indic for pair in pairs], self._glossaries[1]),
        )
        present = english.present[:, None] & indic.present
        meaning, sounds, cosine = _similarities(pairs, encoded, present.shape)
        links = self._lexicon.link_counts(english.ids[:, None], indic.ids)
        shares = np.sqrt(links / (english.counts[:, None] + 1)), np.sqrt(links / (indic.counts + 1))
        strength = shares[0] * shares[1]
        # Short words sound alike by chance.
        sound = sounds * np.minimum(1, 0.55 + 0.075 * (english.consonants[:, None] + indic.consonants))
        overall = (meaning[1] + meaning[2]) / 2 + 0.2 * (shares[0] + shares[1]) + np.maximum(sound - 0.6, 0)
        weights = np.exp(_SHARPNESS * (overall - overall.max(0).max(0))) * present
        alignment = weights / np.sqrt(weights.sum(0) * weights.sum(1, keepdims=True) + 1e-30)
        context = np.tanh(_spread(_spread(alignment).swapaxes(0, 1)).swapaxes(0, 1))
        # A sound-alike means more where the neighbours match, and where the meaning agrees.
        views = [*meaning, strength, sound, overall, sound + meaning[1], overall + 0.2 * context]
        best, uncontested = _best_matches(views, ABSENT * ~present)

        capitalised = english.marked([find_capitalised(side.text, side.words) for side in english.sides])
        contradicted = self._contradictions(pairs, words, strength)
        best_shares = [[share.max(1 - side) for share in shares] for side in (0, 1)]
        # A word whose usual translation is absent, aligned with another such word, is a likely mistake.
        missed = [np.maximum(words[side].predictability - 2 * best_shares[side][side], 0) for side in (0, 1)]
        partners_missed = (alignment * missed[1]).sum(1), (alignment * missed[0][:, None]).sum(0)
        extras = [capitalised, contradicted], [(alignment * capitalised[:, None]).sum(0)]
        roles = [_roles(pairs, words[side], side) for side in (0, 1)]
        features = [
            np.stack(
                [
                    *best[side],
                    *uncontested[side],
                    best_shares[side][side],
                    best_shares[side][1 - side],
                    np.square(shares[side]).sum(1 - side).clip(max=1),
                    sounds.max(1 - side),
                    alignment.sum(1 - side),
                    *_surroundings(best[side], own),
                    *own.shape,
                    np.log1p(own.counts),
                    own.predictability,
                    missed[side],
                    partners_missed[side],
                    *np.log1p(own.padded(np.concatenate([encoded[each.text].pieces for each in own.sides]))),
                    *roles[side],
                    *extras[side],
                ]
            )
            for side, own in enumerate(words)
        ]
        name_like = capitalised.copy()
        name_like[0] = english.may_be_name[0]
        return WordEvidence(
            pairs, words, (features[0], features[1]), (roles[0].stray_number, roles[1].stray_number),
            (roles[0].negator, roles[1].negator), alignment, meaning[1] + 0.3 * context, name_like,
            contradicted, cosine,
        )  # fmt: skip

    def _contradictions(
        self, pairs: Sequence[TextAnalysis], words: tuple[WordFacts, WordFacts], strength: Floats
    ) -> Floats:
        """For each English word: how much better the lexicon explains the pair with an opposite in it."""
        english, indic = words
        best = strength.max(1), strength.max(0)
        contradicted = np.zeros_like(best[0])
        index, pair, opposite = _opposites(english)
        gain = self._lexicon.link_strengths(opposite, indic.ids[:, pair]) - best[1][:, pair]
        np.maximum.at(contradicted, (index, pair), gain.max(0) - best[0][index, pair])
        index, pair, opposite = _opposites(indic)
        gain = self._lexicon.link_strengths(english.ids[:, pair], opposite) - best[0][:, pair]
        np.maximum.at(contradicted.T, pair, (gain - best[1][index, pair]).T)
        # "Impossible" may be "not possible".
        negated_alike = [len(p.english.negations.outright) == len(p.indic.negations.outright) for p in pairs]
        return np.sqrt(contradicted) * np.array(negated_alike)


def _of_like_size(sizes: list[tuple[int, int]]) -> Iterator[list[int]]:
    batch: list[int] = []
    height = width = 0
    for position in sorted(range(len(sizes)), key=lambda position: sum(sizes[position])):
        height, width = max(height, sizes[position][0]), max(width, sizes[position][1])
        if batch and (len(batch) + 1) * height * width > _BATCH_CELLS:
            yield batch
            batch, (height, width) = [], sizes[position]
        batch.append(position)
    if batch:
        yield batch


def _similarities(
    pairs: Sequence[TextAnalysis], encoded: Mapping[str, EncodedSentence], shape: tuple[int, ...]
) -> tuple[Floats, Floats, Floats]:
    """Between words, in meaning at each layer and in sound; and between the sentences."""
    both = np.zeros((4, *shape), np.float32)
    cosine = np.empty(len(pairs), np.float32)
    for place, pair in enumerate(pairs):
        english, indic = encoded[pair.english.text], encoded[pair.indic.text]
        height, width = pair.sounds.shape
        both[:3, :height, :width, place] = english.vectors @ indic.vectors.swapaxes(1, 2)
        both[3, :height, :width, place] = pair.sounds
        cosine[place] = english.sentence_vector @ indic.sentence_vector
    return both[:3], both[3], cosine


def _best_matches(views: list[Floats], padding: Floats) -> tuple[list[list[Floats]], list[list[Floats]]]:
    """For each side and view, how well a word is matched: at best, and after its match's better offers."""
    best: list[list[Floats]] = [[], []]
    uncontested: list[list[Floats]] = [[], []]
    for view in views:
        view = view + padding
        english, indic = view.max(1), view.max(0)
        best[0].append(english)
        best[1].append(indic)
        view *= 2
        uncontested[0].append((view - indic).max(1))
        uncontested[1].append((view - english[:, None]).max(0))
    return best, uncontested


def _surroundings(best: list[Floats], words: WordFacts) -> list[Floats]:
    """How well the word before, the word after and the whole sentence are matched."""
    overall = best[-1]
    before, after = overall.copy(), overall.copy()
    before[1:] = overall[:-1]
    np.copyto(after[:-1], overall[1:], where=words.present[1:])
    return [before, after, *(np.broadcast_to(words.mean(view), overall.shape) for view in (overall, best[1]))]


def _spread(matrix: Floats) -> Floats:
    """Give each row the sum of the rows near it, without its own."""
    spread = np.zeros_like(matrix)
    for distance, part in ((1, matrix), (2, matrix / 2)):
        spread[distance:] += part[:-distance]
        spread[:-distance] += part[distance:]
    return spread


class _Roles(NamedTuple):
    number: Floats
    stray_number: Floats
    negator: Floats
    surplus_negator: Floats
    negator_with_implied_answer: Floats
    implied_negator: Floats
    implied_answer: Floats


def _roles(pairs: Sequence[TextAnalysis], words: WordFacts, side: int) -> _Roles:
    others = [pair.sides[1 - side].negations for pair in pairs]
    own = [each.negations for each in words.sides]
    surplus = np.array([len(each.outright) for each in own]) - [len(each.outright) for each in others]
    negator, implied = (words.marked(indices) for indices in zip(*own, strict=True))
    return _Roles(
        words.marked([_words_of(each.numbers, each) for each in words.sides]),
        words.marked([_words_of(pair.numbers[side], pair.sides[side]) for pair in pairs]),
        negator,
        negator * (surplus > 0),
        negator * np.array([bool(each.implied) for each in others]),
        implied,
        implied * (surplus < 0),
    )


def _words_of(numbers: list[Number], side: Side) -> list[int]:
    return [
        index
        for number in numbers
        for index in range(
            bisect_left(side.words, number.first.start, key=_START),
            bisect_right(side.words, number.last.start, key=_START),
        )
    ]


def _opposites(words: WordFacts) -> Ids:
    """Three rows: a word's index, its pair, and the id of one of its opposites."""
    found = [
        (index, pair, opposite)
        for index, pair in np.argwhere(words.has_opposite).tolist()
        for opposite in words.glossary.opposites[words.sides[pair].words[index].folded]
    ]
    return np.array(found, np.int64).reshape(-1, 3).T
