"""What a board shows: to a player, which is its *view*; and in full, which is its *solution*."""

from __future__ import annotations

import reprlib
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .base.aliases import Array, Board, Cells, Mask, Shape
from .base.cells import BLANK, EXPLODED, FLAG, HIDDEN, KNOWN, MAX_COUNT, MINE, NUMERALS, mines_of
from .base.inputs.arrays import bad_cell, check_shape, first_where, to_array
from .base.inputs.boards import check_board, check_drawable, to_cells
from .base.inputs.clicks import check_totals
from .base.inputs.options import check_boolean, check_integer
from .errors import BoardError
from .operations import Method, count_adjacent

Symbols: TypeAlias = Mapping[Any, int]

_UNNAMED = MAX_COUNT + 1


class Position(NamedTuple):
    """What a player knows: a view and its total, so that ``mine_probabilities(*position)`` works.

    Attributes
    ----------
    view : ndarray of int8
        What the player sees. A mine that the player knows of is `KNOWN`.
    total : int or None
        How many mines the board has, known ones too; None if the file does not say.

    Examples
    --------
    >>> ms.Position(np.array([[1, 0, 0]], np.int8), total=1).total
    1
    >>> ms.mine_probabilities(*ms.Position([[1, 0, 0]], 1))
    array([[0., 1., 0.]])
    """

    view: Cells
    total: int | None


def as_view(board: ArrayLike, *, symbols: Symbols | None = None) -> Board:
    """What a player sees, as a new array: a board loses its mines, and a view stays as it is.

    Parameters
    ----------
    board : array_like, shape (..., rows, cols)
        Boards or views. One with a `MINE` is a board, unless it has an `EXPLODED` too.
    symbols : mapping, optional
        For another encoding: the cell that each of its values stands for. 1 to 8 are counts unless
        they are named, and any other value that is not named is refused.

    Returns
    -------
    ndarray
        In the dtype of `board` if that is a signed integer and there are no `symbols`, else int8.

    Examples
    --------
    >>> ms.as_view([[-2, 1, -1, 0]])
    array([[-2,  1,  0,  0]])
    >>> ms.as_view([[0, 1, 9]], symbols={0: ms.BLANK, 9: 0})
    array([[-2,  1,  0]], dtype=int8)
    """
    cells = check_drawable(board) if symbols is None else _decoded(board, check_symbols(symbols))
    if cells.dtype.kind != "i":
        cells = to_cells(cells)
    return _hide(cells, secret_mines(cells))


def _hide(cells: Array, mask: Mask) -> Array:
    """Plainly, ``np.where(mask, HIDDEN, cells)``. `HIDDEN` is 0, and a product is far faster."""
    hidden: Array = cells * ~mask
    return hidden


def view_of(thing: object) -> object:
    """The view of a game, or of anything else that has one; or else the thing itself."""
    view = getattr(thing, "view", None)  # an array's own `view` is a method
    return view if isinstance(view, np.ndarray) else thing


def secret_mines(cells: Array) -> Mask:
    """The mines that no player sees. What has any is a board, and anything else is a view."""
    is_lost = (cells == EXPLODED).any(axis=(-2, -1), keepdims=True)  # and so shows its mines
    secret: Mask = mines_of(cells) & ~is_lost
    return secret


def check_view(
    view: object, total: object, trust_flags: object = False
) -> tuple[Array, Array | None]:
    """What a player sees of each view or board, with trusted flags as `KNOWN`; and the totals."""
    views = check_drawable(view, "view")
    totals = None if total is None else check_totals(total, views.shape)
    if np.count_nonzero(mines_of(views)):
        secret = secret_mines(views)
        _check_totals_of_boards(views, secret, totals)
        views = _hide(views, secret)
    if check_boolean(trust_flags, "trust_flags"):
        views = np.where(views == FLAG, np.int8(KNOWN), views)
    return views, totals


def _check_totals_of_boards(cells: Array, secret: Mask, totals: Array | None) -> None:
    mines = np.asarray(np.count_nonzero(secret | (cells == KNOWN), axis=(-2, -1)))
    is_board = secret.any(axis=(-2, -1))
    is_wrong = is_board if totals is None else is_board & (mines != totals)
    if is_wrong.any():
        at = tuple(np.argwhere(is_wrong)[0].tolist())
        which = f"board {at[0] if len(at) == 1 else at} of " if at else ""
        raise BoardError(
            f"{which}view is a board, whose mines number {mines[at]}, but total is "
            f"{None if totals is None else totals[at]}. Pass that number, or hide the mines with "
            "as_view; or, if they are mines that the player knows of, write them as KNOWN"
        )


def check_symbols(symbols: object) -> dict[Any, int]:
    if not isinstance(symbols, Mapping):
        raise TypeError(f"symbols must be a dict, not {reprlib.repr(symbols)}")
    cells = {key: check_integer(cell, f"symbols[{key!r}]") for key, cell in symbols.items()}
    for key, cell in cells.items():
        if not KNOWN <= cell <= MAX_COUNT:
            expected = "expected HIDDEN, BLANK, FLAG, KNOWN, MINE, EXPLODED or a count"
            raise ValueError(f"symbols[{key!r}] is {cell}; {expected}")
    return cells


def _decoded(given: object, symbols: dict[Any, int]) -> Cells:
    array = to_array(given, "board")
    check_shape(array.shape, "board")
    counts: dict[Any, int] = {count: count for count in range(1, MAX_COUNT + 1)}
    if array.dtype.kind in "OT" and any(isinstance(cell, str) for cell in array.flat):
        array = np.array(array.tolist(), object).astype(str)  # as a DataFrame holds text
    if array.dtype.kind == "U":
        counts = NUMERALS
        symbols = {str(symbol): cell for symbol, cell in symbols.items()}
    cells = np.full(array.shape, _UNNAMED, np.int8)
    for symbol, cell in (counts | symbols).items():
        is_nan = symbol != symbol  # which equals nothing, not even itself
        cells[array != array if is_nan else array == symbol] = cell
    if (position := first_where(cells, lambda part: part == _UNNAMED)) is not None:
        raise bad_cell(array, position, "board", "expected 1 to 8, or a value that symbols names")
    return cells


def fully_revealed(mines: Mask, method: Method = "packed") -> Cells:
    """The board with every safe cell revealed."""
    solution = count_adjacent(mines, method=method)
    # Plainly, two assignments through masks. Arithmetic is several times as fast.
    solution += np.int8(BLANK) * (solution == 0)
    solution |= np.negative(mines.view(np.int8))  # MINE has every bit set
    return solution


def first_contradiction(board: Cells, solution: Cells) -> Shape | None:
    """The first cell that the board shows, and shows wrongly."""
    return first_where((board != solution) & (board != HIDDEN), np.asarray)


def check_shown(board: Cells, name: str) -> Cells:
    """Require a checked board's numbers to agree with its mines; return its solution."""
    solution = fully_revealed(board == MINE)
    if (cell := first_contradiction(board, solution)) is not None:
        count = max(solution[cell], 0)
        raise bad_cell(board, cell, name, f"but the mines around that cell number {count}")
    return solution


def solution_and_view(given: object, name: str) -> tuple[Cells, Cells]:
    """The solution of a board or stack, and the view of what it shows already."""
    board = to_cells(check_board(given, name))
    return check_shown(board, name), _hide(board, board == MINE)
