"""The text work runs ahead of the model in other processes, and the result is that of one process."""

import os
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import stand_in
from stand_in import GOOD, StandIn, numbered, written

from jodi import JodiError, filter_corpus
from jodi.jobs.lookahead import Lookahead

IN = Path("in.tsv")
# No main guard, and a screen that only this script defines, as in a notebook.
SCRIPT = """
import os, signal, stand_in, jodi
print("started", flush=True)

class Scorer(stand_in.StandIn):
    screen = staticmethod(lambda pairs: (os.getpid(), pairs))

    def assess(self, screened):
        print("in a worker:", screened[0] != os.getpid(), flush=True)
        os.kill(os.getpid(), signal.SIGKILL)

jodi.score_corpus("in.tsv", output="out.tsv", model=Scorer())
"""


@pytest.fixture(autouse=True)
def _small_chunks(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr("jodi.jobs.runner.CHUNK_ROWS", 8)


def test_a_gpu_gets_workers_once_the_input_proves_large(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr("loky.cpu_count", lambda: 3)
    written(IN, numbered(150) + "broken\n" + numbered(170))
    settings = {"exclude": written(Path("test.en"), "Pupil 149 got grade 13\n"), "keep_top": "50%"}
    expected = filter_corpus(
        IN, output="a.tsv", rejected="a-rest.tsv", model=(alone := StandIn()), **settings
    )
    assert alone.screened_in == {os.getpid()}

    monkeypatch.setattr("jodi.runtime.hardware.choose_device", lambda: SimpleNamespace(type="cuda"))
    filter_corpus(written(Path("small.tsv"), numbered(60)), output="c.tsv", model=(small := StandIn()))
    assert small.screened_in == {os.getpid()}
    found = filter_corpus(IN, output="b.tsv", rejected="b-rest.tsv", model=(helped := StandIn()), **settings)
    assert helped.screened_in - {os.getpid()}
    assert (found, helped.scored) == (expected, alone.scored)
    for name in ("a.tsv", "a-rest.tsv"):
        assert Path(name).read_bytes() == Path(f"b{name[1:]}").read_bytes()


def test_a_worker_s_refusal_stops_the_job(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("JODI_WORKERS", "1")
    with pytest.raises(JodiError, match="Cannot judge Klingon"):
        filter_corpus(written(IN, f"{numbered(50)}Klingon {GOOD}\n"), output="out.tsv", model=StandIn())
    assert not Path("out.tsv").exists()


def test_work_runs_only_so_far_ahead_and_a_lost_worker_is_named(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("JODI_WORKERS", "1")
    lookahead, chunks = Lookahead(), iter(range(100))
    try:
        worker = lookahead.screened(lambda _: os.getpid(), None)()
        assert next(lookahead.map(str, chunks, abs)) == (0, "0")
        assert next(chunks) == lookahead.depth + 1
        os.kill(worker, signal.SIGKILL)
        with pytest.raises(JodiError, match="worker process was lost"):
            list(lookahead.map(str, chunks, abs))
    finally:
        lookahead.close()


def test_a_script_is_not_run_again_and_its_workers_die_with_it() -> None:
    written(IN, numbered(10))
    paths = os.pathsep.join([str(Path(stand_in.__file__).parent), *sys.path])
    # This returns only when every process that holds the pipe has gone.
    done = subprocess.run(
        [sys.executable, written(Path("script.py"), SCRIPT)],
        env=os.environ | {"JODI_WORKERS": "1", "PYTHONPATH": paths},
        capture_output=True,
        timeout=120,
    )
    assert done.stdout == b"started\nin a worker: True\n", done.stderr
