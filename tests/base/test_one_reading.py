"""An argument has one reading, or is refused with the way out."""

import numpy as np
import pytest
from scipy import sparse

import minesweep_np as ms


def safe_cells(first_click):
    mines = ms.random_mines((6, 6, 35), first_click=first_click)
    return np.argwhere(~mines)[:, 1:].tolist()


def test_two_pairs_are_refused_only_where_they_read_two_ways():
    with pytest.raises(ms.ClickError, match="two clicks, or rows and columns"):
        safe_cells(((0, 1), (4, 5)))
    for clicks in [(0, 1), (4, 5)], ([0, 4], [1, 5]), tuple(np.array([[0, 4], [1, 5]])):
        assert safe_cells(clicks) == [[0, 1], [4, 5]]
    assert safe_cells(((0, 1), (1, 5))) == [[0, 1], [1, 5]]
    assert safe_cells(((0, 1, 2), (3, 4, 5))) == [[0, 3], [1, 4], [2, 5]]


@pytest.mark.parametrize("form", [list, tuple, np.array])
def test_a_strategy_may_not_answer_two_views_with_two_pairs(form):
    views, clicks = np.zeros((2, 6, 6), np.int8), [(0, 1), (4, 5)]
    with pytest.raises(ms.ClickError, match=r"tuple\(np.transpose"):
        ms.best_click(views, 3, strategy=lambda *_: form(clicks))
    found = ms.best_click(views, 3, strategy=lambda *_: tuple(np.transpose(clicks)))
    assert np.transpose(found).tolist() == [[0, 1], [4, 5]]


@pytest.mark.parametrize(("seed", "error"), [(-1, ValueError), ("one", TypeError)])
def test_a_bad_seed_is_named(seed, error):
    for call in ms.random_mines, ms.Game:
        with pytest.raises(error, match="rng is"):
            call("beginner", rng=seed)
    for call in ms.survey, ms.GameBatch:
        with pytest.raises(error, match="rng is"):
            call("beginner", 1, rng=seed)


def test_progress_is_a_boolean():
    with pytest.raises(TypeError, match="progress must be True or False"):
        ms.survey("beginner", 1, progress="False")


def test_a_sparse_matrix_is_named():
    with pytest.raises(ms.BoardError, match=r"mines is a sparse.*toarray"):
        ms.count_adjacent(sparse.eye(3))


def test_an_array_on_another_device_is_named():
    class Silent:
        __cuda_array_interface__ = None

    class Refusing(Silent):
        def __array__(self, *arguments, **options):
            raise TypeError("no implicit conversion")

    for given in Silent(), Refusing(), [Refusing()]:
        with pytest.raises(TypeError, match=r"board is an array.*to the host"):
            ms.reveal(given, 0, 0)
