"""Fit the corrections to the spelling rules, and write the file that Jodi bundles.

    python benchmarks/romanisation_fit.py hi.translit.sampled.train.tsv [--validate]

The file is Dakshina's Hindi training lexicon. With --validate, a tenth of its words are held out
and measured, and nothing is written.
"""

import argparse
import json
import zlib
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import numpy as np
from romanisation_quality import Lexicon, by_rule, read_lexicon, share_attested
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from jodi.codemix.letters import letters_of, standard_form
from jodi.codemix.spelling_model import WEIGHTS_FILE, SpellingWeights, clues, spell
from jodi.codemix.spelling_rules import spell_by_rule

CREDIT = (
    "Fitted on the Hindi training lexicon of the Dakshina dataset (Google; Roark et al. 2020), "
    "and under its licence, CC BY-SA 4.0."
)
# What a letter may be typed as, beside what the rules give. A dash is silence.
_ENTRIES = """
ə=a,-,e,u,o अ=a,u आ=a,aa इ=i,e,y,yi ई=i,ee,y,yi,ea,e उ=u ऊ=u,oo ऋ=ri,ru ए=e,ye,a,ay,ei ऐ=ai,a,e ऑ=o,a,au
ओ=o औ=au,ou,o ं=n,m,- ः=h,- क=k,c,q,ck क़=q,k ग़=g,gh च=ch,c छ=chh,ch,h ज=j,z,g ज़=z,j,s ड़=d,r ढ़=dh,rh
फ=f,ph फ़=f,ph ल=l,ll व=v,w श=sh,s,ti ष=sh,s स=s,c,ss
"""
OTHER_SPELLINGS = {
    letter: spellings.replace("-", "").split(",")
    for letter, spellings in (entry.split("=") for entry in _ENTRIES.split())
}
LEAST_USES = 3
REGULARISATION = 1.0
WEIGHT_SCALE = 10
Examples = list[tuple[list[str], str, float]]


def align(letters: list[str], ruled: list[str], typed: str) -> tuple[str, ...] | None:
    """Cut `typed` into a spelling for each letter, departing from the rules as seldom as possible."""

    @cache
    def best(place: int, start: int) -> tuple[int, tuple[str, ...]] | None:
        if place == len(letters):
            return (0, ()) if start == len(typed) else None
        ways = [
            (rest[0] + (spelling != ruled[place]), (spelling, *rest[1]))
            for spelling in {ruled[place], *OTHER_SPELLINGS.get(letters[place], ())}
            if typed.startswith(spelling, start) and (rest := best(place + 1, start + len(spelling)))
        ]
        return min(ways, default=None)

    found = best(0, 0)
    return found[1] if found else None


def examples_by_letter(lexicon: Lexicon) -> dict[str, Examples]:
    """A spelling that cannot be cut into letters, as English ones often cannot, teaches nothing."""
    examples: dict[str, Examples] = defaultdict(list)
    for word, spellings in lexicon.items():
        letters = letters_of(standard_form(word))
        ruled = spell_by_rule(letters)
        for typed, count in spellings.items():
            spelled = list(align(letters, ruled, typed) or ())
            for place, spelling in enumerate(spelled):
                if letters[place] in OTHER_SPELLINGS:
                    example = clues(letters, ruled, spelled, place), spelling, count / spellings.total()
                    examples[letters[place]].append(example)
    return examples


def fit_letter(examples: Examples) -> dict[str, dict[str, int]]:
    """A sparse logistic regression for each spelling against the rest."""
    found, spellings, shares = zip(*examples, strict=True)
    uses = Counter(clue for own in found for clue in own)
    vectoriser = DictVectorizer()
    matrix = vectoriser.fit_transform({clue: 1 for clue in own if uses[clue] >= LEAST_USES} for own in found)
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    weights: dict[str, dict[str, int]] = defaultdict(dict)
    for spelling in sorted(set(spellings)) if len(set(spellings)) > 1 else ():
        model = LogisticRegression(
            C=REGULARISATION, l1_ratio=1, solver="liblinear", fit_intercept=False, tol=1e-3, random_state=0
        ).fit(matrix, np.array(spellings) == spelling, sample_weight=shares)
        for clue, weight in zip(vectoriser.feature_names_, model.coef_[0], strict=True):
            if rounded := round(weight * WEIGHT_SCALE):
                weights[clue][spelling] = rounded
    return dict(weights)


def fit(lexicon: Lexicon) -> SpellingWeights:
    return {letter: fit_letter(own) for letter, own in sorted(examples_by_letter(lexicon).items())}


def validate(lexicon: Lexicon) -> None:
    held = {word: own for word, own in lexicon.items() if zlib.crc32(word.encode()) % 10 == 0}
    weights = fit({word: own for word, own in lexicon.items() if word not in held})
    fitted = share_attested(held, lambda word: spell(letters_of(standard_form(word)), weights))
    print(f"{len(held):,} held-out words: {share_attested(held, by_rule):.1%} by rule, {fitted:.1%} fitted.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--validate", action="store_true")
    args = parser.parse_args()
    lexicon = read_lexicon(args.file)
    if args.validate:
        validate(lexicon)
    else:
        content = {"credit": CREDIT, "weights": fit(lexicon)}
        text = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
        WEIGHTS_FILE.write_text(f"{text}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
