"""The suite's options and defaults, and the table of ratios that ends a run."""

from importlib.util import find_spec
from pathlib import Path

import pytest

from minesweep_np.base.clock import race_clock

from .table import Lap, ratio_table
from .yours import load_solution

LAPS = pytest.StashKey[list]()
IS_CLOCK_OURS = pytest.StashKey[bool]()
SOLUTION = pytest.StashKey[object]()

# Our defaults for pytest-benchmark's options. The peers run six laps, so each is shorter.
DEFAULTS = {"max_time": "0.5", "min_rounds": 3, "min_time": "0.00005", "timer": "time.perf_counter"}
PEERS_DEFAULTS = DEFAULTS | {"max_time": "0.15", "min_rounds": 1}
# Whoever changes one of these wants pytest-benchmark's own tables, or what is made from them.
TABLE_DEFAULTS = {"group_by": "group", "name": "normal", "sort": "min"} | dict.fromkeys(
    ["columns", "compare", "compare_fail", "cprofile", "histogram", "time_unit", "verbose"]
)


def pytest_addoption(parser, pluginmanager):
    group = parser.getgroup("minesweep_np")
    group.addoption("--yours", type=Path, metavar="FILE", help="race that file's reveal too")
    group.addoption("--full-grid", action="store_true", help="every size, density and dtype")
    group.addoption("--peers", action="store_true", help="race compiled libraries, not the loop")
    group.addoption("--gpu", action="store_true", help="race CuPy and Numba on a GPU")
    # Parsing fills in no default for these, so they stay None unless the user sets them.
    options = pluginmanager.get_plugin("pytestconfig").option
    for name in DEFAULTS:
        setattr(options, f"benchmark_{name}", None)


def pytest_configure(config):
    if not config.pluginmanager.hasplugin("benchmark"):
        raise pytest.UsageError('the benchmarks need an extra: pip install -e ".[bench]"')
    is_peers = config.getoption("peers", False)
    if is_peers and not find_spec("ms_toollib"):
        raise pytest.UsageError('--peers needs an extra: pip install -e ".[peers]"')
    if path := config.getoption("yours", None):
        config.stash[SOLUTION] = load_solution(path)
    config.stash[LAPS] = []
    config.stash[IS_CLOCK_OURS] = config.option.benchmark_timer is None
    for name, default in (PEERS_DEFAULTS if is_peers else DEFAULTS).items():
        if config.getoption(f"benchmark_{name}") is None:
            setattr(config.option, f"benchmark_{name}", default)


@pytest.hookimpl(wrapper=True)
def pytest_report_header():
    """pytest-benchmark's line is wider than a terminal."""
    lines = yield
    return [line for line in lines if not str(line).startswith("benchmark:")]


def pytest_ignore_collect(collection_path, config):
    """The scripts here, and the suites that were not asked for, may import what is missing."""
    peers, gpu = config.getoption("peers", False), config.getoption("gpu", False)
    is_wanted = {"test_methods.py": not (peers or gpu), "test_peers.py": peers, "test_gpu.py": gpu}
    is_test = any(map(collection_path.match, config.getini("python_files")))
    if collection_path.is_file() and not is_wanted.get(collection_path.name, is_test):
        return True
    return None


def pytest_collection_modifyitems(config, items):
    unasked = [name for name in ("full_grid", "yours") if not config.getoption(name, None)]
    left_out = [item for item in items if any(map(item.get_closest_marker, unasked))]
    config.hook.pytest_deselected(items=left_out)
    items[:] = [item for item in items if item not in left_out]

    for item in items:
        is_race = "measure" in getattr(item, "fixturenames", ())
        if is_race and config.stash[IS_CLOCK_OURS] and not item.get_closest_marker("wall_clock"):
            item.add_marker(pytest.mark.benchmark(timer=race_clock))


@pytest.hookimpl(wrapper=True, optionalhook=True)
def pytest_benchmark_group_stats(config):
    """By default, a race shows only in the table of ratios."""
    groups = yield
    chosen = {name: config.getoption(f"benchmark_{name}", None) or None for name in TABLE_DEFAULTS}
    if chosen != TABLE_DEFAULTS:
        return groups
    races = {lap.workload for lap in config.stash[LAPS]}
    return [(name, results) for name, results in groups if name not in races]


@pytest.hookimpl(trylast=True)
def pytest_terminal_summary(terminalreporter, config):
    if lines := ratio_table(config.stash[LAPS]):
        terminalreporter.section("best times; a ratio above 1× is faster than its baseline")
        terminalreporter.line("\n".join(lines))


@pytest.fixture
def laps(request):
    """The times that the table will show."""
    return request.config.stash[LAPS]


@pytest.fixture
def solution(request):
    """What `--yours` names."""
    return request.config.stash.get(SOLUTION, None)


@pytest.fixture
def measure(benchmark, laps):
    """Time a call as one contender in a group, and return its result.

    `units` is how many boards, clicks or steps one call handles. Any other options are those of
    `benchmark.pedantic`.
    """

    def measure(group, contender, call, *, baseline=False, units=1, **pedantic):
        benchmark.group, benchmark.name = group, contender
        benchmark.extra_info.update(contender=contender, baseline=baseline, units=units)
        result = benchmark.pedantic(call, **pedantic) if pedantic else benchmark(call)
        if not benchmark.disabled:
            laps.append(Lap(group, contender, baseline, benchmark.stats["min"] / units))
        return result

    return measure
