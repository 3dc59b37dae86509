import json
import os
import sys
import zipfile

import pytest

from jodi.cli.main import COMMANDS, main
from jodi.training.recipe import all_keys, recipe_names
from loopback_hub import TOKEN, LoopbackHub
from support import ROOT, program, record_of, run_command, sample_pairs


def test_train_evaluate_and_publish_as_the_readme_gives_them(tiny_model, unseen_corpus, tmp_path):
    for launcher in ("train.py", "evaluate.py", "publish.py"):
        (tmp_path / launcher).write_bytes((ROOT / launcher).read_bytes())
    with LoopbackHub() as hub:
        hub.add_model("l3cube-pune/hindi-bert-v2", tiny_model)
        hub.add_bpcc(sample_pairs()[:80], [])
        env = {
            name: value for name, value in os.environ.items() if not name.startswith(("HF_", "JODI_", "OMP_"))
        }
        env |= {
            "HF_ENDPOINT": hub.url,
            "HF_HOME": str(tmp_path / "home"),
            "HF_TOKEN": TOKEN,
            "HF_HUB_DISABLE_XET": "1",
        }
        run_command(
            program("accelerate"), "launch", "train.py", "--recipe", "hindbert", cwd=tmp_path, env=env
        )
        run_command(sys.executable, "evaluate.py", cwd=tmp_path, env=env)
        run_command(
            sys.executable, "publish.py", "runs/hindbert", "--repo-id", "asha/hindbert", cwd=tmp_path, env=env
        )
        env["HF_HOME"] = str(tmp_path / "empty")
        run_command(
            program("jodi"),
            "evaluate",
            "asha/hindbert",
            "--data",
            unseen_corpus,
            "--output-dir",
            "hub",
            cwd=tmp_path,
            env=env,
        )

    record = record_of(tmp_path / "runs/hindbert")
    assert record["history"][-1]["epoch"] == 3
    if hasattr(os, "sched_getaffinity") and "threads" in record["hardware"]["device"]:
        assert record["hardware"]["device"].endswith(f" {len(os.sched_getaffinity(0))} threads")
    assert "| 0.9683 | 0.9690 | 0.1217 | 0.1211 | same corpus, BPCC |" in (
        tmp_path / "reports/report.md"
    ).read_text("utf-8")
    card = hub.models["asha/hindbert"].files["README.md"].decode()
    assert "base_model: l3cube-pune/hindi-bert-v2" in card and "- ai4bharat/BPCC" in card
    summary = json.loads((tmp_path / "hub/metrics.json").read_bytes())
    assert (summary["data"]["examples"], summary["data"]["overlap_not_checked"]) == (80, ["asha/hindbert"])
    assert [view["stage"] for view in summary["embeddings"]] == ["before", "before", "after", "after"]


def test_help_and_the_readers_load_no_heavy_library():
    script = f"""
import contextlib, sys
from jodi.cli.main import main
for arguments in [[], *([name] for name in {list(COMMANDS)})]:
    with contextlib.suppress(SystemExit):
        main([*arguments, "--help"])
import jodi.corpus.store, jodi.corpus.splits
assert not {{"torch", "transformers", "evaluate", "datasets"}} & set(sys.modules)
"""
    shown = run_command(sys.executable, "-c", script).stdout
    assert all(
        f"--{key}".replace("_", "-") in shown for key in all_keys().keys() - {"published", "data_origin"}
    )


def test_nothing_phones_home():
    script = """
import jodi, datasets.config, huggingface_hub.constants
print(datasets.config.HF_UPDATE_DOWNLOAD_COUNTS, huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY)
"""
    env = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    assert run_command(sys.executable, "-c", script, env=env).stdout.split() == ["False", "True"]


def test_flags_win_over_the_recipe(monkeypatch):
    given = {}
    monkeypatch.setattr("jodi.training.train.train", lambda **settings: given.update(settings))
    assert (
        main(
            [
                "train",
                "--recipe",
                "demo",
                "--data",
                "a",
                "b",
                "--lora",
                "--no-freeze-embeddings",
                "--max_rows=9",
            ]
        )
        == 0
    )
    assert given == {
        "recipe": "demo",
        "data": ["a", "b"],
        "lora": True,
        "freeze_embeddings": False,
        "max_rows": "9",
    }


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train --recipe demo --lerning-rate 1", "Did you mean --learning-rate?"),
        ("train --recipe demo --per-device-train-batch-size 8", "Did you mean --batch-size?"),
        ("train --recipe demo --seed x", "seed: Input should be a valid integer"),
        ("train --recipe demo --data nothing.tsv", "nothing.tsv: no such file"),
        ("train --recipe demo --src-file a.en", "go together"),
        ("train --recipe demo --model ./nothing", "./nothing"),
        ("evaluate", "no finished run"),
        ("evaluate runs/nothing", "not a run folder"),
        ("evaluate --ouput-dir x", "Did you mean --output-dir?"),
    ],
)
def test_a_mistake_gets_a_few_lines_and_leaves_nothing(arguments, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(arguments.split()) == 1
    shown = capsys.readouterr()
    assert message in shown.err and len(shown.err.splitlines()) <= 3
    assert not shown.out and not list(tmp_path.iterdir())


def test_an_installed_wheel_trains_the_demo_recipe(tiny_model, tmp_path):
    run_command(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        names = set(wheel.namelist())
    assert {f"jodi/recipes/{name}.yaml" for name in recipe_names()} <= names
    assert {"jodi/page.css", "jodi/report/page.html", "jodi/tasks/pairs/card.md"} <= names
    script = f"import jodi; print(jodi.__file__); jodi.train('demo', model={str(tiny_model)!r}, max_steps=1)"
    done = run_command(
        sys.executable, "-c", script, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    )
    assert done.stdout.startswith(str(tmp_path / "site"))
    assert record_of(tmp_path / "runs/demo")["data"]["rows_read"] == len(sample_pairs())
