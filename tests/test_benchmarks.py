"""How the benchmarks are chosen and reported. No time is judged here."""

import os
import subprocess
import sys
from pathlib import Path

from benchmarks.table import Lap, duration, ratio_table


def run_benchmarks(*options):
    command = [sys.executable, "-m", "pytest", "benchmarks", "-p", "no:cacheprovider", *options]
    root = Path(__file__).parents[1]
    # pytest-benchmark times nothing in a process that it takes for one of xdist's workers.
    env = {name: value for name, value in os.environ.items() if "XDIST" not in name}
    return subprocess.check_output(command, cwd=root, env=env, encoding="utf-8")


ONE_SMALL_CASE = "-k", "test_count and 9-0.01-int8"


def test_a_run_ends_with_the_ratios_and_no_wider_table():
    lines = run_benchmarks(*ONE_SMALL_CASE).splitlines()
    assert lines[-4].split() == ["workload", "loop", "ndimage", "ratio", "packed", "ratio"]
    assert lines[-3].count("×") == 2
    assert not any("StdDev" in line or "warmup_iterations" in line for line in lines)


def test_an_option_for_the_usual_tables_brings_them_back():
    assert "StdDev" in run_benchmarks(*ONE_SMALL_CASE, "--benchmark-columns=min,stddev")


def test_the_full_grid_is_an_option():
    headlines = run_benchmarks("--collect-only", "-q")
    assert "int64" not in headlines
    assert "test_peers" not in headlines
    assert "int64" in run_benchmarks("--collect-only", "-q", "--full-grid")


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
