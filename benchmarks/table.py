"""The table that ends a run: each contender's time, and its ratio to each baseline.

A lap's time is its best round. Of several laps the median counts, since the best would favour
whoever met a quiet spell of the machine.
"""

from collections import defaultdict
from statistics import median
from typing import NamedTuple


class Lap(NamedTuple):
    workload: str
    contender: str
    is_baseline: bool
    seconds: float


def duration(seconds):
    for scale, unit in (1, "s"), (1e3, "ms"), (1e6, "µs"):
        if seconds * scale >= 0.9995:  # or it would round to a thousand of the next unit
            return f"{seconds * scale:.3g} {unit}"
    return f"{seconds * 1e9:.3g} ns"


def ratio(times):
    return f"{times:.0f}×" if times >= 10 else f"{times:.2f}×"


def ratio_table(laps):
    """Aligned lines, one for each baseline of each workload. What a run left out is blank."""
    baselines = _medians(lap for lap in laps if lap.is_baseline)
    ours = _medians(lap for lap in laps if not lap.is_baseline)
    contenders = _names_in(ours)
    rows = []
    for workload in dict.fromkeys(lap.workload for lap in laps):
        rivals = sorted(baselines[workload].items(), key=lambda rival: rival[1])
        for place, (rival, their_time) in enumerate(rivals or [("", None)]):
            row = ["" if place else workload, rival, duration(their_time) if rival else ""]
            for contender in contenders:
                row += _time_and_ratio(ours[workload].get(contender), their_time)
            rows.append(row)
    if not rows:
        return []

    header = ["workload", "baseline", "its time"]
    for contender in contenders:
        header += [contender, "ratio"]
    if len(names := _names_in(baselines)) == 1:  # which then needs no column of its own
        header[2] = names[0]
        return _aligned([[row[0], *row[2:]] for row in (header, *rows)], columns_of_words=1)
    return _aligned([header, *rows], columns_of_words=2)


def _medians(laps):
    """For each workload, each contender's time."""
    times = defaultdict(list)
    for lap in laps:
        times[lap.workload, lap.contender].append(lap.seconds)
    medians = defaultdict(dict)
    for (workload, contender), seconds in times.items():
        medians[workload][contender] = median(seconds)
    return medians


def _names_in(medians):
    return list(dict.fromkeys(name for times in medians.values() for name in times))


def _time_and_ratio(our_time, their_time):
    if our_time is None:
        return ["", ""]
    return [duration(our_time), "" if their_time is None else ratio(their_time / our_time)]


def _aligned(rows, columns_of_words):
    """Words to the left, and figures to the right."""
    columns = []
    for index, column in enumerate(zip(*rows, strict=True)):
        align = str.ljust if index < columns_of_words else str.rjust
        width = max(map(len, column))
        columns.append([align(entry, width) for entry in column])
    return ["  ".join(row).rstrip() for row in zip(*columns, strict=True)]
