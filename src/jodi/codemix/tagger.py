"""Parts of speech for the words that the aligner knows, from a `pos` run."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

import regex

from jodi.corpus.sources import FileName
from jodi.errors import JodiError
from jodi.runs.run import RUNS, load_model
from jodi.scoring.analysis import Side

DEFAULT_TAGGER = RUNS / "pos"
SWITCHED_TAGS = ("NOUN", "ADJ")
_TRAIN = "jodi train --recipe pos"
_CLITIC = regex.compile(r"(?i)(?<=.)(?:n['’]t|['’](?:s|m|d|re|ve|ll))$")
_PUNCTUATION = regex.compile(r"([^\s\p{C}])\1*")


@runtime_checkable
class WordTagger(Protocol):
    def tag(self, sentences: Sequence[Sequence[str]]) -> list[list[str]]: ...


def load_tagger(name: FileName | None) -> WordTagger:
    if name is None and not DEFAULT_TAGGER.exists():
        raise JodiError(
            f"Mixing needs a part-of-speech tagger, and {DEFAULT_TAGGER} does not exist. "
            f"Train it once, from public data:\n  {_TRAIN}\nOr name another with --tagger RUN."
        )
    chosen = str(DEFAULT_TAGGER if name is None else name)
    run = load_model(chosen)
    fix = f"Give --tagger a part-of-speech run, which this makes:\n  {_TRAIN}"
    tagger = run.predictor
    if not isinstance(tagger, WordTagger):
        raise JodiError(f"{chosen} is not a tagger: its task is {run.task.name}. {fix}")
    if missing := [tag for tag in SWITCHED_TAGS if tag not in run.task.head.labels]:
        raise JodiError(f"{chosen} has no {' or '.join(missing)} tag. {fix}")
    return tagger


def tag_sides(tagger: WordTagger, sides: Sequence[Side]) -> list[list[str]]:
    """One tag for each of a side's words."""
    tokenised = [_treebank_tokens(side) for side in sides]
    tagged = tagger.tag([tokens for tokens, _ in tokenised])
    return [[tags[place] for place in places] for tags, (_, places) in zip(tagged, tokenised, strict=True)]


def without_clitic(word: str) -> str:
    """`teacher's` gives `teacher`."""
    return _CLITIC.sub("", word)


def _treebank_tokens(side: Side) -> tuple[list[str], list[int]]:
    """The tagger learned from text with punctuation and clitics as tokens. Also gives each word's place."""
    tokens: list[str] = []
    places, end = [], 0
    for word in side.words:
        tokens += _punctuation(side.text[end : word.start])
        places.append(len(tokens))
        stem = without_clitic(word.text)
        tokens += filter(None, (stem, word.text[len(stem) :]))
        end = word.end
    return tokens + _punctuation(side.text[end:]), places


def _punctuation(gap: str) -> list[str]:
    return [mark[0] for mark in _PUNCTUATION.finditer(gap)]
