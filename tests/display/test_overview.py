"""A picture of a large board leaves nothing out."""

import base64
import io
import re

import numpy as np
import pytest
from PIL import Image

import minesweep_np as ms
from minesweep_np.display import overview
from tests.helpers import peak_bytes


def pixels(thing, **options):
    """Of the first board alone."""
    png = re.search(r'base64,([^"]*)', ms.show(thing, **options)._repr_svg_())[1]
    return np.array(Image.open(io.BytesIO(base64.b64decode(png)))).astype(int)


def change(before, after):
    """For each pixel, from 0 to 3."""
    return np.abs(after - before).sum(axis=-1) / 255


@pytest.mark.parametrize("turn", [np.asarray, np.transpose], ids=["rows", "columns"])
@pytest.mark.parametrize("length", [2000, 50_000])
def test_every_wall_that_is_one_cell_thick_shows(turn, length, monkeypatch):
    monkeypatch.setattr(overview, "CHUNK_CELLS", 10_000)
    empty = pixels(turn(np.full((length, 3), "O")))
    for line in [0, *range(496, 502), length - 1]:
        grid = np.full((length, 3), "O")
        grid[line] = "X"
        assert np.count_nonzero(change(empty, pixels(turn(grid))) > 0.15) == min(empty.shape[:2])


def test_more_walls_are_darker():
    grid = np.where(np.arange(6400) % 10 < np.arange(6400) // 640, "X", "O")[None]
    assert (np.diff(pixels(grid)[0, ::64].sum(axis=-1)) < 0).all()


@pytest.mark.parametrize("shape", [(6000, 6000), (2, 18_000_000)])
def test_drawing_takes_less_memory_than_the_board(shape):
    picture = ms.show(np.zeros(shape, np.int8))
    assert peak_bytes(picture._repr_svg_) < 36_000_000


@pytest.mark.parametrize(
    "cell",
    [(570, 800), (1000, 1000), (0, 0), (1999, 1999), (0, 700)],
    ids=["beside a block", "in its hole", "corner", "far corner", "edge"],
)
def test_a_lone_highlighted_cell_is_a_whole_bright_dot(cell):
    board, mask = np.zeros((2000, 2000), np.int8), np.zeros((2000, 2000), bool)
    mask[600:1400, 600:1400] = True
    mask[980:1020, 980:1020] = False
    without = pixels(board, highlight=mask)
    mask[cell] = True
    assert np.count_nonzero(change(without, pixels(board, highlight=mask)) > 1) == 25


def test_over_odds_a_highlight_has_a_colour_that_no_chance_has():
    view = np.zeros((1000, 1000), np.int8)
    odds = np.broadcast_to(np.linspace(0, 1, 1000), view.shape)
    shades = pixels(view, probabilities=odds)[0]
    dot = pixels(view, probabilities=odds, highlight=(0, 0))[2, 2]
    assert change(shades, dot).min() > 0.7


def test_a_thin_board_is_stretched_so_that_each_row_shows():
    board = np.zeros((5, 2000), np.int8)
    board[1::2] = ms.MINE
    is_dark = pixels(board)[:, 0, 0] < 100
    assert is_dark.tolist() == np.repeat([False, True, False, True, False], 8).tolist()
