"""What a cell can hold, and small operations on arrays of cells."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import product
from typing import Any, Final

import numpy as np
from numpy.typing import ArrayLike

from .aliases import Array, Cell, Cells, Clicks, Indices, Mask, Shape

MINE: Final = -1
HIDDEN: Final = 0
BLANK: Final = -2
# These appear only in a view, never in a board.
FLAG: Final = -3
EXPLODED: Final = -4
KNOWN: Final = -5  # a mine that the player knows of
CHARACTERS: Final = "K!F_*.12345678"  # for the cell values from KNOWN up

MINE_BYTE: Final = np.array(MINE, np.int8)  # compared sooner than a Python integer
MAX_COUNT: Final = 8
NUMERALS: Final = {str(count): count or BLANK for count in range(MAX_COUNT + 1)}  # "0" is revealed
MAX_CELLS: Final = 2**30  # of one board, so that int32 can number its cells
SQUARE_OFFSETS: Final = np.indices((3, 3)).reshape(2, 9) - 1  # rows, cols
RING_OFFSETS: Final = np.delete(SQUARE_OFFSETS, 4, axis=1)


def around(row: int, col: int) -> tuple[slice, slice]:
    """The index of a cell's 3×3 square, clipped to the board."""
    return slice(row - 1 if row else 0, row + 2), slice(col - 1 if col else 0, col + 2)


def square(cell: Cell) -> Iterator[Cell]:
    """The nine cells of its 3×3 square, of which some may be off the board."""
    return product(range(cell[0] - 1, cell[0] + 2), range(cell[1] - 1, cell[1] + 2))


def cells_of(mask: Mask) -> list[Cell]:
    """The true cells of one board, in reading order."""
    return list(zip(*(axis.tolist() for axis in mask.nonzero()), strict=True))


def mask_of(cells: ArrayLike, shape: Shape) -> Mask:
    """The reverse of `cells_of`, in any number of dimensions."""
    mask = np.zeros(shape, bool)
    mask[*np.transpose(cells)] = True
    return mask


def mines_of(cells: Any, mark: object = MINE) -> Any:
    """Where `cells` equal `mark`; a bool array is its own mask."""
    return cells if cells.dtype.kind == "b" else cells == mark


def is_covered(view: Array) -> Mask:
    covered: Mask = (view == HIDDEN) | (view == FLAG)
    return covered


def is_known_mine(view: Array) -> Mask:
    """A view has a `MINE` only once its game is lost."""
    known: Mask = (view == MINE) | (view <= EXPLODED)
    return known


def marked(cells: Array, mark: object) -> Mask:
    """`mines_of`, in C order."""
    return np.ascontiguousarray(mines_of(cells, mark))


def as_ones(mask: Mask) -> Cells:
    """A mask as 0 and 1. That is a view, unless true is some other byte, as from Pillow."""
    is_plain = not mask.size or mask.view(np.uint8).max() <= 1
    return mask.view(np.int8) if is_plain else mask.astype(np.int8)


def translation(values: Mapping[int, int]) -> bytes:
    """A table for `bytes.translate`, from int8 to int8. What it does not name becomes 0."""
    table = bytearray(256)
    for before, after in values.items():
        table[before % 256] = after % 256
    return bytes(table)


def gather(items: Array, indices: Array) -> Array:
    """``items.flat[indices]``, unchecked, which on some processors halves the time."""
    return items.take(indices, mode="clip")


def starts_of(lengths: Indices) -> Indices:
    """Where each run starts, if runs of these lengths are laid end to end."""
    starts: Indices = lengths.cumsum() - lengths
    return starts


def one_click(row: int, col: int) -> Clicks:
    """A click on a stack of one board."""
    return np.array([0]), np.array([row]), np.array([col])


def as_stack(boards: Array) -> Array:
    """C-ordered boards, viewed with exactly one leading axis."""
    return boards.reshape(-1, *boards.shape[-2:])


def whole_rows(cells: Array) -> Array:
    """Each row of bytes as one opaque item, which NumPy copies far faster than a short run."""
    return cells.view(_opaque(cells.shape[-1]))


@lru_cache(maxsize=64)
def _opaque(size: int) -> np.dtype[np.void]:
    return np.dtype((np.void, size))
