"""What the command line does when the machine is at fault: a full disk, or a stream with no Indic script."""

import io
import sqlite3
import sys
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import pyarrow.parquet
import pytest
import safetensors.numpy
import tokenizers
import torch

from jodi.cli.main import COMMANDS, main

resource = pytest.importorskip("resource")
NUMBERS = np.random.default_rng(0).random(100_000)


def fill_database(path):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE data (value)")
        database.executemany("INSERT INTO data VALUES (?)", zip(NUMBERS.tolist()))


WRITERS = {
    "python": lambda path: Path(path).write_bytes(NUMBERS.tobytes()),
    "numpy": lambda path: np.save(path, NUMBERS),
    "torch": lambda path: torch.save(torch.from_numpy(NUMBERS), path),
    "safetensors": lambda path: safetensors.numpy.save_file({"numbers": NUMBERS}, path),
    "pyarrow": lambda path: pyarrow.parquet.write_table(pyarrow.table({"numbers": NUMBERS}), path),
    "tokenizers": lambda path: tokenizers.Tokenizer(
        tokenizers.models.WordLevel({str(number): number for number in range(50_000)}, "0")
    ).save(path),
    "sqlite": fill_database,
}


@pytest.mark.parametrize("library", WRITERS)
def test_a_full_disk_is_one_line_whichever_library_meets_it(library, tmp_path, monkeypatch, capsys):
    def run(_):
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, limits[1]))
        try:
            WRITERS[library](str(tmp_path / "file"))
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    monkeypatch.setattr("jodi.cli.score.run", run)
    assert main(["score", "in.tsv"]) == 1
    (message,) = capsys.readouterr().err.splitlines()
    assert "disk seems to be full" in message


def test_another_error_keeps_its_traceback(monkeypatch):
    monkeypatch.setattr("jodi.cli.score.run", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        main(["score", "in.tsv"])


@pytest.mark.parametrize("arguments", [*([name, "--help"] for name in COMMANDS), ["score", "in.tsv"]])
def test_a_cp1252_stream_gets_utf8(arguments, monkeypatch):
    monkeypatch.setattr("jodi.cli.score.run", lambda _: print("चाय"))
    monkeypatch.setattr(sys, "stdout", stream := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    with suppress(SystemExit):
        main(arguments)
    stream.flush()
    assert stream.buffer.getvalue().decode().startswith(("usage", "चाय"))
