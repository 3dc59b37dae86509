"""The share of distinct Devanagari words that are romanised as a spelling that a speaker gave.

    python benchmarks/romanisation_quality.py FILE

FILE is a Dakshina lexicon: a word, a romanisation and its count on each line, between tabs.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path

from jodi.codemix.letters import letters_of, standard_form
from jodi.codemix.romanise import romanise
from jodi.codemix.spelling_rules import spell_by_rule

Lexicon = dict[str, Counter[str]]


def read_lexicon(path: Path) -> Lexicon:
    lexicon: Lexicon = defaultdict(Counter)
    for line in path.read_text(encoding="utf-8").splitlines():
        word, spelling, count = line.split("\t")
        lexicon[word][spelling] += int(count)
    return dict(lexicon)


def by_rule(word: str) -> str:
    return "".join(spell_by_rule(letters_of(standard_form(word))))


def share_attested(lexicon: Lexicon, romaniser: Callable[[str], str]) -> float:
    return sum(romaniser(word) in spellings for word, spellings in lexicon.items()) / len(lexicon)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", type=Path)
    lexicon = read_lexicon(parser.parse_args().file)
    print(f"{share_attested(lexicon, romanise):.1%} of {len(lexicon):,} words have a speaker's spelling.")
    print(f"By the rules alone: {share_attested(lexicon, by_rule):.1%}.")


if __name__ == "__main__":
    main()
