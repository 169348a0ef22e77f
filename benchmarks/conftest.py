import pytest


@pytest.fixture
def measure(benchmark):
    """Time a call as one contender in a group, and return its result.

    `units` is how many boards, clicks or steps one call handles.
    """

    def measure(group, contender, call, *, baseline=False, units=1):
        benchmark.group, benchmark.name = group, contender
        benchmark.extra_info.update(contender=contender, baseline=baseline, units=units)
        return benchmark(call)

    return measure
