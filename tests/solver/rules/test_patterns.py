import numpy as np
import pytest

import minesweep_np as ms
from minesweep_np.base.chunks import ALONE
from minesweep_np.bitplanes import count_cells, from_mask
from minesweep_np.solver import reference, rules
from tests.helpers import drawn, grid
from tests.solver.positions import knowledge_of, small_stuck_views, turned


def found_by(pattern, view):
    known = knowledge_of(view)
    return known.to_mask(pattern(known))[0]


@pytest.mark.parametrize(
    ("position", "dead"),
    [
        pytest.param(".*...", "X----", id="with no unknown neighbour"),
        pytest.param("1... ....", "---- X---", id="beside a number that sees the same cells"),
        pytest.param("..* .6* ***", "XX- X-- ---", id="and at its corner"),
        pytest.param("... .1. ...", "--- --- ---", id="not where the number sees more"),
    ],
)
def test_dead_cells(position, dead):
    for view, expected in zip(turned(drawn(position)), turned(grid(dead)), strict=True):
        assert np.array_equal(found_by(rules.dead_cells, view), expected == "X")


def test_a_dead_cell_shows_one_number_in_every_layout():
    checked = 0
    for view, total in small_stuck_views():
        layouts = reference.layouts(view, total)
        for row, col in np.argwhere(found_by(rules.dead_cells, view)):
            shown = ms.count_adjacent(layouts)[~layouts[:, row, col], row, col]
            assert len(set(shown)) <= 1
            checked += 1
    assert checked > 20


@pytest.mark.parametrize(
    ("position", "flips"),
    [
        pytest.param("1... 1...", 1, id="a pair across the whole board"),
        pytest.param("1.. 1.. ...", 0, id="not if a later number can split the pair"),
        pytest.param("3.. 3..", 0, id="not if it may hold two mines"),
    ],
)
def test_coin_flips(position, flips):
    for view in turned(drawn(position)):
        assert found_by(rules.coin_flips, view).sum() == flips


@pytest.mark.parametrize(
    ("board", "is_swappable"),
    [
        ("...* ....", True),
        ("...* .... ....", False),
        ("...*. ....* ..... ..*..", False),
        ("...*. ....* ..*.. .....", True),
    ],
)
def test_mines_that_could_swap_unseen(board, is_swappable):
    mines, click = drawn(board)[None] == ms.MINE, np.zeros_like(drawn(board)[None], bool)
    click[0, 0, 0] = True
    swaps = rules.swappable(from_mask(mines, ALONE), from_mask(click, ALONE), mines.shape[2])
    assert (count_cells(swaps)[0] > 0) == is_swappable
