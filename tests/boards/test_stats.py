import numpy as np
import pytest

import minesweep_np as ms
from minesweep_np.bitplanes import labelling
from minesweep_np.kernels import loop, packed
from tests.helpers import drawn, every_mask, rings


def by_playing(mines):
    """3BV, openings and islands, by clicking every opening and then looking at what is left."""
    board, counts = ms.as_board(mines).tolist(), loop.count_one(mines.tolist())
    cells, openings = list(np.ndindex(mines.shape)), 0
    for row, col in cells:
        if board[row][col] == ms.HIDDEN and counts[row][col] == 0:
            loop.reveal_one(board, row, col)
            openings += 1
    lone = {(row, col) for row, col in cells if board[row][col] == ms.HIDDEN}
    bbbv, islands = openings + len(lone), 0
    while lone:
        islands += 1
        todo = {lone.pop()}
        while todo:
            todo |= lone.intersection(loop.adjacent(*todo.pop(), *mines.shape))
            lone -= todo
    return bbbv, openings, islands


def figures(mines, **options):
    stats = ms.board_stats(mines, **options)
    return stats.bbbv, stats.openings, ms.count_islands(mines, **options)


@pytest.mark.parametrize(
    ("board", "expected"),
    [
        (drawn("... ... ..."), (1, 1, 0)),
        (drawn("... .*. ..."), (8, 0, 1)),
        (drawn("** **"), (0, 0, 0)),
        (drawn("_1*.*."), (3, 1, 2)),
        (rings(23, 3), (3, 3, 0)),
        (np.zeros((0, 4)), (0, 0, 0)),
    ],
)
def test_known_boards_give_plain_ints(board, expected):
    assert figures(board) == expected
    assert {type(figure) for figure in figures(board)} == {int}


def test_every_small_board():
    masks = every_mask(3, 4)
    assert np.transpose(figures(masks)).tolist() == [list(by_playing(mask)) for mask in masks]


@pytest.mark.parametrize("shape", [(1, 70), (70, 1), (9, 9), (16, 30), (15, 32), (37, 65)])
def test_stacks_and_banded_boards(shape, rng, monkeypatch):
    monkeypatch.setattr(labelling, "BAND_TILES", 0)
    monkeypatch.setattr(labelling, "LEAST_BAND_STRIPS", 1)
    monkeypatch.setattr(packed, "CHUNK_CELLS", 4000)
    mines = rng.random((2, 5, *shape)) < np.array([0, 0.08, 0.2, 0.55, 1])[:, None, None]
    together = figures(mines, workers=2)
    for index in np.ndindex(2, 5):
        expected = by_playing(mines[index])
        assert figures(mines[index], workers=2) == expected
        assert tuple(figure[index] for figure in together) == expected


def test_an_empty_stack():
    assert [figure.shape for figure in figures(np.zeros((0, 3, 3)))] == [(0,)] * 3


def test_statistics_compare_on_stacks_and_hash_on_boards():
    one, other = drawn("..*.."), drawn("*....")
    assert ms.board_stats([one, other]) == ms.board_stats([one, other])
    assert ms.board_stats([one, other]) != ms.board_stats([other, one])
    assert len({ms.board_stats(one), ms.board_stats(one), ms.board_stats(other)}) == 2
