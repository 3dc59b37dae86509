from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def _in_empty_folder(
    tmp_path: Path, tmp_path_factory: pytest.TempPathFactory, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JODI_CACHE", str(tmp_path_factory.mktemp("cache")))
