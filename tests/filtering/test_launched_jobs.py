"""Real processes under `accelerate launch`, on loopback."""

import os
import socket
import subprocess
import sys
from collections import Counter
from pathlib import Path

import stand_in
from stand_in import StandIn, numbered, written

from jodi import filter_corpus, score_corpus

LOG = Path("scored.log")


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def launch(port: int, *arguments: str, folder: Path = Path(), **variables: str) -> subprocess.Popen[str]:
    launcher = [sys.executable, "-m", "accelerate.commands.launch", "--multi_gpu", "--num_processes", "2"]
    address = ["--main_process_ip", "127.0.0.1", "--main_process_port", str(port)]
    loopback = "lo0" if sys.platform == "darwin" else "lo"
    variables |= {
        "GLOO_SOCKET_IFNAME": loopback,
        "CUDA_VISIBLE_DEVICES": "",
        "SCORED_LOG": str(LOG.resolve()),
    }
    return subprocess.Popen(
        [*launcher, *address, *arguments],
        cwd=folder,
        env=os.environ | variables,
        stderr=subprocess.PIPE,
        text=True,
    )


def finished(launcher: subprocess.Popen[str]) -> tuple[int, str]:
    try:
        messages = launcher.communicate(timeout=300)[1]
    finally:
        launcher.terminate()
    return launcher.returncode, messages


def scored_by_rank() -> Counter[str]:
    counts: Counter[str] = Counter()
    for rank, pairs in map(str.split, LOG.read_text().splitlines()):
        counts[rank] += int(pairs)
    LOG.unlink()
    return counts


def test_a_job_that_lost_a_worker_is_finished_by_two_machines() -> None:
    written(Path("in.tsv"), numbered(5000) + "broken\n" + numbered(10))
    filter_corpus("in.tsv", output="alone.tsv", rejected="alone-rest.tsv", model=StandIn())
    job = [stand_in.__file__, "in.tsv", "out.tsv", "rest.tsv"]

    status, messages = finished(launch(free_port(), *job, DOOMED_RANK="1"))
    assert status != 0
    assert not Path("out.tsv").exists()
    assert scored_by_rank()["1"] == 1024, messages

    # The second machine has no copy of the files.
    Path("elsewhere").mkdir()
    port = free_port()
    machines = [
        launch(port, "--num_machines", "2", "--machine_rank", str(rank), *job, folder=Path(folder))
        for rank, folder in enumerate([".", "elsewhere"])
    ]
    for status, messages in [finished(machine) for machine in machines]:
        assert status == 0, messages
    assert scored_by_rank() == {"0": 5000 - 3 * 1024, "1": 1024}
    assert Path("out.tsv").read_bytes() == Path("alone.tsv").read_bytes()
    assert Path("rest.tsv").read_bytes() == Path("alone-rest.tsv").read_bytes()


def test_the_command_gives_one_process_s_scores_with_a_real_model(tiny_run: Path) -> None:
    written(Path("in.tsv"), numbered(1100))
    score_corpus("in.tsv", output="alone.tsv", model=tiny_run)
    command = ["-m", "jodi", "score", "in.tsv", "-o", "out.tsv", "--model", str(tiny_run)]
    status, messages = finished(launch(free_port(), *command))
    assert (status, messages.count("Kept ")) == (0, 1), messages
    assert Path("out.tsv").read_bytes() == Path("alone.tsv").read_bytes()
