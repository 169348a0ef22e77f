from collections import Counter
from unittest import mock

import dask
import dask.array as da
import numpy as np
import pandas as pd
import pytest
from dask.highlevelgraph import HighLevelGraph

import minesweep_np as ms
from minesweep_np import dask as lazy
from tests.helpers import (
    BAD_CALLS,
    assert_same,
    local_cluster,
    peak_bytes,
    printed_by,
    random_clicks,
    rings,
    spiral,
)


@pytest.fixture(autouse=True)
def one_thread():
    with dask.config.set(scheduler="synchronous"):
        yield


def random_chunks(rng, shape):
    """With blocks one cell wide, and empty ones."""
    cuts = (np.sort(rng.integers(side + 1, size=rng.integers(4))) for side in shape)
    return tuple(
        tuple(np.diff([0, *at, side]).tolist()) for at, side in zip(cuts, shape, strict=True)
    )


def check(name, cells, chunks, *clicks, **options):
    result = getattr(lazy, name)(given := da.from_array(cells, chunks), *clicks, **options)
    expected = getattr(ms, name)(cells, *clicks, **options)
    assert (result.chunks, result.dtype) == (given.chunks, expected.dtype)
    assert_same(result.compute(), expected)


@pytest.mark.parametrize("stack", [(), (3,), (2, 2)])
def test_random_chunkings_agree_with_memory(stack, rng):
    for index in range(24 // 2 ** len(stack)):
        shape = (*stack, *rng.integers(1, 16, 2).tolist())
        boards, rows, cols = random_clicks(rng, shape, 0.07, shown=index % 2 * 0.3)
        boards = [boards, boards.astype(np.int32), boards == ms.MINE, boards.astype(float)][
            index % 4
        ]
        check("reveal", boards, chunks := random_chunks(rng, shape), rows, cols)
        check("count_adjacent", boards, chunks)
        check(
            "capture_surrounded", rng.random(shape) < 0.45, chunks, connectivity=4 + index % 2 * 4
        )


def test_blocks_of_one_cell(rng):
    board, row, col = random_clicks(rng, (7, 8), 0.08)
    check("reveal", board, 1, row, col)
    check("count_adjacent", -board, 1)
    check("capture_surrounded", rng.random((7, 8)) < 0.5, 1)


@pytest.mark.parametrize("flip", [1, -1])
def test_regions_joined_only_at_the_blocks_corners(flip):
    distance = abs(np.subtract(*np.indices((16, 16))))[:, ::flip]
    check("reveal", distance > 2, 4, 8, 8 if flip == 1 else 7)
    for connectivity in 4, 8:
        check("capture_surrounded", distance > 0, 4, connectivity=connectivity)


def test_spirals_across_many_blocks():
    for maze in spiral, rings:
        check("reveal", maze(47, 3), (7, 9), 0, 0)
        check("capture_surrounded", maze(31, 1), (6, 5))


@pytest.mark.parametrize("shape", [(0, 3, 4), (2, 0, 3, 4)])
def test_an_empty_stack(shape):
    for name, clicks in ("reveal", (0, 0)), ("count_adjacent", ()), ("capture_surrounded", ()):
        check(name, np.zeros(shape, bool), 2, *clicks)


@pytest.mark.parametrize(("name", "cells", "clicks"), BAD_CALLS)
def test_errors_are_those_of_the_whole_board(name, cells, clicks):
    with pytest.raises((ms.MinesweepError, TypeError)) as expected:
        getattr(ms, name)(cells, *clicks)
    with pytest.raises(expected.type) as found:
        getattr(lazy, name)(da.from_array(cells, 4), *clicks)
    assert str(found.value) == str(expected.value)


def test_what_only_dask_can_get_wrong():
    cells = da.zeros((4, 4), dtype=int)
    with pytest.raises(ms.BoardError, match="unknown size"):
        lazy.reveal(cells[cells[:, 0] == 0], 0, 0)
    with pytest.raises(ms.BoardError, match="expected bools"):
        lazy.capture_surrounded(cells)
    with pytest.raises(ms.BoardError, match="a block of mines is 65536×32768"):
        lazy.count_adjacent(da.zeros((2**16, 2**16), dtype=bool, chunks=(2**16, 2**15)))
    assert lazy.count_adjacent(da.zeros((2**16, 2**16), dtype=bool, chunks=2**13)).size == 2**32


def test_each_pass_reads_a_block_once_and_keeps_none():
    reads = Counter()

    def block(block_id):
        reads[block_id] += 1
        return np.zeros((500, 500), np.int8)

    board = da.map_blocks(block, chunks=((500,) * 8,) * 2, meta=np.zeros((0, 0), np.int8))

    def both_passes():
        reads.clear()
        result = lazy.reveal(board, 0, 0)
        assert list(reads.values()) == [1] * 64
        assert result.sum().compute() == ms.BLANK * board.size
        assert list(reads.values()) == [2] * 64

    assert peak_bytes(both_passes) < 0.7 * board.size


def test_on_a_distributed_cluster(rng):
    board, row, col = random_clicks(rng, (60, 70), 0.06)
    with local_cluster() as (_, client), dask.config.set(scheduler=client):
        check("reveal", board, (25, 30), row, col)
        check("count_adjacent", board, (25, 30))
        check("capture_surrounded", rng.random((60, 70)) < 0.4, (25, 30))


CALLS = {"count_adjacent": (), "reveal": (0, 0), "capture_surrounded": ()}


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize("chunks", [2, 4])
def test_a_masked_block_is_refused(name, chunks):
    mines = np.eye(4, k=2, dtype=bool)
    given = da.from_array(np.ma.array(mines, mask=mines), chunks, asarray=False)
    with pytest.raises(ms.BoardError, match="masked cell"):
        getattr(lazy, name)(given, *CALLS[name]).compute()


def test_results_are_named_by_their_inputs():
    def names():
        for k in 1, 2:
            mines = da.from_array(np.eye(4, k=k, dtype=bool), 2)
            yield lazy.count_adjacent(mines).name
            yield from (lazy.reveal(mines, 3, col).name for col in (0, 1))
            yield from (lazy.capture_surrounded(mines, connectivity=n).name for n in (4, 8))

    assert list(names()) == list(names())
    assert len(set(names())) == 10


@pytest.mark.parametrize("name", CALLS)
def test_a_call_builds_as_many_graphs_however_many_blocks(name):
    def graphs(side):
        cells = da.zeros((side, side), dtype=bool if "capture" in name else np.int8, chunks=2)
        with mock.patch.object(
            HighLevelGraph, "__init__", autospec=True, side_effect=HighLevelGraph.__init__
        ) as built:
            getattr(lazy, name)(cells, *CALLS[name])
        return built.call_count

    assert graphs(12) == graphs(4)


@pytest.mark.parametrize("name", ["reveal", "capture_surrounded"])
def test_an_input_that_changes_between_the_passes_is_refused(name):
    source = np.zeros((4, 4), bool)
    given = da.map_blocks(lambda: source[:2, :2].copy(), chunks=((2, 2),) * 2, meta=source[:0, :0])
    result = getattr(lazy, name)(given, *CALLS[name])
    source[1, 1] = True
    with pytest.raises(ms.BoardError, match="has changed"):
        result.compute()


def test_with_array_expressions():
    code = """
import dask.array as da, minesweep_np.dask as lazy
mines = np.random.default_rng(0).random((20, 30)) < 0.1
mines[:2, :2] = False
for name, click in ("reveal", (0, 0)), ("count_adjacent", ()), ("capture_surrounded", ()):
    for given in da.from_array(mines, 7), ~da.from_array(~mines, (9, 30)).rechunk(7):
        found = getattr(lazy, name)(given, *click).compute()
        print((found == getattr(ms, name)(mines, *click)).all())
print(lazy.count_adjacent(da.from_array(-mines.astype(int), 7)).sum().compute() > 0)
"""
    assert printed_by(code, DASK_ARRAY__QUERY_PLANNING="True").split() == ["True"] * 7


@pytest.mark.parametrize("dtype", [object, "Int64"])
def test_a_dataframe_of_objects_or_nullable_integers(dtype):
    frame = pd.DataFrame([[0, 0, -1], [0, 0, 0]], dtype=dtype)
    assert_same(lazy.reveal(frame, 0, 0).compute(), ms.reveal(frame, 0, 0))
    frame.iloc[1, 2] = pd.NA
    with pytest.raises(ms.BoardError, match=r"<NA> at \(1, 2\)"):
        lazy.reveal(frame, 0, 0)


def test_a_stored_array_is_never_read_whole():
    class Stored:  # as Zarr's and HDF5's arrays are
        shape, chunks, dtype, ndim = (2**15, 2**15), (2**10, 2**10), np.dtype(bool), 2
        __setitem__ = None

        def __getitem__(self, index):
            return np.broadcast_to(False, self.shape)[index]

    assert not lazy.count_adjacent(Stored())[:2, :2].compute().any()


def test_the_top_level_functions_see_a_mask():
    masked = da.ma.masked_equal(da.from_array(np.eye(3, dtype=int), 2), 1)
    for given in masked, [masked, masked]:
        with pytest.raises(ms.BoardError, match="masked cell"):
            ms.count_adjacent(given)


def test_a_result_keeps_the_clicks_that_it_was_given():
    cols = np.array([0, 0])
    result = lazy.reveal(da.from_array(np.array([[[0, 0, -1, 0, 0]]] * 2), (1, 1, 5)), 0, cols)
    cols[:] = 4
    assert result.compute()[0].tolist() == [[-2, 1, -1, 0, 0]]


@pytest.mark.parametrize("operation", ["reveal", "count_adjacent", "capture_surrounded"])
def test_a_rewritten_store_shares_no_task_with_an_earlier_result(operation):
    """A distributed scheduler would answer such a task from what it still holds."""
    is_grid, keys = operation == "capture_surrounded", []
    for col in 2, 3:
        cells = np.zeros((4, 4), bool if is_grid else np.int8)
        cells[3, col] = -1
        stored = da.from_array(cells, 2, name="one-store")
        result = getattr(lazy, operation)(stored, *(0, 0) * (operation == "reveal"))
        keys.append(set(result.dask) - set(stored.dask))
    assert not keys[0] & keys[1]
