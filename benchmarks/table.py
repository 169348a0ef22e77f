"""Print pytest-benchmark's JSON as a Markdown table: best times, against the fastest baseline."""

import json
import sys
from collections import defaultdict
from pathlib import Path


def duration(seconds):
    scale, unit = next(
        (s, u) for s, u in [(1, "s"), (1e3, "ms"), (1e6, "µs"), (1e9, "ns")] if seconds * s >= 1
    )
    return f"{seconds * scale:.3g} {unit}"


def ratio(times):
    return f"{times:.0f}×" if times >= 10 else f"{times:.2f}×"


def main(path):
    baselines, ours = defaultdict(dict), defaultdict(dict)
    for run in json.loads(Path(path).read_text())["benchmarks"]:
        info = run["extra_info"]
        side = baselines if info["baseline"] else ours
        times, time = side[run["group"]], run["stats"]["min"] / info["units"]
        times[info["contender"]] = min(time, times.get(info["contender"], time))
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
