"""What is read can be written again: to files, with mended text, and as data in memory."""

import io
import json
import subprocess
import sys
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import datasets
import pandas
import pytest
from lxml import etree
from pyarrow import parquet

from jodi.corpus.corpus import Corpus
from jodi.corpus.options import ReadOptions
from jodi.corpus.pairs import PAIR_TEXTS, read_pairs
from jodi.corpus.parts import AlignedFiles
from jodi.corpus.sources import resolve, source_of
from jodi.corpus.writing.layout import Added
from jodi.corpus.writing.writers import check_formats, collecting, writing
from jodi.errors import JodiError
from jodi.tasks.tagging.schema import TAGGED

CASES = Path(__file__).parent / "cases"
PAIRS = [("Tea &amp; milk", "चाय और दूध"), ("No", None), ("Close the door.", "दरवाज़ा बंद करो।")]
MEND = {"Tea &amp; milk": "Tea & milk"}


def copied(
    source: Any,
    *outputs: Path,
    changes: dict[str, str] | None = None,
    added: Sequence[str] = (),
    schema: Any = PAIR_TEXTS,
) -> bytes:
    corpus = Corpus(resolve(source), ReadOptions(), schema)
    streams = [io.BytesIO() for _ in outputs]
    with writing(outputs, streams, corpus.layout, [Added("tags") for _ in added]) as writer:
        for row in corpus.rows():
            writer.write(writer.mended(corpus.with_languages(row), changes or {}), added)
    for output, stream in zip(outputs, streams, strict=True):
        output.write_bytes(stream.getvalue())
    return streams[0].getvalue()


@pytest.mark.parametrize(
    "name", ["cr.tsv", "r_write_table.tsv", "mixed_direction.tsv", "mixed_languages.tsv"]
)
def test_rows_are_copied_byte_for_byte(name: str, tmp_path: Path) -> None:
    assert copied(CASES / name, tmp_path / name) == (CASES / name).read_bytes()


def test_an_added_column_keeps_r_s_layout(tmp_path: Path) -> None:
    copied(CASES / "r_write_table.tsv", tmp_path / "a.tsv", added=["x"])
    assert list(read_pairs([tmp_path / "a.tsv"])) == list(read_pairs([CASES / "r_write_table.tsv"]))


def test_scores_are_numbers_in_typed_formats(tmp_path: Path) -> None:
    row = json.loads(copied(CASES / "keep_float.tsv", tmp_path / "a.jsonl"))
    copied(CASES / "keep_float.tsv", tmp_path / "a.parquet")
    assert parquet.read_table(tmp_path / "a.parquet").to_pylist() == [row]
    assert repr((row["score"], row["keep"])) == "(0.9918, 1)"


def test_a_translation_object_stays_nested(tmp_path: Path) -> None:
    rows = parquet.read_table(CASES / "translation.parquet").to_pylist()
    lines = copied(CASES / "translation.parquet", tmp_path / "a.jsonl").splitlines()
    copied(tmp_path / "a.jsonl", tmp_path / "b.parquet")
    assert list(map(json.loads, lines)) == rows
    assert parquet.read_table(tmp_path / "b.parquet")["translation"].to_pylist() == [
        row["translation"] for row in rows
    ]


def test_a_translation_memory_may_be_called_xml(tmp_path: Path) -> None:
    check_formats([tmp_path / "a.xml"])
    assert len(etree.fromstring(copied(CASES / "tmx_named.xml", tmp_path / "a.xml")).xpath("//tu")) == 6


def test_a_json_array_stays_one(tmp_path: Path) -> None:
    assert json.loads(copied(CASES / "array.json", tmp_path / "a.json")) == json.loads(
        (CASES / "array.json").read_bytes()
    )


def test_text_stays_text_in_a_spreadsheet(tmp_path: Path) -> None:
    markup = [("<r><t>a & b</t></r>", "007"), ("https://a.example", "@क")]
    copied(markup, tmp_path / "a.xlsx")
    assert [pair[:2] for pair in read_pairs([tmp_path / "a.xlsx"])] == markup
    assert copied(CASES / "formula.tsv", tmp_path / "a.csv").startswith(
        "\ufeffsrc,tgt\n=1+1,=1+1 क\n".encode()
    )
    assert copied(CASES / "formula.tsv", tmp_path / "a.xlsx") == copied(
        CASES / "formula.tsv", tmp_path / "b.xlsx"
    )
    assert b"<f>" not in zipfile.ZipFile(tmp_path / "a.xlsx").read("xl/worksheets/sheet1.xml")
    assert list(read_pairs([tmp_path / "a.xlsx"])) == list(read_pairs([CASES / "formula.tsv"]))


@pytest.mark.parametrize(
    ("name", "cause"),
    [("x.arrow", "Arrow"), ("hf://datasets/a/b", "hf://"), ("x.xlf", "XLIFF"), ("x.tar.gz", "archive")],
)
def test_other_outputs_are_refused_by_name(name: str, cause: str) -> None:
    with pytest.raises(JodiError, match=cause):
        check_formats([Path(name)])


def test_a_folder_of_languages_keeps_each_row_s_language(tmp_path: Path) -> None:
    (folder := tmp_path / "data").mkdir()
    (folder / "a.tsv").write_bytes("en\thi\nYes\tहाँ\n".encode())
    (folder / "b.tsv").write_bytes("ta\ten\nஆம்\tYes\n".encode())
    assert copied(folder, tmp_path / "a.tsv").decode() == "src\ttgt\tlanguage\nYes\tहाँ\thin\nYes\tஆம்\ttam\n"
    assert etree.fromstring(copied(folder, tmp_path / "a.tmx")).xpath("//tuv/@xml:lang") == [
        "en",
        "hi",
        "en",
        "ta",
    ]


def test_tags_are_spread_over_conll_lines(tmp_path: Path) -> None:
    lines = copied(
        CASES / "plus.conllup", tmp_path / "a.conllup", added=["en hi"], schema=TAGGED.inputs("text")
    )
    assert [line.split()[-1] for line in lines.splitlines() if line][:4] == [b"TAGS", b"1", b"en", b"hi"]


@pytest.mark.parametrize("names", ["a.tsv", "a.csv", "a.jsonl", "a.parquet", "a.tmx", "a.xlsx", "a.en a.hi"])
def test_mended_text_is_written_in_every_format(names: str, tmp_path: Path) -> None:
    paths = [tmp_path / name for name in names.split()]
    copied(PAIRS, *paths)
    source = AlignedFiles(*paths) if paths[1:] else paths[0]
    copied(source, *paths, changes=MEND)
    assert [pair[:2] for pair in read_pairs([source])] == [("Tea & milk", "चाय और दूध"), PAIRS[2]]


def collected(data: Any, changes: dict[str, str]) -> Any:
    corpus = Corpus(resolve(source_of(data)), ReadOptions())
    with collecting(corpus.layout, [Added("line", "int64")]) as writer:
        for row in corpus.rows():
            assert row.problem.partition(":")[0] == ("empty" if row.src == "No" else "")
            if not row.problem:
                writer.write(writer.mended(row.record, changes), [row.record.line])
    return writer.data


@pytest.mark.parametrize("changes", [{}, MEND])
def test_data_in_memory_comes_back_as_its_kind(changes: dict[str, str]) -> None:
    expected = [(changes.get(PAIRS[0][0], PAIRS[0][0]), PAIRS[0][1], 1), (*PAIRS[2], 3)]
    as_dicts = [dict(zip(("en", "hi", "line"), row, strict=True)) for row in expected]
    frame = pandas.DataFrame(PAIRS, columns=["en", "hi"], index=[7, 7, 9], dtype="string")
    dataset = datasets.Dataset.from_pandas(frame, preserve_index=False)
    assert collected(PAIRS, changes) == collected(iter(PAIRS), changes) == expected
    assert collected(dataset.to_list(), changes) == collected(dataset.to_dict(), changes) == as_dicts
    assert (
        collected(dataset, changes).to_list()
        == collected(dataset.to_iterable_dataset(), changes).to_list()
        == as_dicts
    )
    kept = collected(frame, changes)
    assert (kept.to_dict("records"), list(kept.index), frame["en"].iloc[0]) == (as_dicts, [7, 9], PAIRS[0][0])
    assert list(collected(pandas.DataFrame(PAIRS), changes).itertuples(index=False, name=None)) == expected


def test_a_list_needs_neither_pandas_nor_datasets() -> None:
    script = "import sys, jodi.corpus.writing.writers, jodi.corpus.pairs as p"
    script += "; assert list(p.read_pairs([[('a', 'b')]]))"
    subprocess.run(
        [sys.executable, "-c", script + "; assert not {'pandas', 'datasets'} & set(sys.modules)"], check=True
    )
