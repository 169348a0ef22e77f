"""Random boards, among the layouts that a first-click rule allows."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Literal, SupportsIndex, TypeAlias, TypeGuard

import numpy as np
from numpy.typing import ArrayLike

from ..base.aliases import Cell, Click, Indices, Mask, Shape
from ..base.cells import around
from ..base.chunks import chunks
from ..base.inputs.clicks import check_click, check_click_pair, flat
from ..base.inputs.options import check_choice, check_rng, check_size
from ..errors import BoardError
from .levels import Level, LevelLike, as_level
from .no_guess import GRADES, Queue, lay_graded, lay_solvable

Rule: TypeAlias = Literal[
    "safe", "zero", "none", "no_guess", "no_guess_easy", "no_guess_medium", "no_guess_hard"
]
Seed: TypeAlias = (
    int
    | Sequence[int]
    | np.random.SeedSequence
    | np.random.BitGenerator
    | np.random.Generator
    | None
)

# The side of the square that each rule keeps clear around the first click.
CLEAR_SIDE = {"safe": 1, "zero": 3, "none": 0, "no_guess": 3} | dict.fromkeys(GRADES, 3)
CHUNK_CELLS = 1 << 22
CLICK_CELLS = 16  # a board's click takes about as much scratch as this many cells


def random_mines(
    level: LevelLike,
    *,
    size: SupportsIndex | Sequence[SupportsIndex] | None = None,
    first_click: ArrayLike | tuple[ArrayLike, ArrayLike] | Click | None = None,
    rule: Rule = "safe",
    rng: Seed = None,
) -> Mask:
    """Lay exactly the level's mines at random, in a layout that `rule` allows.

    Parameters
    ----------
    level : Level, (rows, cols, mines) or str
        The size and the number of mines, or "beginner", "intermediate" or "expert".
    size : int or tuple of int, optional
        The leading axes of a stack. By default, those of `first_click`.
    first_click : optional
        ``(row, col)``, where each may be an array with one entry a board; or an array or list
        of clicks, shaped ``(..., 2)``.
    rule : {"safe", "zero", "none", "no_guess", "no_guess_easy", "no_guess_medium", "no_guess_hard"}
        Keep clear the clicked cell, its neighbours too, or nothing. "no_guess" is "zero", among
        the layouts that `is_solvable` from the click; if those are too rare, it is a `LimitError`.
        The last three give boards whose `grade` is ONE, TWO and MANY, at far higher densities.
        They repair random boards, so they alone are not uniform.
    rng : optional
        A seed or a generator: whatever `numpy.random.default_rng` takes.

    Returns
    -------
    ndarray of bool
        True at the mines, shaped ``(*size, rows, cols)``.

    Raises
    ------
    BoardError
        If the mines do not fit beside the cells that `rule` keeps clear, or if a rule that keeps
        the click's neighbours clear has no `first_click`.
    LimitError
        If no board of a no-guess rule turns up. "no_guess" gives up after about 100,000 Expert
        boards in a row that need a guess, and after fewer that are larger. The graded rules give
        up after a few seconds' work without a board, and take sides of up to 4,096 cells.

    Notes
    -----
    With one version of NumPy, a seed gives the same boards on every processor. A stack of n boards
    need not begin with the boards of a shorter one.

    Examples
    --------
    >>> ms.random_mines((3, 4, 8), first_click=(0, 0), rule="zero").astype(int)
    array([[0, 0, 1, 1],
           [0, 0, 1, 1],
           [1, 1, 1, 1]])
    """
    level = as_level(level)
    stack = None if size is None else check_size(size)
    if not stack and _is_two_ints(first_click):
        check_rule(rule)
        return lay_one(level, check_click(level[:2], *first_click), rule, check_rng(rng))
    rows, cols, side = check_first_click(level, first_click, rule, stack)
    return _lay_stack(level, rows, cols, rule, side, check_rng(rng))


def _is_two_ints(click: object) -> TypeGuard[Cell]:
    return type(click) is tuple and list(map(type, click)) == [int, int]


def lay_one(level: Level, click: Cell, rule: str, rng: np.random.Generator) -> Mask:
    """The board that a stack of one would have, from checked arguments, in far fewer calls."""
    clear = check_room(level, click, rule)
    if rule.startswith("no_guess"):
        row, col = map(np.array, click)
        return _lay_stack(level, row, col, rule, CLEAR_SIDE[rule], rng)
    mines = np.zeros((1, level.rows * level.cols), bool)
    allowed = mines.size - len(clear)
    _choose(mines, allowed, level.mines, rng)
    for spare, cell in enumerate(clear, allowed):  # as in `_lay`
        mines[0, spare] = mines[0, cell]
        mines[0, cell] = False
    return mines.reshape(level[:2])


def _lay_stack(
    level: Level, rows: Indices, cols: Indices, rule: str, side: int, generator: np.random.Generator
) -> Mask:
    mines = np.zeros((*rows.shape, level.rows, level.cols), bool)
    for chunk in chunks(rows.shape, CHUNK_CELLS // (level.rows * level.cols + CLICK_CELLS)):
        boards = mines[chunk].reshape(-1, level.rows * level.cols)
        lay = partial(_lay, level=level, side=side, rng=generator)
        row, col = flat(rows[chunk]), flat(cols[chunk])
        if rule == "no_guess":
            lay_solvable(Queue(boards, row * level.cols + col, level, lay))
        elif rule in GRADES:
            lay_graded(Queue(boards, row * level.cols + col, level, lay), rule, generator)
        else:
            lay(boards, row, col)
    return mines


def check_rule(rule: str) -> int:
    """The side of the square that `rule` keeps clear."""
    return CLEAR_SIDE[check_choice(rule, CLEAR_SIDE, "rule")]


def keeps_rule(mines: Mask, click: Cell, rule: str) -> bool:
    """Whether one board is clear where `rule` protects a first click."""
    side = CLEAR_SIDE[rule]
    if side == 0:
        return True
    protected = click if side == 1 else around(*click)
    return not mines[protected].any()


def has_room(level: Level, rule: str) -> Mask:
    """The first clicks that leave room for the mines, outside the cells that `rule` keeps clear."""
    rows = np.arange(level.rows)[:, None]
    cols = np.arange(level.cols)
    _, _, height, width = _clear_square(level, rows, cols, CLEAR_SIDE[rule])
    fits: Mask = level.mines + height * width <= level.rows * level.cols
    return fits


def check_first_click(
    level: Level, first_click: object, rule: str, stack: Shape | None
) -> tuple[Indices, Indices, int]:
    """A row and a column for each board, around which the mines fit; and the clear side."""
    side = check_rule(rule)
    if first_click is None:
        if side > 1:
            raise BoardError(f"rule {rule!r} needs a first_click, to keep its neighbours clear")
        first_click, side = (0, 0), 0
    rows, cols = check_click_pair(level[:2], first_click, stack, "first_click")
    if rows.size and level.mines + side**2 > level.rows * level.cols:
        *_, height, width = _clear_square(level, flat(rows), flat(cols), side)
        worst = (height * width).argmax()
        check_room(level, (rows.item(worst), cols.item(worst)), rule)
    return rows, cols, side


def check_room(level: Level, click: Cell, rule: str) -> list[int]:
    """The flat cells that a rule keeps clear around a click, if the mines fit in the others."""
    rows, cols, mines = level
    row, col = click
    side = CLEAR_SIDE[rule]
    if side == 0:
        clear = []
    elif side == 1:
        clear = [row * cols + col]
    else:
        down, across = around(row, col)
        clear = [y * cols + x for y in range(rows)[down] for x in range(cols)[across]]
    if mines + len(clear) > rows * cols:
        cells = "cell" if len(clear) == 1 else "cells"
        raise BoardError(
            f"{mines} mines do not fit a {rows}×{cols} board with the "
            f"{len(clear)} {cells} that rule {rule!r} keeps clear"
        )
    return clear


def _clear_square(level: Level, rows: Indices, cols: Indices, side: int) -> tuple[Indices, ...]:
    """The top, left, height and width of each clear square, clipped to the board."""
    top, left = rows - side // 2, cols - side // 2
    bottom, right = np.minimum(top + side, level.rows), np.minimum(left + side, level.cols)
    top, left = np.maximum(top, 0), np.maximum(left, 0)
    return top, left, bottom - top, right - left


def _lay(
    boards: Mask, rows: Indices, cols: Indices, level: Level, side: int, rng: np.random.Generator
) -> None:
    """Fill flat, clear boards. Those with as many cells to keep clear are laid together."""
    top, left, height, width = _clear_square(level, rows, cols, side)
    areas = height * width
    for area in np.bincount(areas).nonzero()[0].tolist():
        group = (areas == area).nonzero()[0]
        laid = boards if len(group) == len(boards) else boards[group]
        allowed = laid.shape[1] - area
        _choose(laid, allowed, level.mines, rng)
        # The last cells were left empty. Swapping them, in order, with the cells to keep clear
        # maps layouts one to one, and so keeps them uniform.
        each = np.arange(len(laid))
        corner = top[group] * level.cols + left[group]
        for index in range(area):
            down, across = np.divmod(index, width[group])
            cell = each, corner + down * level.cols + across
            laid[:, allowed + index] = laid[cell]
            laid[cell] = False
        if laid is not boards:
            boards[group] = laid


# Choose k of n cells uniformly, for each of several boards.
#
# Which sampler runs, and how it draws, decides the boards that a seed gives. Tests pin them.

ROUND_COST = 1000  # NumPy's overhead for one of Floyd's rounds, in cells shuffled
LARGE_BOARD = 1 << 15
SPARSE = 50  # cells a mine from which NumPy's `choice` no longer lists every cell


def _choose(out: Mask, cells: int, count: int, rng: np.random.Generator) -> None:
    """In each row of the clear, C-ordered `out`, set `count` of the first `cells` entries."""
    boards = len(out)
    fewer = min(count, cells - count)  # the mines or the safe cells, whichever are quicker to pick
    if boards == 1 and cells >= LARGE_BOARD:
        if fewer * SPARSE <= cells:
            out[0, rng.choice(cells, fewer, replace=False, shuffle=False)] = True
        else:
            _toss_and_correct(out[0, :cells], fewer, rng)
    elif fewer * (ROUND_COST + boards) <= boards * cells:
        _floyd(out, cells, fewer, rng)
    else:
        out[:, :fewer] = True
        rng.permuted(out[:, :cells], axis=1, out=out[:, :cells])
    if fewer != count:  # the cells chosen were the safe ones
        np.logical_not(out[:, :cells], out=out[:, :cells])


def _floyd(out: Mask, cells: int, count: int, rng: np.random.Generator) -> None:
    """Floyd's sampling, a round a mine: pick a cell up to `last`, or `last` if that is taken."""
    flat = out.ravel()
    starts = np.arange(0, out.size, out.shape[1])
    for last in range(cells - count, cells):
        picked = rng.integers(last + 1, size=len(out), dtype=np.intp)
        picked += starts
        out[:, last] = flat.take(picked)
        flat[picked] = True


def _toss_and_correct(out: Mask, count: int, rng: np.random.Generator) -> None:
    """Toss a coin for each cell, then flip a random few to reach `count`.

    No step tells one cell from another, so every layout is as likely as any other.
    """
    odds = 256 * count // len(out) + 1  # a little high, since the set cells are the fewer to list
    np.less(rng.integers(256, size=len(out), dtype=np.uint8), odds, out=out)
    surplus = np.count_nonzero(out) - count
    has_too_many = surplus > 0
    candidates = np.flatnonzero(out == has_too_many)
    flipped = rng.choice(candidates, abs(surplus), replace=False, shuffle=False)
    out[flipped] = not has_too_many
