import io
import multiprocessing
import sys
from concurrent.futures import (
    CancelledError,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
)
from functools import partial

import numpy as np
import psutil
import pytest
from matplotlib import pyplot
from scipy.stats import binomtest

import minesweep_np as ms
from minesweep_np import experiments
from minesweep_np.base import progress
from minesweep_np.base.threads import count_cores
from minesweep_np.boards import tally
from tests.helpers import assert_same, local_cluster, peak_bytes


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(tally, "MOST_BLOCK_BOARDS", 100)


def run(**options):
    return ms.survey("beginner", 10_050, first_click=(4, 4), rule="zero", rng=7, **options)


def assert_same_survey(found, expected):
    assert_same(found.bbbv, expected.bbbv)
    assert_same(found.openings, expected.openings)
    assert found.n == found.bbbv.sum() == found.openings.sum()


def test_a_tiny_level_has_its_exact_distribution():
    # One mine in a line of three: at an end, one opening clears the board; in the middle, 3BV is 2.
    result = ms.survey((1, 3, 1), 90_000, rng=0)
    assert result.bbbv / result.n == pytest.approx([0, 2 / 3, 1 / 3], abs=0.006)
    assert result.openings.tolist() == result.bbbv[[2, 1]].tolist()
    assert ms.survey((1, 3, 1), 50, first_click=(0, 1)).bbbv.tolist() == [0, 50]


@pytest.mark.parametrize(
    ("level", "bbbv", "error"),
    [("beginner", 15.55, 0.03), ("intermediate", 64.93, 0.07), ("expert", 173.70, 0.11)],
)
def test_mean_3bv_agrees_with_ms_toollibs(level, bbbv, error):
    result = ms.survey(level, 200_000, rng=0)
    assert abs(result.mean("bbbv") - bbbv) < 3 * np.hypot(error, result.stderr("bbbv"))


def test_a_seed_keeps_its_survey():
    assert (
        repr(run())
        == "<Survey of 10,050 boards of (9, 9, 10): bbbv 14.19 +/- 0.045, openings 2.46 +/- 0.01>"
    )


def test_summaries_are_numpys():
    result = ms.survey("expert", 37, rng=0)
    values = np.repeat(np.arange(len(result.bbbv)), result.bbbv)
    q = [0, 2.5, 33, 50, 100]
    assert result.mean("bbbv") == pytest.approx(values.mean())
    assert result.stderr("bbbv") == pytest.approx(values.std(ddof=1) / 37**0.5)
    assert result.percentile("bbbv", q) == pytest.approx(np.percentile(values, q))
    assert result.percentile("bbbv", 50) == np.median(values)
    with pytest.raises(ValueError, match="name is 'n'"):
        result.mean("n")
    with pytest.raises(ValueError, match="q is 101"):
        result.percentile("bbbv", 101)


def test_plot_draws_the_histogram():
    result = run()
    axes = result.plot("bbbv")
    shares, edges, _ = axes.patches[0].get_data()
    assert shares @ (edges[:-1] + 0.5) == pytest.approx(result.mean("bbbv"))
    assert axes.get_xlabel() == "3BV"
    pyplot.close(axes.figure)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.pyplot", None)
    monkeypatch.setitem(sys.modules, "tqdm.auto", None)
    monkeypatch.setitem(sys.modules, "tqdm.std", None)
    with pytest.raises(ImportError, match=r"minesweep_np\[plot\]"):
        run().plot("bbbv")
    with pytest.raises(ImportError, match=r"minesweep_np\[progress\]"):
        run(progress=True)


def test_a_watched_survey_runs_without_tqdm(monkeypatch):
    expected = run(progress=False)
    monkeypatch.setitem(sys.modules, "tqdm.auto", None)
    monkeypatch.setitem(sys.modules, "tqdm.std", None)
    monkeypatch.setattr(progress, "_is_watched", lambda: True)
    assert_same_survey(run(), expected)


def test_threads_and_processes_give_the_serial_result(small_blocks):
    serial = run()
    assert_same_survey(run(workers=3), serial)
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as processes:
        assert_same_survey(run(executor=processes), serial)


def test_dask_gives_the_serial_result_though_a_worker_is_lost(small_blocks, monkeypatch):
    serial = run()
    with local_cluster() as (cluster, client):
        executor = client.get_executor()
        assert_same_survey(run(executor=executor), serial)

        submit, submitted = executor.submit, []
        # Not through Dask's own handle, whose `kill` needs an event loop on this thread.
        victim = psutil.Process(cluster.workers[0].pid)

        def submit_and_kill(task):
            submitted.append(task)
            if len(submitted) == 50:
                victim.kill()
            return submit(task)

        monkeypatch.setattr(executor, "submit", submit_and_kill)
        assert_same_survey(run(executor=executor), serial)
        assert not victim.is_running()


class Stalled(Executor):
    """Runs nothing; its third task fails with `error`, every time."""

    def __init__(self, error):
        self.error, self.futures, self.tasks = error, [], []

    def submit(self, task):
        self.futures.append(Future())
        block, _ = task.args
        self.tasks.append(block)
        if block in self.tasks[2:3]:
            self.futures[-1].set_exception(self.error)
        return self.futures[-1]


@pytest.mark.parametrize(
    ("error", "tries"), [(MemoryError, 2), (KeyboardInterrupt, 1), (CancelledError, 1)]
)
def test_tasks_in_flight_are_bounded_and_cancelled_by_an_error(error, tries):
    executor = Stalled(error())
    with pytest.raises(error):
        ms.survey("expert", 10**15, executor=executor)
    assert len(executor.futures) == max(32, 2 * count_cores()) + tries - 1
    assert sum(future.cancelled() for future in executor.futures) == len(executor.futures) - tries


def fails_once(flag, views, totals, probabilities):
    if not flag.exists():
        flag.touch()
        raise MemoryError
    return ms.best_click(views, totals, strategy="safest")


@pytest.fixture(params=["dask", "threads"])
def executor(request):
    if request.param == "threads":
        with ThreadPoolExecutor(1) as threads:
            yield threads
    else:
        with local_cluster() as (_, client):
            yield client.get_executor()


def test_a_task_that_fails_once_is_run_again(executor, tmp_path):
    strategy = partial(fails_once, tmp_path / "flag")
    run = partial(ms.win_rate, (5, 5, 6), 20, rng=1, strategy=strategy)
    assert run(executor=executor) == run()


def test_a_survey_raises_if_its_executor_cancels_it():
    class Cancelling(Executor):
        def submit(self, task):
            (future := Future()).cancel()
            return future

    with pytest.raises(CancelledError):
        ms.survey("beginner", 10, executor=Cancelling())


@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_stops_an_endless_survey(workers, small_blocks, monkeypatch):
    def interrupt(*histograms):
        raise KeyboardInterrupt

    monkeypatch.setattr(tally, "_add", interrupt)
    with pytest.raises(KeyboardInterrupt):
        ms.survey("expert", 10**15, workers=workers)


def test_memory_is_constant_in_n():
    # With this seed, only the long run has a block that takes an extra round of contraction.
    few, many = (peak_bytes(lambda n=n: ms.survey("expert", n, rng=0)) for n in (20_000, 200_000))
    assert many < 1.1 * few


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("stream", "patience", "wanted", "shown"),
    [
        (Terminal, 0, None, True),
        (Terminal, 3600, None, False),
        (Terminal, 0, False, False),
        (io.StringIO, 0, None, False),
        (io.StringIO, 3600, True, True),
    ],
)
def test_a_bar_shows_for_a_long_watched_run(stream, patience, wanted, shown, monkeypatch):
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    monkeypatch.setattr(progress, "PATIENCE", patience)
    monkeypatch.setattr(sys, "stderr", stream())
    run(progress=wanted)
    assert ("100%" in sys.stderr.getvalue()) == shown


def test_bad_arguments_are_refused():
    with pytest.raises(ValueError, match="at least one board"):
        ms.survey("expert", 0)
    with pytest.raises(TypeError, match="get_executor"):
        ms.survey("expert", 1, executor=object())


def test_a_coin_flip_is_won_half_the_time():
    result = ms.win_rate((2, 3, 1), 4000, rule="zero", rng=0)
    assert result.stderr == pytest.approx(0.5 / 4000**0.5, rel=0.01)
    assert abs(result.rate - 0.5) < 3 * result.stderr


def test_a_seed_gives_one_result_whatever_runs_it(monkeypatch):
    monkeypatch.setattr(experiments, "GAME_BLOCK_CELLS", 8100)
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
