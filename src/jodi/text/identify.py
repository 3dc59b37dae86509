"""Which language a sentence or a corpus is in: first by its script, and then by its words."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from math import log
from operator import itemgetter

from jodi.languages import Language, language_named
from jodi.text.scripts import ANOTHER_SCRIPT, dominant_script, is_mostly_latin, native_script
from jodi.text.word_evidence import script_model

# The evidence, in nats, on which a text is called another language than the expected one. One word never has it.
_CLEAR_LEAD = 4.1
# Over English, and over any but a script's usual language, which has the most text and lends words to the others.
_WIDE_LEAD = 7.0
_UNFITTED_LEAD = 3.0  # more, for a language that is known by its function words alone
_SHORT_TEXT = 3  # words, which may be no more than a name and so need the wide lead
_SMALL_LEAD = 1.5  # that the first of several expected languages has over the rest


def identify(text: str, script: str, expected: tuple[str, ...] = ()) -> str:
    """Name the language of a text in this script. It is one of the `expected` names unless it clearly is not."""
    if script == ANOTHER_SCRIPT:
        return script
    return _least_costly(text, script, _handicaps(script, expected, text.count(" ") < _SHORT_TEXT))


def wrong_english(text: str) -> str | None:
    """Name the language of a text that should be English and clearly is not."""
    name = identify(text, "Latin" if is_mostly_latin(text) else native_script(text) or "Latin")
    return None if name == "English" else name


def count_languages(texts: Sequence[str], script: str) -> Counter[str]:
    """Count texts of one script by language. Those without clear evidence go to the commonest language."""
    if script == ANOTHER_SCRIPT:
        return Counter({script: len(texts)})
    # The more texts there are, the less it matters which language is usual for their script.
    handicaps = [
        max(min(lead, _SMALL_LEAD + lead / len(texts)), rarity / len(texts))
        for lead, rarity in zip(_handicaps(script, ()), _rarities(script), strict=True)
    ]
    ((commonest, _),) = Counter(_least_costly(text, script, handicaps) for text in texts).most_common(1)
    return Counter(identify(text, script, (commonest,)) for text in texts)


def detect_language(texts: Iterable[str]) -> Language | None:
    """Return the language that most of `texts` are in, or None if it is not one Jodi knows."""
    by_script: dict[str, list[str]] = {}
    for text in texts:
        if script := dominant_script(text):
            by_script.setdefault(script, []).append(text)
    if not by_script:
        return None
    script = max(by_script, key=lambda script: len(by_script[script]))
    return language_named(count_languages(by_script[script], script).most_common(1)[0][0])


def _least_costly(text: str, script: str, handicaps: Sequence[float]) -> str:
    model = script_model(script)
    if len(model.names) == 1:
        return model.names[0]
    # A word that is repeated is no more evidence. The order is kept, so that the sums are the same in every run.
    costs = list(filter(None, map(model.costs.__getitem__, dict.fromkeys(text.split()))))
    # Most texts have less against the favourite than any other language starts with, which settles it.
    least, next_least = sorted(handicaps)[:2]
    favourite = handicaps.index(least)
    if least + sum(map(itemgetter(favourite), costs)) < next_least:
        return model.names[favourite]
    totals = list(map(sum, zip(handicaps, *costs, strict=True)))
    return model.names[totals.index(min(totals))]


@cache
def _rarities(script: str) -> list[float]:
    """The log-odds against each language by its speakers. A lone short row is far likelier Hindi than Dogri."""
    usual, *_ = languages = list(map(language_named, script_model(script).names))
    return [log(usual.speakers / max(each.speakers, 1)) if usual and each else 0 for each in languages]


@cache
def _handicaps(script: str, expected: tuple[str, ...], is_short: bool = False) -> list[float]:
    """The cost that each language of a script starts with."""
    names, unfitted = script_model(script).names, script_model(script).unfitted
    favoured = [name for name in expected if name in names]
    first, *rest = favoured or names[:1]
    if script == "Latin" or first != names[0] or is_short:
        lead = _WIDE_LEAD
    else:
        lead = _CLEAR_LEAD if favoured else _CLEAR_LEAD / 2
    unlikely = {name: lead + _UNFITTED_LEAD if name in unfitted else lead for name in names}
    return list((unlikely | dict.fromkeys(rest, _SMALL_LEAD) | {first: 0}).values())
