"""The rows that the built-in scorer is fitted on. Each has a licence that allows shipping what is fitted on it."""

import gzip
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from jodi.languages import HINDI, Language, find_language
from jodi.scoring.fitting.blocks import FitPair
from jodi.text.contrasts import CONTRASTS, Contrasts

Row = dict[str, str]

# The most pairs of a language to take from each corpus. A corpus that is not named here is not used at all.
MOST_PAIRS = {
    "alt": 2100, "cocoa_mt": 1000, "mt_geneval": 4500, "ud_pud": 1000, "xquad_questions": 1200, "tico19": 1800,
    "tatoeba": 600, "joshua": 350, "joshua_best": 1000, "bible": 450, "pratham": 1000, "oldi_seed": 1800,
    "mlqepe_postedit": 2400, "mlqepe": 1200, "mozilla": 700, "wikipedia_app": 350, "commons_app": 100, "gatitos": 250,
}  # fmt: skip
_MOST_HINDI_WORDS = 2000
_MOST_LEXICON_PAIRS = 8000
_GOOD_RATING, _BAD_RATING, _BAD_EDIT_RATE = 75, 40, 0.3


def fitting_pairs(data: Path) -> tuple[list[FitPair], list[FitPair]]:
    """The pairs to fit on, and the rest of the same corpora, which teach only the lexicons."""
    fitted: list[FitPair] = []
    spare: list[FitPair] = []
    for (language, corpus), group in groupby(_all_pairs(data), key=lambda pair: (pair.language, pair.corpus)):
        if corpus not in MOST_PAIRS:
            continue
        pairs = list(group)
        most = _MOST_HINDI_WORDS if (language, corpus) == (HINDI, "gatitos") else MOST_PAIRS[corpus]
        # Runs of rows, which keep their neighbours. Each language starts elsewhere, as some share their English.
        for start in range(0, len(pairs), 32):
            place = (start // 32 + sum(language.code.encode())) * most % len(pairs)
            (fitted if place < most else spare).extend(pairs[start : start + 32])
    spare = [
        pair
        for _, group in groupby(spare, key=lambda pair: (pair.language, pair.corpus))
        for pair in list(group)[:_MOST_LEXICON_PAIRS]
        if pair.is_true
    ]
    return _with_machine_errors(fitted, data), spare


def opposites(data: Path) -> Contrasts:
    table = {word: list(others) for word, others in CONTRASTS.items()}
    for line in _lines(data / "words/antonyms.en.tsv"):
        word, other = line.split("\t")
        table[word] = list(dict.fromkeys([*table.get(word, []), other]))
    return table


def _all_pairs(data: Path) -> Iterator[FitPair]:
    for path in [*sorted(data.glob("train/*.tsv")), data / "train-extra/bible.tsv.gz"]:
        yield from _pairs(_rows(path), HINDI, path.name.partition(".")[0])
    for line in _lines(data / "words/gatitos.en-hi.tsv"):
        english, hindi = line.split("\t")[:2]
        yield FitPair(english, hindi, HINDI, "gatitos")
    for pattern, corpus in (
        ("train-extra/tico19.*", "tico19"),
        ("languages/train.*", ""),
        ("languages/lexicon.*", "gatitos"),
    ):
        for path in sorted(data.glob(pattern)):
            language = find_language(path.name.split(".")[1].removeprefix("eng-"))
            yield from _pairs(sorted(_rows(path), key=lambda row: row.get("corpus", "")), language, corpus)
    good = [row for row in _rated(data) if float(row["rating"]) >= _GOOD_RATING]
    yield from _pairs(good, find_language("Nepali"), "mlqepe")


def _with_machine_errors(pairs: list[FitPair], data: Path) -> list[FitPair]:
    """After a post-edited pair, the machine's own English, where people rated that badly."""
    bad = {
        row["tgt"]: row["src"]
        for row in _rated(data)
        if float(row["rating"]) <= _BAD_RATING and float(row["hter"]) >= _BAD_EDIT_RATE
    }
    result = []
    for pair in pairs:
        result.append(pair)
        if pair.corpus == "mlqepe_postedit" and pair.indic in bad:
            result.append(pair._replace(english=bad[pair.indic], is_true=False))
    return result


def _rated(data: Path) -> list[Row]:
    return _rows(data / "rated/mlqepe.eng-npi.train.tsv.gz")


def _pairs(rows: list[Row], language: Language, corpus: str) -> Iterator[FitPair]:
    for row in rows:
        yield FitPair(row["src"], row["tgt"], language, corpus or row["corpus"], group=row.get("group", ""))


def _rows(path: Path) -> list[Row]:
    header, *rows = (line.split("\t") for line in _lines(path))
    return [dict(zip(header, row, strict=True)) for row in rows]


def _lines(path: Path) -> list[str]:
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return content.decode().rstrip("\n").split("\n")
