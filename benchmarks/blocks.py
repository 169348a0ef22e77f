"""A board too large for one array, made block by block, revealed and summed on two Dask threads."""

import resource
import sys
import time

import dask
import dask.array as da
import numpy as np

import minesweep_np as ms
from minesweep_np import dask as lazy

SIDES = 10_000, 40_000
BLOCK = 2500
DENSITY = 0.05


def make_block(block_id):
    mines = np.random.default_rng(block_id).random((BLOCK, BLOCK), np.float32) < DENSITY
    if block_id == (0, 0):
        mines[:20, :20] = False
    return ms.as_board(mines)


def make_board(side):
    chunks = ((BLOCK,) * (side // BLOCK),) * 2
    return da.map_blocks(make_block, chunks=chunks, meta=np.empty((0, 0), np.int8))


def main():
    dask.config.set(scheduler="threads", num_workers=2)
    means = []
    for side in SIDES:
        start = time.perf_counter()
        total = lazy.reveal(make_board(side), 0, 0).sum().compute()
        seconds = time.perf_counter() - start
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (
            1 if sys.platform == "darwin" else 1024
        )
        each = 1e9 * seconds / side**2
        print(f"{side:,}²: {seconds:.1f} s, {each:.1f} ns a cell, peak {peak / 1e6:.0f} MB")
        means.append(total / side**2)
    # The smaller fits in memory, and the larger must look like it.
    whole = ms.reveal(make_board(SIDES[0]).compute(), 0, 0, method="packed")
    assert means[0] == whole.sum(dtype=np.int64) / whole.size
    assert abs(means[1] - means[0]) < 0.01


if __name__ == "__main__":
    main()
