"""Fit the weights that tell the languages of one script apart, and write src/jodi/data/identifier.npz.

    python benchmarks/identifier_fit.py DATA

DATA has the training files that docs/languages.md lists.
"""

import argparse
import csv
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from xopen import xopen

from jodi.languages import HINDI, Language, find_language
from jodi.text.transliteration import for_encoder
from jodi.text.word_evidence import MODEL_FILE, WEIGHT_STEP, function_word_lists, script_words, word_features
from jodi.text.words import fold

SCRIPTS = ("Devanagari", "Bengali", "Arabic")
UNLICENSED = ("mediawiki", "bible_dogri")
FUNCTION_WORD_SHARE = 0.003  # of a language's text, that each of its function words is given at least
LEAST_WORDS = 4  # that a feature must be seen in
LEAST_WEIGHT = 0.25
INVERSE_PENALTY = 0.3


def texts(data: Path) -> Iterator[tuple[Language, str]]:
    # Without Hindi's, the words that lexicons favour would count against Hindi.
    for line in (data / "words/gatitos.en-hi.tsv").read_text(encoding="utf-8").splitlines():
        yield HINDI, line.partition("\t")[2]
    patterns = ("train/*.tsv", "train-extra/tico19.*", "languages/train.*", "languages/lexicon.*")
    for path in sorted(path for pattern in patterns for path in data.glob(pattern)):
        code = path.name.partition("eng-")[2].partition(".")[0]
        language = find_language(code) if code else HINDI
        with xopen(path, encoding="utf-8") as lines:
            for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
                if row.get("corpus") not in UNLICENSED:
                    yield language, row["tgt"]


def fit(script: str, counts: dict[str, Counter[str]]) -> dict[str, np.ndarray]:
    names = sorted(counts)
    words, labels, weights = [], [], []
    for name in names:
        # A lexicon has each function word once, and running text has them everywhere.
        least = FUNCTION_WORD_SHARE * counts[name].total()
        seen = counts[name] | Counter({fold(word): least for word in function_word_lists(script)[name]})
        damped = np.array(list(seen.values())) ** 0.75
        words += seen
        labels += [name] * len(seen)
        weights += list(damped / damped.sum())
    vectorizer = CountVectorizer(analyzer=word_features)
    table, weights = vectorizer.fit_transform(words), np.array(weights) / np.mean(weights)
    # A frequent word keeps a weight of its own, though it is the only word with that feature.
    common = np.flatnonzero(table.T @ np.maximum(weights, 1) >= LEAST_WORDS)
    model = LogisticRegression(C=INVERSE_PENALTY, fit_intercept=False, max_iter=300, tol=1e-5)
    coefficients = model.fit(table[:, common], labels, weights).coef_.T
    kept = np.ptp(coefficients, axis=1) >= LEAST_WEIGHT
    features = vectorizer.get_feature_names_out()[common][kept]
    print(
        f"{script}: {len(features):,} features;",
        ", ".join(f"{name} {counts[name].total():,}" for name in names),
    )
    return {
        f"{script}.names": np.array(names),
        f"{script}.words": np.array([counts[name].total() for name in names]),
        f"{script}.features": np.frombuffer("\n".join(features).encode(), np.uint8),
        f"{script}.weights": (coefficients[kept] / WEIGHT_STEP).round().clip(-127, 127).astype(np.int8),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    counts: dict[str, dict[str, Counter[str]]] = {script: defaultdict(Counter) for script in SCRIPTS}
    for language, text in texts(parser.parse_args().data):
        if "Meetei_Mayek" in language.scripts:
            text = for_encoder(text)  # Manipuri's lexicon, in the script that it shares with Bengali
        for script in set(SCRIPTS) & set(language.scripts):
            counts[script][language.name].update(map(fold, script_words(script).findall(text)))
    arrays = {}
    for script, by_name in counts.items():
        # A few stray words in a language's second script are not text to learn from.
        arrays |= fit(script, {name: words for name, words in by_name.items() if words.total() >= 1000})
    np.savez_compressed(MODEL_FILE, **arrays)


if __name__ == "__main__":
    main()
