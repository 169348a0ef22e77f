import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import pytest
from scipy.stats import binomtest

import minesweep_np as ms
from minesweep_np.experiments import win_rates


def test_a_coin_flip_is_won_half_the_time():
    result = ms.win_rate((2, 3, 1), 4000, rule="zero", rng=0)
    assert result.stderr == pytest.approx(0.5 / 4000**0.5, rel=0.01)
    assert abs(result.rate - 0.5) < 3 * result.stderr


def test_a_seed_gives_one_result_whatever_runs_it(monkeypatch):
    monkeypatch.setattr(win_rates, "BLOCK_CELLS", 8100)
    serial = ms.win_rate("beginner", 450, rng=1)
    assert serial.n == 450
    assert ms.win_rate("beginner", 450, rng=1, workers=2) == serial
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as processes:
        assert ms.win_rate("beginner", 450, rng=1, executor=processes) == serial


def test_expert_is_won_as_often_as_the_manual_says():
    result = ms.win_rate("expert", 8000, strategy="safest", rng=0)
    assert abs(result.rate - 0.3839) < 3 * result.stderr


@pytest.mark.parametrize(("n", "wins"), [(20, 20), (20, 0), (1, 1), (1000, 407)])
def test_the_interval_is_wilsons(n, wins):
    expected = binomtest(wins, n).proportion_ci(method="wilson")
    assert ms.WinRate(n, wins).interval == pytest.approx(expected, abs=1e-15)


def test_a_few_wins_are_no_certainty():
    assert repr(ms.WinRate(20, 20)).endswith("95% interval 83.89% to 100.00%>")
