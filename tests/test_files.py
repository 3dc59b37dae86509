import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from jodi.files import BusyError, cached, locked, replacing


def write_folder(folder, text="whole"):
    (folder / "inner").mkdir(parents=True)
    (folder / "keys.bin").write_text(text)
    (folder / "inner" / "rows").write_text(text * 2)


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_held_lock_refuses_a_second_holder_and_leaves_no_file(tmp_path):
    with (
        locked(tmp_path / "lock"),
        pytest.raises(BusyError, match="taken"),
        locked(tmp_path / "lock", "taken"),
    ):
        pass
    assert not list(tmp_path.iterdir())


def test_a_folder_is_replaced_only_by_a_finished_one(tmp_path):
    write_folder(tmp_path / "run", "old")
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "run") as draft:
        write_folder(draft, "new")
        raise KeyboardInterrupt
    assert (tmp_path / "run/keys.bin").read_text() == "old"
    with replacing(tmp_path / "run") as draft:
        write_folder(draft, "new")
    assert (tmp_path / "run/keys.bin").read_text() == "new"
    assert [path.name for path in tmp_path.iterdir()] == ["run"]


def test_a_folder_that_a_kill_left_aside_comes_back(tmp_path):
    write_folder(tmp_path / ".run.previous", "old")
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "run"):
        raise KeyboardInterrupt
    assert (tmp_path / "run/keys.bin").read_text() == "old"


def test_many_callers_build_an_entry_once(tmp_path):
    builds = []

    def build(draft):
        builds.append(draft)
        write_folder(draft)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: cached(tmp_path / "entry", build), range(8)))
    assert len(builds) == 1


@pytest.mark.parametrize("build", [write_folder, lambda draft: draft.write_text("whole")])
@pytest.mark.parametrize("seed", range(12))
def test_a_damaged_entry_is_built_again(tmp_path, build, seed):
    cached(tmp_path / "entry", build)
    whole, chance = contents(tmp_path), random.Random(seed)
    name = chance.choice(sorted(whole))
    if seed % 3 == 0:
        (tmp_path / name).unlink()
    elif seed % 3 == 1:
        (tmp_path / name).write_bytes(whole[name][: chance.randrange(len(whole[name]))])
    else:
        (tmp_path / name).write_bytes(b"\xff" + whole[name][1:])
    cached(tmp_path / "entry", build)
    assert contents(tmp_path) == whole
