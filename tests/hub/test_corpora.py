import io
import json
import re
import sys

import datasets
import pandas as pd
import pyarrow
import pytest
from huggingface_hub import DatasetCard, HfFileSystem
from pyarrow import parquet

import jodi
from jodi.cli.main import main
from jodi.corpus.options import ReadOptions
from jodi.corpus.pairs import read_pairs
from jodi.scoring.verdicts import Assessment
from loopback_hub import DROP_AFTER, TOKEN, Repo
from support import sample_pairs, write_pairs

REPO = "asha/corpus"
HINDI = sample_pairs()[:30]
TAMIL = [("The train is late today.", "இன்று ரயில் தாமதமாக வருகிறது."), ("I like tea.", "எனக்கு தேநீர் பிடிக்கும்.")]
BENGALI = [("The children are playing in the garden.", "বাচ্চারা বাগানে খেলছে।")]
BAD = ("This is a bad row.", "बारिश हो रही है।")


class KeepsAllButBad:
    threshold, fingerprint, screen = 0.5, "stand-in", list

    def prepare(self, sample, columns):
        pass

    def assess(self, pairs, doubts_below=0):
        return [
            Assessment(0.1, False, "mismatch", "hin") if pair[:2] == BAD else Assessment(0.9, True, "", "hin")
            for pair in pairs
        ]


@pytest.fixture
def load(hub, tmp_path, monkeypatch):
    """`datasets.load_dataset`, which keeps settings of its own, pointed at the loopback Hub."""
    monkeypatch.setattr(datasets.config, "HF_ENDPOINT", hub.url)
    monkeypatch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)
    monkeypatch.setattr(datasets.config, "USE_PARQUET_EXPORT", False)
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "datasets")
    monkeypatch.setattr(datasets.config, "DOWNLOADED_DATASETS_PATH", tmp_path / "downloads")
    HfFileSystem.clear_instance_cache()
    yield lambda config=None: datasets.load_dataset(REPO, config, split="train")
    HfFileSystem.clear_instance_cache()


def tables(hub):
    return {
        name.removeprefix("data/").removesuffix(".parquet"): parquet.read_table(pyarrow.BufferReader(content))
        for name, content in hub.datasets[REPO].files.items()
        if name.endswith(".parquet")
    }


def card_of(hub):
    return DatasetCard(hub.datasets[REPO].files["README.md"].decode())


def test_a_filtered_frame_of_several_languages_comes_back_the_same(hub, load, tmp_path, capsys):
    frame = pd.DataFrame([*HINDI[:9], TAMIL[0], BAD, *BENGALI, *HINDI[9:], TAMIL[1]], columns=["src", "tgt"])
    frame = frame.assign(
        page=frame.index.astype("int32"),
        weight=(frame.index / 7).where(frame.index % 5 > 0).astype("float32"),
        checked=frame.index % 2 == 0,
        seen=pd.Timestamp("2024-01-02 03:04:05.000000006", tz="Asia/Kolkata"),
        tags=[["news", str(row)] for row in frame.index],
        code="007",
        topic=pd.Categorical(["news", "chat"] * 17),
    )
    clean = jodi.filter_corpus(frame, model=KeepsAllButBad(), record=tmp_path / "record.json").data
    jodi.publish(clean, REPO, record=tmp_path / "record.json", license="CC-BY-4.0")
    assert (hub.datasets[REPO].private, hub.datasets[REPO].commits, len(clean)) == (True, 1, 33)
    pd.testing.assert_frame_equal(
        load().to_pandas().sort_values("page", ignore_index=True),
        clean.reset_index(drop=True).astype({"topic": "str"}),
    )
    assert [(row["src"], row["tgt"]) for row in load("en-ta")] == TAMIL
    assert [pair[:2] for pair in read_pairs([REPO], ReadOptions("Bengali"))] == BENGALI

    card = card_of(hub)
    assert (card.data.license, card.data.language) == ("cc-by-4.0", ["en", "hi", "ta", "bn"])
    assert "read 34 rows and kept 33" in card.text and "| mismatch | 1 |" in card.text
    names = {}
    exec(re.search(r"```python\n(.*?)```", card.text, re.DOTALL)[1], names)
    assert len(names["pairs"]) == len(HINDI)


def test_a_dataset_keeps_its_features_and_a_frame_its_named_index(hub, load):
    features = datasets.Features(
        translation=datasets.Translation(["en", "hi"]), topic=datasets.ClassLabel(names=["news", "chat"])
    )
    rows = [{"translation": {"en": en, "hi": hi}, "topic": len(en) % 2} for en, hi in HINDI]
    dataset = datasets.Dataset.from_list(rows, features)
    jodi.publish(dataset, REPO)
    assert (load().features, load().to_list()) == (features, rows)
    jodi.publish(dataset.to_iterable_dataset(), REPO)
    assert hub.datasets[REPO].commits == 1
    jodi.publish(pd.DataFrame(TAMIL, pd.Index([7, 9], name="id"), ["en", "ta"]), REPO)
    assert tables(hub)["en-ta"]["id"].to_pylist() == [7, 9]


def test_json_keeps_its_types_however_late_they_show(hub, tmp_path, monkeypatch):
    rows = [{"en": "Hello.", "hi": "नमस्ते।", "n": 1, "mixed": 1, "empty": {}, "late": None}] * 1100
    rows.append(rows[0] | {"n": 2.5, "mixed": "two", "late": [3]})
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    jodi.publish(tmp_path / "rows.jsonl", REPO)
    first, *_, last = tables(hub)["en-hi"].to_pylist()
    assert first == rows[0] | {"mixed": "1", "empty": "{}"} and last == rows[-1] | {"empty": "{}"}


def test_a_declared_language_outranks_detection_and_a_stray_gets_its_own(hub, tmp_path):
    rows = [(*HINDI[0], "mai"), (*HINDI[1], "fr"), *((*pair, "") for pair in (*HINDI, *BENGALI))]
    jodi.publish(write_pairs(tmp_path / "rows.tsv", rows, ("src", "tgt", "language")), REPO)
    sizes = {name: len(table) for name, table in tables(hub).items()}
    assert sizes == {"en-hi": 30, "en-mai": 1, "en-und": 1, "en-bn": 1}


def test_two_aligned_files_a_folder_and_a_pipe_give_the_same_rows(hub, tmp_path, monkeypatch):
    (tmp_path / "both").mkdir()
    sides = [tmp_path / "both/clean.en", tmp_path / "both/clean.hi"]
    for path, texts in zip(sides, zip(*HINDI, strict=True), strict=True):
        path.write_text("\r\n".join(texts), encoding="utf-8-sig")
    piped = write_pairs(tmp_path / "rows.tsv", [*HINDI, ()]).read_bytes()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(piped))))
    for source in (sides, [tmp_path / "both"], ["-"]):
        hub.datasets.clear()
        assert main(["publish", *map(str, source), "--repo-id", REPO]) == 0
        assert [tuple(row.values()) for row in tables(hub)["en-hi"].to_pylist()] == HINDI


def test_no_path_name_or_token_goes_up_and_text_stays_text(hub, tmp_path, caplog):
    header = ("src", "tgt", "<b>[x](http://x.invalid)")
    raw = write_pairs(tmp_path / "clinic-notes.tsv", [(*pair, "") for pair in HINDI], header)
    test_set, folder = write_pairs(tmp_path / "secret-test.tsv", HINDI[:1]), tmp_path / "hidden-folder"
    folder.mkdir()
    record = folder / "record.json"
    jodi.filter_corpus(
        raw, output=folder / "kept-rows.parquet", model=KeepsAllButBad(), exclude=test_set, record=record
    )
    table = parquet.read_table(folder / "kept-rows.parquet")[1:]
    parquet.write_table(
        table.replace_schema_metadata({"made in": str(tmp_path)}), folder / "kept-rows.parquet"
    )
    changes = {"token": TOKEN, "model": {"name": "my-scorer", "fingerprint": "0"}}
    record.write_text(json.dumps(json.loads(record.read_text()) | changes))
    jodi.publish(folder, REPO, record=record)
    sent = b"".join(hub.datasets[REPO].files.values())
    secrets = [TOKEN, tmp_path.name, "clinic", "secret-test", "hidden-folder", "kept-rows", "my-scorer"]
    assert [secret for secret in secrets if secret.encode() in sent] == []
    assert tables(hub)["en-hi"].schema.metadata is None
    assert r"&lt;b&gt;\[x\](http\://x.invalid)" in card_of(hub).text
    assert "kept 29 rows, and the corpus has 28" in caplog.text and "not the number" in card_of(hub).text


def test_publishing_again_removes_only_the_languages_that_are_gone(hub, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)
    hub.datasets[REPO] = Repo({"data/notes.parquet.txt": b"mine"}, private=True)
    jodi.publish([*HINDI, *TAMIL], REPO)
    hub.fail("/commit/", DROP_AFTER)
    jodi.publish(HINDI, REPO)
    assert set(hub.datasets[REPO].files) == {"README.md", "data/en-hi.parquet", "data/notes.parquet.txt"}
    assert hub.datasets[REPO].commits == 2


def test_a_dry_run_sends_nothing_and_a_public_dataset_needs_the_flag(hub, tmp_path, capsys, caplog):
    scored = tmp_path / "scored.tsv"
    jodi.score_corpus([*HINDI, BAD], output=scored, model=KeepsAllButBad())
    assert main(["publish", str(scored), "--repo-id", REPO, "--dry-run"]) == 0
    shown = capsys.readouterr().out
    assert all(
        text in shown for text in ("(private)", "data/en-hi.parquet", "rejected 1 of", "| score | double |")
    )
    assert hub.requests == []
    hub.datasets[REPO] = Repo()
    with pytest.raises(jodi.JodiError, match="--public"):
        jodi.publish(scored, REPO)
    assert not hub.datasets[REPO].files and not hub.blobs


def test_mistakes_are_named_before_anything_is_sent(hub, corpus, tiny_run, tmp_path):
    broken = tmp_path / "broken.tsv"
    broken.write_bytes(corpus.read_bytes() + b"caf\xe9\tx\n")
    (tmp_path / "other.json").write_text("{}")
    for source, options, message in (
        (broken, {}, "line 122 cannot be read"),
        (write_pairs(tmp_path / "empty.tsv", []), {}, "no sentence pair"),
        ("nobody/nothing", {}, "no such file"),
        (corpus, {"record": tmp_path / "other.json"}, "not a record"),
        (corpus, {"encoder": "asha/encoder"}, "--encoder is not for a corpus"),
        (tiny_run, {"license": "mit"}, "--license is not for a run"),
        # Its Parquet files hold sentences that were never meant to be published.
        (tiny_run.parent, {}, "Name one of them"),
    ):
        with pytest.raises(jodi.JodiError, match=message):
            jodi.publish(source, REPO, **options)
    assert hub.requests == []
