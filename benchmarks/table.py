"""Print pytest-benchmark's JSON as a Markdown table, with ratios against the fastest baseline.

A lap's time is its best round. Of several laps the median counts, since the best would favour
whoever met a quiet spell of the machine.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path
from statistics import median


def duration(seconds):
    scale, unit = next(
        (s, u) for s, u in [(1, "s"), (1e3, "ms"), (1e6, "µs"), (1e9, "ns")] if seconds * s >= 1
    )
    return f"{seconds * scale:.3g} {unit}"


def ratio(times):
    return f"{times:.0f}×" if times >= 10 else f"{times:.2f}×"


def main(path):
    laps = defaultdict(list)
    for run in json.loads(Path(path).read_text())["benchmarks"]:
        info = run["extra_info"]
        key = run["group"], info["contender"], info["baseline"]
        laps[key].append(info.get("seconds", run["stats"]["min"]) / info["units"])
    baselines, ours = defaultdict(dict), defaultdict(dict)
    for (group, contender, is_baseline), times in laps.items():
        (baselines if is_baseline else ours)[group][contender] = median(times)
    columns = list(next(iter(ours.values())))
    print("| workload | against |", " | ".join(f"{name} | ratio" for name in columns), "|")
    print("|---" * (2 + 2 * len(columns)) + "|")
    for group, times in ours.items():
        rivals = sorted(baselines[group].items(), key=lambda rival: rival[1])
        if not rivals or len(times) < len(columns):  # the run left part of this group out
            continue
        against = ", ".join(f"{name} {duration(time)}" for name, time in rivals)
        cells = (f"{duration(times[c])} | {ratio(rivals[0][1] / times[c])}" for c in columns)
        print("|", " | ".join([group, against, *cells]), "|")


if __name__ == "__main__":
    main(sys.argv[1])
