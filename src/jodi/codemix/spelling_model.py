"""Corrections to the spelling rules, fitted on how speakers romanised words."""

import json
from functools import cache
from pathlib import Path

from jodi.codemix.letters import SCHWA, VOWELS, is_consonant
from jodi.codemix.spelling_rules import IYA, spell_by_rule

WEIGHTS_FILE = Path(__file__).parent.parent / "data" / "romanisation.json"
# Letter, then clue, then spelling.
SpellingWeights = dict[str, dict[str, dict[str, int]]]
_WINDOWS = (
    (1, 0),
    (0, 1),
    (1, 1),
    (2, 0),
    (0, 2),
    (2, 1),
    (1, 2),
    (2, 2),
    (3, 0),
    (0, 3),
    (1, 3),
    (3, 1),
    (0, 4),
)
_REACH = 4
_LONGEST_WORD = 60
# In so few letters the double a tells words apart: baar and bar, maan and man.
_SHORT_WORD = 4
_VERB_TAIL = 5


@cache
def bundled_weights() -> SpellingWeights:
    return json.loads(WEIGHTS_FILE.read_bytes())["weights"]


def spell(letters: list[str], weights: SpellingWeights) -> str:
    """From right to left, since whether a schwa is spoken depends on the one after it."""
    spelled = spell_by_rule(letters)
    if len(letters) > _LONGEST_WORD:
        return "".join(spelled)
    ruled = spelled.copy()
    for place in reversed(range(len(letters))):
        if _rule_stands(letters, ruled, place):
            continue
        known = weights.get(letters[place], {})
        votes = {ruled[place]: 0}
        for clue in clues(letters, ruled, spelled, place):
            for spelling, weight in known.get(clue, {}).items():
                votes[spelling] = votes.get(spelling, 0) + weight
        spelled[place] = max(votes, key=votes.__getitem__)
    return "".join(spelled) or "".join(ruled)


def _rule_stands(letters: list[str], ruled: list[str], place: int) -> bool:
    """Where speakers are split, and the rule's spelling is the harder one to misread."""
    if ruled[place] == "aa":
        return len(letters) <= _SHORT_WORD
    if letters[place] == SCHWA and place >= len(letters) - _VERB_TAIL and _ends_as_verb(letters):
        # A schwa too many makes another verb: badhne is to grow, and badhane to raise.
        return True
    return place == len(letters) - 1 and letters[-3:] == IYA


def _ends_as_verb(letters: list[str]) -> bool:
    return len(letters) > 3 and letters[-3] == SCHWA and letters[-2] in "नत" and letters[-1] in "आएई"


def clues(letters: list[str], ruled: list[str], spelled: list[str], place: int) -> list[str]:
    """What bears on one letter's spelling. Of `spelled`, only the letters after it are read."""
    padded, at = ["#"] * _REACH + letters + ["#"] * _REACH, place + _REACH
    shape = "".join("V" if letter in VOWELS else "C" if is_consonant(letter) else letter for letter in padded)
    rule, after = ruled[place], spelled[place + 1 :]
    syllables = min(shape[:at].count("V"), 3), min(shape[at + 1 :].count("V"), 3)
    return [
        f"rule {rule}",
        f"syllables {rule} {syllables[0]} {syllables[1]}",
        f"shape {rule} {shape[at - 3 : at + 4]}",
        f"next {''.join(after[:1])}",
        f"spoken {shape[at - 2 : at + 3]} {''.join(after[1:2])}",
        f"english {any(letter in ('ट', 'ड', 'ऑ') for letter in letters)} {padded[at + 1]}",
        *(
            f"{''.join(padded[at - left : at])}_{''.join(padded[at + 1 : at + 1 + right])}"
            for left, right in _WINDOWS
        ),
    ]
