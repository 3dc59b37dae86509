import os
from types import SimpleNamespace

import pytest
from hypothesis import settings

from support import TINY, build_tiny_model, sample_pairs, write_pairs
from task_support import build_tiny_translator, write_task_data

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
os.environ["HF_DATASETS_DISABLE_PROGRESS_BARS"] = "1"
# Tiny models gain nothing from threads, and on a busy machine threads that wait for each other are many times slower.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# The tests compare bytes and fork, so they see no GPU. test_gpu.py gives it back to a process of its own.
if "JODI_TEST_GPUS" not in os.environ:
    os.environ["JODI_TEST_GPUS"] = os.environ.get("CUDA_VISIBLE_DEVICES", "0")
    os.environ["CUDA_VISIBLE_DEVICES"] = ""


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JODI_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    return build_tiny_model(tmp_path_factory.mktemp("models") / "tiny")


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    return write_pairs(tmp_path_factory.mktemp("data") / "my-clinic-notes.tsv", sample_pairs()[:120])


@pytest.fixture(scope="session")
def unseen_corpus(tmp_path_factory):
    return write_pairs(tmp_path_factory.mktemp("data") / "unseen.tsv", sample_pairs()[300:340])


@pytest.fixture(scope="session")
def train_tiny(tiny_model, corpus, own_cache):
    def train(folder, **overrides):
        import jodi

        return jodi.train(
            "mbert", **TINY | {"model": tiny_model, "data": corpus, "output_dir": folder} | overrides
        )

    return train


@pytest.fixture(scope="session")
def tiny_run(train_tiny, tmp_path_factory):
    return train_tiny(tmp_path_factory.mktemp("runs") / "tiny")


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A Hub on loopback, which the real client in this process talks to."""
    from huggingface_hub import constants

    from loopback_hub import TOKEN, LoopbackHub

    with LoopbackHub() as server:
        monkeypatch.setattr(constants, "ENDPOINT", server.url)
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", server.url + "/{repo_id}/resolve/{revision}/{filename}"
        )
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub-cache"))
        monkeypatch.setattr(constants, "HF_TOKEN_PATH", str(tmp_path / "no-token"))
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", True)
        # transformers keeps a client, and with it the first endpoint that it met.
        monkeypatch.setattr("transformers.utils.hub._hf_api", None)
        monkeypatch.setenv("HF_TOKEN", TOKEN)
        yield server


@pytest.fixture(scope="session")
def tiny_translators(tmp_path_factory):
    folder = tmp_path_factory.mktemp("translators")
    return {kind: build_tiny_translator(folder / kind, kind) for kind in ("t5", "mt5", "nllb")}


@pytest.fixture(scope="session")
def tiny_similarity(tiny_model, own_cache):
    """Translations are compared by the tiny encoder, so that nothing is downloaded."""
    from jodi.encoding.sentences import SentenceEncoder

    encoder = SentenceEncoder.load(str(tiny_model))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("jodi.tasks.translation.metrics.SentenceEncoder", SimpleNamespace(load=lambda: encoder))
        yield encoder


@pytest.fixture(scope="session")
def train_task(tiny_model, tiny_translators, tiny_similarity, tmp_path_factory):
    recipes = {
        "tagging": "hinglish-lid",
        "classification": "hinglish-sentiment",
        "translation": "hinglish-t5",
    }
    folder = tmp_path_factory.mktemp("task-data")
    data = {task: write_task_data(task, folder / f"my-{task}", 120) for task in recipes}

    def train(task, output_dir, recipe=None, **overrides):
        import jodi

        settings = {
            "model": tiny_translators["t5"] if task == "translation" else tiny_model,
            "data": data[task],
            "output_dir": output_dir,
            "learning_rate": 5e-3,
            "embedding_learning_rate": 2e-2,
            "batch_size": 16,
            "num_train_epochs": 2,
            "spelling_variants": 0,
            "blend_linear": False,
            "test_size": 0.1,
            "validation_size": 0.1,
            "precision": "fp32",
        }
        return jodi.train(recipe or recipes[task], **settings | overrides)

    return train


@pytest.fixture(scope="session")
def task_runs(train_task, tmp_path_factory):
    folder = tmp_path_factory.mktemp("task-runs")
    tasks = ("tagging", "classification", "translation")
    return {task: train_task(task, folder / task, num_train_epochs=10) for task in tasks}
