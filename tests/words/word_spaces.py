"""Made-up word vectors."""

import numpy as np

WORDS, DIMENSIONS = 300, 12


def write_vectors(path, words, vectors):
    lines = [
        f"{word} {' '.join(f'{value:.5f}' for value in vector)}\n"
        for word, vector in zip(words, vectors, strict=True)
    ]
    path.write_text(f"{len(words)} {vectors.shape[1]}\n{''.join(lines)}", encoding="utf-8")
    return path


def write_dictionary(path, pairs):
    path.write_text("".join(f"{word} {translation}\n" for word, translation in pairs), encoding="utf-8")
    return path


def rotated_copies(folder, seed=0):
    """Two files and their true pairs, of which every tenth is a shared numeral."""
    random = np.random.default_rng(seed)
    vectors = random.gamma(1.5, size=(WORDS, DIMENSIONS)) * np.linspace(2, 0.7, DIMENSIONS)
    rotation = np.linalg.qr(random.normal(size=(DIMENSIONS, DIMENSIONS)))[0]
    copy, order = (vectors + 0.02 * random.normal(size=vectors.shape)) @ rotation, random.permutation(WORDS)
    pairs = [(f"word{row}", f"शब्द{row}") if row % 10 else (str(row), str(row)) for row in range(WORDS)]
    src = write_vectors(folder / "en.vec", [pair[0] for pair in pairs], vectors)
    return src, write_vectors(folder / "hi.vec", [pairs[row][1] for row in order], copy[order]), pairs
