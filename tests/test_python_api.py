import ast
import os
import re
import sys
from importlib.metadata import version
from pathlib import Path

import pytest
import yaml

import jodi
from jodi.opusfilter import JodiFilter
from jodi.scoring.verdicts import Assessment
from support import ROOT, run_command

PAGE = (ROOT / "docs/python.md").read_text(encoding="utf-8")
GOOD, BAD = ("The tea is hot.", "चाय गरम है।"), ("A bad row.", "बारिश हो रही है।")


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def test_every_public_name_is_listed_typed_and_documented():
    tree = ast.parse(Path(jodi.__file__).read_text(encoding="utf-8"))
    typed = {
        name.asname: node.module
        for node in ast.walk(tree)
        if isinstance(node, ast.ImportFrom)
        for name in node.names
        if name.asname
    }
    assert typed == {name: getattr(jodi, name).__module__ for name in jodi.__all__}
    assert {*jodi.__all__, "__version__"} <= set(dir(jodi)) and "os" not in dir(jodi)
    assert [name for name in jodi.__all__ if f"{name}`" not in PAGE] == []
    assert jodi.__version__ == version("jodi")


def test_importing_jodi_imports_no_library():
    code = "import sys, jodi; dir(jodi); print({'numpy', 'torch', 'importlib.metadata'} & set(sys.modules))"
    assert run_command(sys.executable, "-c", code).stdout.strip() == "set()"


_CHECKS = """
assert max(abs(score - verdict.score) for score, verdict in zip(mapped["score"], verdicts)) < 0.02


def cache_of(scorer):
    return dataset.map(add_scores, batched=True, fn_kwargs={"scorer": scorer}, num_proc=2).cache_files


assert cache_of(jodi.Scorer()) == cache_of(scorer) == mapped.cache_files != []
assert cache_of(jodi.Scorer(checks=False)) != mapped.cache_files
"""


@pytest.mark.real_model
def test_the_examples_run_and_a_mapped_dataset_is_cached(tmp_path):
    """As a script, and with two threads, since a process that has used them can hang its forks."""
    (tmp_path / "page.py").write_text("\n".join([*examples("python"), _CHECKS]), encoding="utf-8")
    threads = {"OMP_NUM_THREADS": "2", "MKL_NUM_THREADS": "2"}
    run_command(sys.executable, "page.py", cwd=tmp_path, env=os.environ | threads)


class _Scorer:
    """Scores 0.1 for `bad`, and else 0.9."""

    screen = list

    def __init__(self, model, threshold=0.5):
        self.model, self.threshold, self.samples = model, threshold, []

    def prepare(self, sample):
        self.samples.append(sample)

    def assess(self, pairs):
        return [Assessment(0.1 if "bad" in pair.src else 0.9, True, "") for pair in pairs]


@pytest.fixture
def stand_in(monkeypatch):
    monkeypatch.setitem(vars(jodi), "Scorer", _Scorer)


def test_the_real_opusfilter_runs_the_documented_configuration(stand_in, tmp_path):
    from opusfilter import CLEAN_HIGH, FilterABC
    from opusfilter.opusfilter import OpusFilter

    for name, side in zip(("corpus.en", "corpus.hi"), zip(GOOD, BAD, GOOD, strict=True), strict=True):
        (tmp_path / name).write_text("\n".join(side) + "\n", encoding="utf-8")

    def step(kind, **changes):
        parameters = yaml.safe_load(examples("yaml")[0])["steps"][0]["parameters"] | changes
        return {"type": kind, "parameters": {key: value for key, value in parameters.items() if value}}

    steps = [
        step("filter"),
        step("filter", outputs=["bad.en", "bad.hi"], filterfalse=True),
        step("score", outputs=None, output="scores.jsonl"),
    ]
    OpusFilter({"common": {"output_directory": str(tmp_path)}, "steps": steps}).execute_steps()
    assert (tmp_path / "clean.hi").read_text(encoding="utf-8").splitlines() == [GOOD[1], GOOD[1]]
    assert (tmp_path / "bad.en").read_text().splitlines() == [BAD[0]]
    scores = [
        yaml.safe_load(line)["JodiFilter"] for line in (tmp_path / "scores.jsonl").read_text().splitlines()
    ]
    assert scores == [0.9, 0.1, 0.9]
    assert JodiFilter.score_direction == CLEAN_HIGH
    assert {name for name in vars(FilterABC) if not name.startswith("_")} <= set(dir(JodiFilter))


def test_the_filter_streams_and_settles_the_languages_once(stand_in, tmp_path):
    (tmp_path / "mine").mkdir()
    judge, pairs = JodiFilter("mine", workdir=str(tmp_path)), iter([GOOD, BAD] * 3000)
    kept = judge.filter(pairs)
    assert next(kept) == GOOD and next(pairs) == GOOD
    assert set(kept) == {GOOD} and list(judge.filterfalse([GOOD, BAD])) == [BAD]
    assert (judge._scorer.model, len(judge._scorer.samples)) == (str(tmp_path / "mine"), 1)
    with pytest.raises(jodi.JodiError, match="two inputs"):
        list(judge.score([(*GOOD, "Le thé est chaud.")]))
