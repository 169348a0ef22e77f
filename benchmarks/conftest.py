"""Choose which benchmarks run, and end the run with one table of ratios."""

from importlib.util import find_spec

import pytest

from .table import Lap, ratio_table

LAPS = pytest.StashKey[list]()
# Whoever gives one of these wants pytest-benchmark's own tables, or what is made from them.
TABLE_OPTIONS = (
    "--benchmark-columns",
    "--benchmark-compare",
    "--benchmark-cprofile",
    "--benchmark-group-by",
    "--benchmark-histogram",
    "--benchmark-name",
    "--benchmark-sort",
    "--benchmark-time-unit",
    "--benchmark-verbose",
)


def pytest_addoption(parser):
    group = parser.getgroup("minesweep_np")
    group.addoption("--full-grid", action="store_true", help="every size, density and dtype")
    group.addoption("--peers", action="store_true", help="race compiled libraries, not the loop")
    group.addoption("--gpu", action="store_true", help="race a GPU against the packed method")


def pytest_configure(config):
    if not config.pluginmanager.hasplugin("benchmark"):
        raise pytest.UsageError('the benchmarks need an extra: pip install -e ".[bench]"')
    if config.getoption("peers", False) and not find_spec("ms_toollib"):
        raise pytest.UsageError('--peers needs an extra: pip install -e ".[peers]"')
    config.stash[LAPS] = []


@pytest.hookimpl(wrapper=True)
def pytest_report_header():
    """pytest-benchmark's line is wider than a terminal, and lists defaults that ours override."""
    lines = yield
    return [line for line in lines if not str(line).startswith("benchmark:")]


def pytest_ignore_collect(collection_path, config):
    """The other files may import what is not installed. One that is named is never ignored."""
    asked = [f"test_{name}.py" for name in ("peers", "gpu") if config.getoption(name, False)]
    return collection_path.name not in (asked or ["test_methods.py"])


def pytest_collection_modifyitems(config, items):
    if not config.getoption("full_grid", False):
        left_out = [item for item in items if item.get_closest_marker("full_grid")]
        config.hook.pytest_deselected(items=left_out)
        items[:] = [item for item in items if item not in left_out]


@pytest.hookimpl(optionalhook=True)
def pytest_benchmark_group_stats(config):
    """With no groups, pytest-benchmark prints no tables. None leaves the grouping to it."""
    is_asked = any(word.startswith(TABLE_OPTIONS) for word in config.invocation_params.args)
    return None if is_asked else []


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
def measure(benchmark, laps):
    """Time a call as one contender in a group, and return its result.

    `units` is how many boards, clicks or steps one call handles.
    """

    def measure(group, contender, call, *, baseline=False, units=1):
        benchmark.group, benchmark.name = group, contender
        benchmark.extra_info.update(contender=contender, baseline=baseline, units=units)
        result = benchmark(call)
        if not benchmark.disabled:
            laps.append(Lap(group, contender, baseline, benchmark.stats["min"] / units))
        return result

    return measure
