from unittest import mock

import numpy as np
import pytest

import minesweep_np as ms
from minesweep_np.base.chunks import ALONE
from minesweep_np.bitplanes.planes import count_cells, from_mask
from minesweep_np.solver import reference, rules, shapes
from minesweep_np.solver.knowledge import Knowledge
from tests.helpers import drawn, grid, serpentine
from tests.solver.positions import knowledge_of, scattered, small_stuck_views, turned


@pytest.mark.parametrize("integer_bits", [0, 10**6], ids=["planes", "integers"])
@pytest.mark.parametrize(
    ("position", "settled"),
    [
        pytest.param("*1..", "*__.", id="a number with all its mines clears the rest"),
        pytest.param(".2..", "*_*.", id="a number with no cell to spare marks them"),
        pytest.param("1.1.1.1..", "_*___*__.", id="one step leads to the next"),
        pytest.param(".... .14. ....", "_..* ___* _..*", id="1-4"),
        pytest.param("... 11.", ".._ ___", id="1-1 from an edge"),
        pytest.param(".... .11. ....", ".... .__. ....", id="1-1 in the open settles nothing"),
    ],
)
def test_what_the_rules_settle(position, settled, integer_bits, monkeypatch):
    monkeypatch.setattr(rules, "INTEGER_BITS", integer_bits)
    for view, expected in zip(turned(drawn(position)), turned(drawn(settled)), strict=True):
        known = knowledge_of(view)
        rules.settle(known, rules.SIDE_BY_SIDE)
        assert np.array_equal(known.to_mask(known.mines)[0], expected == -1)
        assert np.array_equal(known.to_mask(known.possible)[0], expected != -2)


def test_planes_settle_just_what_pairs_of_sets_do(rng):
    _, views = scattered(rng, (400, 6, 7), 0.4, 0.45)
    known = Knowledge.of_views(views.astype(np.int8))
    rules.settle(known, rules.TWO_NUMBERS)
    settled = known.to_mask(known.mines | ~known.possible) & (views == ms.HIDDEN)
    for view, found in zip(views, settled, strict=True):
        expected = set()
        for step in ms.explain(view):
            if step.logic > ms.Logic.TWO:
                break
            expected |= {*step.safe, *step.mines}
        assert {*map(tuple, np.argwhere(found).tolist())} == expected


def test_a_long_opening_is_graded_in_few_rounds():
    with mock.patch.object(rules, "_apply", wraps=rules._apply) as apply:
        ms.grade(serpentine(300, 300), 0, 0)
    assert 0 < apply.call_count < 100


def test_stragglers_are_left_and_named():
    mines = ms.random_mines((16, 30, 60), size=400, first_click=(0, 0), rule="zero", rng=0)
    known = Knowledge.after_click(mines, *np.zeros((2, 400), int))
    busy = rules.settle(known, rules.ONE_NUMBER, stragglers=200)
    before = known.planes.copy()
    assert not len(rules.settle(known, rules.ONE_NUMBER))
    changed = np.flatnonzero((known.planes != before).any(axis=(0, 1, 3)))
    assert 0 < len(changed) <= len(busy) <= 200
    assert np.isin(changed, busy).all()


@pytest.mark.parametrize("is_tall", [False, True])
@pytest.mark.parametrize("rounds", [rules.ONE_NUMBER, rules.TWO_NUMBERS])
def test_long_boards_settle_alike_in_few_passes_over_them(is_tall, rounds, monkeypatch):
    mines = ms.random_mines(
        (5, 900, 900), size=2, first_click=(2, 450), rule="no_guess_easy", rng=0
    )
    mines, click = (mines.mT.copy(), (450, 2)) if is_tall else (mines, (2, 450))
    mines[1, -1, -1] ^= True
    whole, by_stretches = (Knowledge.after_click(mines, *np.tile(click, (2, 1)).T) for _ in "ab")
    monkeypatch.setattr(rules, "INTEGER_BITS", 10**6)
    rules.settle(whole, rounds)
    monkeypatch.setattr(rules, "INTEGER_BITS", 4000)
    with mock.patch.object(rules, "_apply", wraps=rules._apply) as apply:
        rules.settle(by_stretches, rounds)
    assert np.array_equal(by_stretches.planes, whole.planes)
    assert 0 < apply.call_count < 10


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
        assert np.array_equal(found_by(shapes.dead_cells, view), expected == "X")


def test_a_dead_cell_shows_one_number_in_every_layout():
    checked = 0
    for view, total in small_stuck_views():
        layouts = reference.layouts(view, total)
        for row, col in np.argwhere(found_by(shapes.dead_cells, view)):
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
        assert found_by(shapes.coin_flips, view).sum() == flips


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
    swaps = shapes.swappable(from_mask(mines, ALONE), from_mask(click, ALONE), mines.shape[2])
    assert (count_cells(swaps)[0] > 0) == is_swappable
