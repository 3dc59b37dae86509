import pytest

from jodi.catch_rates import catch_rates, caught_at_95


def test_the_cut_keeps_95_percent_of_true_pairs():
    true = [step / 100 for step in range(100)]
    assert caught_at_95(true, [0.0, 0.045, 0.05, 0.9]) == 0.5


def test_false_pairs_tied_with_the_cut_count_as_the_true_ones_there_do():
    true = [0.0] * 10 + [0.9] * 90
    assert caught_at_95(true, [0.0] * 4) == pytest.approx(0.5)
    assert caught_at_95([0.5] * 100, [0.5] * 7) == pytest.approx(0.05)


def test_rates_go_by_kind():
    rates = catch_rates(["true"] * 20 + ["copy", "name"], [0.8] * 20 + [0.0, 0.6], 0.5)
    assert rates["true_kept"] == 1
    assert rates["kinds"]["copy"] == {"examples": 1, "caught": 1, "caught_at_95": 1}
    assert rates["kinds"]["name"] == {"examples": 1, "caught": 0, "caught_at_95": 1}
