"""Boards for the tests: drawn as text, generated, or built to be awkward."""

import itertools
import os
import subprocess
import sys
import tracemalloc
from contextlib import contextmanager

import numpy as np
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

import minesweep_np as ms

# Not in conftest.py, which `pytest-benchmark compare` loads even without the test extra.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

VALUES = {"*": -1, ".": 0, "_": -2, "F": -3, "!": -4, "K": -5} | {str(n): n for n in range(9)}


def drawn(picture):
    """A board from rows separated by white space."""
    return np.array([[VALUES[cell] for cell in row] for row in picture.split()], np.int8)


def grid(picture):
    return np.array([list(row) for row in picture.split()])


def assert_same(found, expected):
    np.testing.assert_array_equal(found, expected, strict=True)


def every_mask(rows, cols):
    codes = np.arange(2 ** (rows * cols))[:, None]
    return (codes >> np.arange(rows * cols) & 1).astype(bool).reshape(-1, rows, cols)


def solved(mines):
    counts = ms.count_adjacent(mines)
    return np.where(mines, ms.MINE, np.where(counts, counts, ms.BLANK)).astype(np.int8)


def random_clicks(rng, shape, density, shown=0.0):
    """Boards, a share of their cells shown, and a safe click on each: mostly on a zero."""
    *stack, rows, cols = shape
    mines = rng.random(shape) < density
    row, col = rng.integers(rows, size=stack), rng.integers(cols, size=stack)
    reach = (rng.random(stack) < 0.85)[..., None, None]
    y, x = np.indices((rows, cols))
    mines &= np.maximum(abs(y - row[..., None, None]), abs(x - col[..., None, None])) > reach
    boards = np.where(mines | (rng.random(shape) < shown), solved(mines), 0).astype(np.int8)
    return boards, row, col


def spiral(side, lane):
    """Walls around one path, `lane` cells wide, that winds from the top left to the middle."""
    walls = np.zeros((side, side), bool)
    rest = walls
    while min(rest.shape) > lane + 1:
        rest[lane, :-lane] = True
        rest = np.rot90(rest[lane + 1 :])
    return walls


def rings(side, lane):
    edge_distance = np.minimum(np.arange(side), np.arange(side)[::-1])
    return np.minimum.outer(edge_distance, edge_distance) % (lane + 1) == lane


def serpentine(rows, cols):
    walls = np.zeros((rows, cols), bool)
    walls[:-4, 3::8] = walls[4:, 7::8] = True
    return walls


def peak_bytes(call):
    call()  # first calls import and cache
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@st.composite
def clicked_boards(draw, stacks=False):
    stack = draw(st.lists(st.integers(1, 4), min_size=1, max_size=2)) if stacks else []
    shape = (*stack, draw(st.integers(1, 20)), draw(st.integers(1, 40)))
    density = draw(st.sampled_from([0, 0.03, 0.08, 0.15, 0.4, 0.9]))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    return random_clicks(rng, shape, density, shown=draw(st.sampled_from([0, 0.3])))


def printed_by(code, **environment):
    """What a fresh Python process prints. It must succeed."""
    done = subprocess.run(
        [sys.executable, "-c", f"import numpy as np, minesweep_np as ms\n{code}"],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()


def stopped_at(line, call):
    """Press Ctrl-C once the library has run that many lines; return whether it got that far."""
    lines = itertools.count()

    def trace(frame, event, argument):
        if event == "line" and next(lines) == line:
            raise KeyboardInterrupt
        return trace if frame.f_globals["__name__"].startswith("minesweep_np") else None

    tracer = sys.gettrace()
    sys.settrace(trace)
    try:
        call()
    except KeyboardInterrupt:
        return True
    finally:
        sys.settrace(tracer)
    return False


@contextmanager
def local_cluster():
    """Two Dask workers, on loopback."""
    from distributed import Client, LocalCluster

    addresses = {"dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", **addresses) as cluster,
        Client(cluster) as client,
    ):
        yield cluster, client


def board_with(cells, shape=(9, 11), dtype=np.int8):
    board = np.zeros(shape, dtype)
    for position, value in cells.items():
        board[position] = value
    return board


# For Dask and the GPU, whose errors must be those of the top-level functions.
BAD_CALLS = [
    ("reveal", board_with({(7, 1): 9, (6, 10): -3}), (0, 0)),
    ("reveal", board_with({(8, 9): np.nan}, dtype=float), (0, 0)),
    ("reveal", board_with({(5, 9): 1, (6, 0): 1}), (0, 0)),
    ("reveal", board_with({(5, 9): -1}), (5, 9)),
    ("reveal", board_with({(5, 6, 2): True}, (6, 7, 7), bool), (6, 2)),
    ("reveal", board_with({(i, 2, 2): -1 for i in (1, 2, 5)}, (6, 7, 7)), (2, 2)),
    ("reveal", board_with({}), (9, 0)),
    ("reveal", board_with({}, (2, 5, 5)), (0, [0, -1])),
    ("reveal", board_with({}), (0.5, 0)),
    ("reveal", np.zeros(5), (0, 0)),
    ("count_adjacent", board_with({(0, 0): 1, (8, 8): 2}), ()),
    ("count_adjacent", board_with({(4, 5, 6): 200}, (5, 7, 7), np.uint8), ()),
]
