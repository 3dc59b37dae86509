"""Fit the table that `jodi.text.hinglish.spelling` uses: python benchmarks/spelling_fit.py DATA_FOLDER

It reads Dakshina's training lexicon (CC BY-SA 4.0), Hinglish-TOP's training queries (Apache-2.0) and the
English side of the training pairs. Fit again after changing the respelling rules.
"""

import argparse
import json
import re
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from jodi.text.hinglish.spelling import rule_variants
from jodi.text.hinglish.spelling_model import letter_grams
from jodi.text.hinglish.spelling_words import VARIANTS

OUTPUT = Path(__file__).parents[1] / "src/jodi/data/spelling.json"
KEPT_GRAMS = 6000
LONGEST_TAKEN = 8


def read_rows(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text(encoding="utf-8").split("\n") if line]


def lower_case_words(text: str) -> list[str]:
    """Without the capitalised words, many of which are Indian names."""
    return re.findall(r"(?<![\w'’])[a-z]{2,}\b", text)


def fit_weights(hindi: set[str], english: Counter[str]) -> dict[str, int]:
    words = sorted(hindi) + sorted(english)
    labels = [1] * len(hindi) + [0] * len(english)
    vectorizer = CountVectorizer(analyzer=letter_grams, min_df=3)
    counts = vectorizer.fit_transform(words)
    model = LogisticRegression(
        C=0.5, solver="liblinear", fit_intercept=False, class_weight="balanced", random_state=0
    )
    use = np.abs(model.fit(counts, labels).coef_[0]) * np.asarray(counts.sum(axis=0))[0] ** 0.25
    kept = np.sort(np.argsort(-use, kind="stable")[:KEPT_GRAMS])
    weights = model.fit(counts[:, kept], labels).coef_[0]
    grams = vectorizer.get_feature_names_out()[kept]
    return {
        gram: round(10 * weight) for gram, weight in zip(grams, weights, strict=True) if round(10 * weight)
    }


def find_taken(meanings: dict[str, set[str]]) -> list[str]:
    """List each spelling that a rule reaches from a different word, then its own word's ways to it."""
    sources = defaultdict(set)
    for word in meanings:
        for variant, _ in rule_variants(word):
            if variant in meanings and len(variant) <= LONGEST_TAKEN:
                sources[variant].add(word)
    entries = []
    for variant, words in sorted(sources.items()):
        same = sorted(word for word in words if meanings[word] & meanings[variant])
        if len(same) < len(words):
            entries.append("/".join([variant, *same]))
    return entries


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data

    english: Counter[str] = Counter()
    for path in sorted(data.glob("train/*.tsv")):
        header, *rows = read_rows(path)
        english.update(word for row in rows for word in lower_case_words(row[header.index("src")]))
    hindi = set(VARIANTS)
    for mixed, translation in read_rows(data / "codemix/hinglish_top.train.tsv")[1:]:
        english.update(lower_case_words(translation))
        hindi.update(set(lower_case_words(mixed)) - set(lower_case_words(translation.lower())))
    meanings = defaultdict(set)
    for native, spelling, _ in read_rows(data / "codemix/dakshina.train.tsv"):
        if re.fullmatch("[a-z]+", spelling):
            # With or without the nukta, and with either nasal sign, it is the same word.
            meanings[spelling].add(native.replace("\u093c", "").replace("\u0901", "\u0902"))
    hindi.update(meanings)
    # The lexicon has English loans, and the English text has a few stray Hindi words.
    english = Counter({word: count for word, count in english.items() if count > 1 or word not in hindi})
    weights = fit_weights(hindi - set(english), english)

    by_weight = defaultdict(list)
    for gram, weight in weights.items():
        by_weight[weight].append(gram)
    missed = [
        word
        for word in sorted(english)
        if english[word] > 1 and sum(weights.get(gram, 0) for gram in letter_grams(word)) > 0
    ]
    table = {
        "weights": {weight: " ".join(grams) for weight, grams in sorted(by_weight.items())},
        "english": " ".join(missed),
        "taken": " ".join(find_taken(meanings)),
    }
    OUTPUT.write_text(json.dumps(table, indent=0) + "\n", encoding="utf-8")
    print(f"{len(weights)} weights, {len(missed)} English words, {OUTPUT.stat().st_size} bytes")


if __name__ == "__main__":
    main()
