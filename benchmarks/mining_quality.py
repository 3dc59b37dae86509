"""Fit an encoder's calibration in `jodi/data/mining.json`, or measure mined pairs against the true ones.

python benchmarks/mining_quality.py tune CORPUS... [--encoder ID]
python benchmarks/mining_quality.py measure MINED.tsv GOLD.tsv

`tune` takes corpora in document order, that the scorer was not fitted on. It makes three mining sets of each: shuffled
sentences of which two in five have a partner, documents with some sentences dropped or joined, and unrelated ones.
"""

import argparse
import json
import random
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.linear_model import LogisticRegression

from jodi.corpus.pairs import read_pairs
from jodi.encoding.tokenizing import LABSE
from jodi.files import write_json
from jodi.mining.choice import ANY_ENCODER, CALIBRATIONS, choose, features
from jodi.mining.miner import Miner
from jodi.mining.sentences import Sentences
from jodi.mining.texts import FileTexts
from jodi.mining.workspace import Workspace
from jodi.scoring.scorer import Scorer
from jodi.text.keys import sentence_key

UNORDERED_PAIRS, ORDERED_PAIRS, DOCUMENT_PAIRS = 1600, 300, 60
WITHOUT_MARGIN = (1, 0, 1, 1)


def figures(found: set, gold: set) -> tuple[float, float, float]:
    right = len(found & gold)
    return right / max(len(found), 1), right / len(gold), 2 * right / (len(found) + len(gold))


def keys(pairs) -> set:
    return {(sentence_key(pair[0]), sentence_key(pair[1])) for pair in pairs}


def unordered(pairs: list, chance: random.Random) -> tuple[list, list]:
    sides, gold = ([], []), []
    for pair in pairs[:UNORDERED_PAIRS]:
        kept = chance.choices([(0, 1), (0,), (1,)], [2, 3, 3])[0]
        for side in kept:
            sides[side].append(pair[side])
        gold += [pair] * (len(kept) == 2)
    return [[chance.sample(side, len(side)) for side in sides]], gold


def ordered(pairs: list, chance: random.Random) -> tuple[list, list]:
    documents, gold, pairs = [], [], pairs[-ORDERED_PAIRS:]
    for start in range(0, len(pairs), DOCUMENT_PAIRS):
        documents.append(sides := ([], []))
        rest = pairs[start : start + DOCUMENT_PAIRS]
        while rest:
            edit, side = chance.choices(["none", "drop", "join"], [6, 2, 1.5])[0], chance.randrange(2)
            size = 2 if edit == "join" else 1
            both, rest = list(zip(*rest[:size], strict=True)), rest[size:]
            sides[side].extend(both[side])
            if edit != "drop":
                sides[1 - side].append(" ".join(both[1 - side]))
                gold.append([" ".join(texts) for texts in both])
    return documents, gold


def unrelated(pairs: list, chance: random.Random) -> tuple[list, list]:
    documents, start = [], 0
    for size in (3, 5, 8, 12, 20, 30, 50) * 2:
        part, start = pairs[start : start + 2 * size], start + 2 * size
        documents.append([[pair[side] for pair in part[side::2]] for side in (0, 1)])
    return documents, []


def observe(documents: list, scorer: Scorer, encoder: str, folder: Path, *, in_order: bool) -> tuple:
    workspace, sentences = Workspace(folder), []
    for side in (0, 1):
        (texts := folder / str(side)).mkdir(exist_ok=True)
        for number, document in enumerate(documents):
            (texts / f"{number:04}.txt").write_text("\n".join(document[side]), encoding="utf-8")
        sentences.append(Sentences.read(FileTexts(texts), True, workspace))
    miner = Miner(sentences, encoder, workspace)
    candidates = miner.candidates(np.arange(len(documents)).repeat(2).reshape(-1, 2) if in_order else None)
    texts = [
        (sentences[0].text(row[0], row[2]), sentences[1].text(row[1], row[3])) for row in candidates.tolist()
    ]
    return candidates, features(candidates, miner.verified(candidates, scorer)), sentences, texts


def calibrate(encoder: str, rows: np.ndarray, labels: list) -> LogisticRegression:
    model = LogisticRegression(C=100, max_iter=5000).fit(rows, labels)
    fitted = {"weights": model.coef_[0].round(2).tolist(), "bias": round(float(model.intercept_[0]), 2)}
    write_json(CALIBRATIONS, json.loads(CALIBRATIONS.read_bytes()) | {encoder.partition("@")[0]: fitted})
    return model


def tune(args: argparse.Namespace, folder: Path) -> None:
    scorer, sets = Scorer(args.model), {}
    for corpus in args.corpora:
        pairs = list({sentence_key(pair.src): pair[:2] for pair in read_pairs([corpus])}.values())
        scorer.prepare(pairs)
        for build in (unordered, ordered, unrelated):
            documents, gold = build(pairs, random.Random(0))
            (place := folder / f"{corpus.stem} {build.__name__}").mkdir(exist_ok=True)
            sets[place.name] = (
                *observe(documents, scorer, args.encoder, place, in_order=build is not unordered),
                keys(gold),
            )
    labels = [keys([pair]) <= gold for *_, texts, gold in sets.values() for pair in texts]
    rows = np.vstack([observed[1] for observed in sets.values()])
    model = calibrate(args.encoder, rows, labels)
    if args.encoder == LABSE:
        calibrate(ANY_ENCODER, rows * WITHOUT_MARGIN, labels)
    print("Precision, recall and F1:", ", ".join(sets))
    for threshold in (0, *np.arange(1, 10) / 10):
        cells = []
        for candidates, rows, sentences, texts, gold in sets.values():
            chosen = choose(candidates, model.predict_proba(rows)[:, 1], threshold, sentences)
            if not gold:
                cells.append(f"{len(chosen)} false")
                continue
            cells.append(
                "{:.3f} {:.3f} {:.3f}".format(*figures(keys(texts[place] for place in chosen), gold))
            )
        print(f"{threshold:.1f} |", " | ".join(cells))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("action", choices=["tune", "measure"])
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--encoder", default=LABSE)
    parser.add_argument("--model", help="the verifier")
    parser.add_argument(
        "--work", type=Path, help="a folder that keeps embeddings and scores for the next run"
    )
    args = parser.parse_args()
    if args.action == "measure":
        mined, gold = (keys(read_pairs([path])) for path in args.corpora)
        print(
            "{:,} pairs: precision {:.3f}, recall {:.3f}, F1 {:.3f}".format(len(mined), *figures(mined, gold))
        )
        return
    with TemporaryDirectory() as folder:
        tune(args, args.work or Path(folder))


if __name__ == "__main__":
    main()
