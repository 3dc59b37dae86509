import os

import pytest
from hypothesis import settings

from support import TINY, build_tiny_model, sample_pairs, write_pairs

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
os.environ["HF_DATASETS_DISABLE_PROGRESS_BARS"] = "1"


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
        monkeypatch.setenv("HF_TOKEN", TOKEN)
        yield server
