"""How the benchmarks are chosen and reported. No time is judged here."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.table import Lap, duration, ratio_table
from minesweep_np.base.clock import race_clock

ROOT = Path(__file__).parents[1]


@pytest.fixture
def run(tmp_path):
    """Run a copy of the benchmarks. Return what it prints, if it ends with that `status`."""
    shutil.copytree(ROOT / "benchmarks", tmp_path / "benchmarks")
    shutil.copy(ROOT / "pyproject.toml", tmp_path)

    def run(*options, status=0, addopts="--benchmark-max-time=0.001"):
        # pytest-benchmark times nothing in a process that it takes for one of xdist's workers.
        env = {name: value for name, value in os.environ.items() if "XDIST" not in name}
        done = subprocess.run(
            [sys.executable, "-m", "pytest", "benchmarks", *options],
            cwd=tmp_path,
            env=env | {"PYTEST_ADDOPTS": addopts, "COLUMNS": "200"},
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run


ONE_SMALL_CASE = "-k", "test_count and 9-0.01-int8"


def test_a_run_ends_with_the_ratios_and_no_wider_table(run):
    lines = run(*ONE_SMALL_CASE).splitlines()
    assert lines[-4].split() == ["workload", "loop", "ndimage", "ratio", "packed", "ratio"]
    assert lines[-3].count("×") == 2
    assert not any("StdDev" in line or "warmup_iterations" in line for line in lines)


def test_an_option_for_the_usual_tables_brings_them_back(run):
    assert "StdDev" in run(*ONE_SMALL_CASE, "--benchmark-columns=min,stddev")


def test_the_full_grid_is_an_option(run):
    headlines = run("--collect-only", "-q")
    assert "int64" not in headlines
    assert "test_peers" not in headlines
    assert "int64" in run("--collect-only", "-q", "--full-grid")


OWN_BENCHMARK = "def test_mine(benchmark):\n    benchmark(sum, range(9))\n"


def options_of(path):
    return {one["name"]: one["options"] for one in json.loads(path.read_text())["benchmarks"]}


def test_a_benchmark_of_ones_own_is_collected_and_shown_and_keeps_the_wall_clock(run, tmp_path):
    (tmp_path / "benchmarks" / "test_mine.py").write_text(OWN_BENCHMARK)
    chosen = "-k", "test_mine or test_count and 9-0.01-int8-loop"
    printed = run(*chosen, "--benchmark-json=run.json", addopts="")
    assert printed.count("StdDev") == 1
    assert "\ntest_mine " in printed
    options = options_of(tmp_path / "run.json")
    assert (options["loop"]["timer"], options["loop"]["max_time"]) == (race_clock.__name__, 0.5)
    assert options["test_mine"]["timer"] == "perf_counter"


def test_the_users_options_win_and_a_gate_in_the_environment_can_fail(run, tmp_path):
    run(*ONE_SMALL_CASE, "--benchmark-autosave", "--benchmark-timer=time.perf_counter")
    (path,) = (tmp_path / ".benchmarks").rglob("*.json")
    options = options_of(path)["loop"]
    assert (options["timer"], options["max_time"]) == ("perf_counter", 0.001)
    saved = json.loads(path.read_text())
    for result in saved["benchmarks"]:
        result["stats"]["min"] = 1e-12
    path.write_text(json.dumps(saved))
    gate = "--benchmark-max-time=0.001 --benchmark-compare --benchmark-compare-fail=min:5%"
    assert "regressed" in run(*ONE_SMALL_CASE, addopts=gate, status=1)


IN_PLACE = """
import minesweep_np as ms
def reveal(board, row, col):
    assert board[row, col] == 0 == board.max()
    ms.reveal(board, row, col, out=board)
"""
ON_LISTS_AND_RECURSIVE = """
from minesweep_np import reveal
def revealMinesweeper(board, row, col):
    assert type(board) is list
    return reveal(board, row, col) if len(board) < 10 else revealMinesweeper(board, row, col)
"""
WRONG = """
import minesweep_np as ms
def reveal(board, row, col):
    board = ms.reveal(board, row, col)
    board[2:, 3] = 9
    return board
"""


@pytest.mark.parametrize(
    ("source", "status", "words"),
    [
        (IN_PLACE, 0, ["yours  ratio", "2 passed"]),
        (ON_LISTS_AND_RECURSIVE, 1, ["yours  ratio", "RecursionError", "1 failed, 1 passed"]),
        (WRONG, 1, ["has 9 at (2, 3), where the loop has", "2 failed"]),
        ("def solve(): ...", 4, ["has neither reveal"]),
    ],
    ids=["in place", "recursive", "wrong", "no solution"],
)
def test_your_own_solution_is_checked_and_raced(source, status, words, run, tmp_path):
    (tmp_path / "mine.py").write_text(source)
    printed = run("--yours", "mine.py", "-k", "0.2-int8-yours", status=status)
    assert [word for word in words if word not in printed] == []


def test_each_baseline_has_a_row_and_laps_give_their_median():
    ours = [Lap("flood", "ours", False, seconds) for seconds in (1e-3, 2e-3, 9e-3)]
    rivals = [Lap("flood", "slow", True, 0.05), Lap("flood", "quick", True, 1e-3)]
    assert ratio_table([*ours, *rivals, Lap("alone", "ours", False, 1.0)]) == [
        "workload  baseline  its time  ours  ratio",
        "flood     quick         1 ms  2 ms  0.50×",
        "          slow         50 ms  2 ms    25×",
        "alone                          1 s",
    ]


def test_a_time_never_rounds_to_a_thousand():
    assert [duration(0.9999e-3), duration(0.9994e-3)] == ["1 ms", "999 µs"]
