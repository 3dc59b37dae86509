import random

import jodi
from jodi.mining import embeddings
from kills import calls_made, damage, killed_at
from support import sample_pairs


def test_kills_and_damage_at_random_points_change_no_byte(tiny_model, tmp_path, monkeypatch):
    monkeypatch.setattr(embeddings, "SHARD_ROWS", 8)
    sides = [tmp_path / "en.txt", tmp_path / "hi.txt"]
    for side, path in enumerate(sides):
        path.write_text("\n".join(pair[side] for pair in sample_pairs()[:30]), encoding="utf-8")

    def job(folder):
        output = tmp_path / folder / "mined.tsv"
        jodi.mine(*sides, output=output, lines=True, plain=True, encoder=str(tiny_model), threshold=0)

    job("whole")
    calls, chance = calls_made(lambda: job("whole")), random.Random(0)
    for trial in ("first", "second", "third"):
        for _ in range(3):
            killed_at(chance.randrange(calls), lambda trial=trial: job(trial))
            damage(tmp_path / trial, chance)
        job(trial)
        assert [path.name for path in (tmp_path / trial).iterdir()] == ["mined.tsv"]
        assert (tmp_path / trial / "mined.tsv").read_bytes() == (tmp_path / "whole/mined.tsv").read_bytes()
