"""What a player knows of each board in a stack, as seven bit planes.

The solver asks the same few things of every cell, many times over. With a bit a cell, one
operation answers for a whole row:

    view        K  1  .  F  _
    MINES       1  0  0  0  0     the known mines
    POSSIBLE    1  0  1  1  0     the cells that may be mines, which include those
    SPEAKS      0  1  0  0  1     the cells whose number is there to be read
    NUMBER      0  1  0  0  0     four planes, one for each binary digit of that number

A number is *shown* where its cell speaks and is not a possible mine. In a view only the revealed
cells speak. In play all of them do, so clearing a possible mine is the click.
"""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np

from ..base.aliases import Array, Cells, Indices, Mask, Shape
from ..base.cells import (
    BLANK,
    EXPLODED,
    FLAG,
    HIDDEN,
    KNOWN,
    MAX_COUNT,
    MINE,
    RING_OFFSETS,
    translation,
)
from ..base.chunks import ALONE
from ..base.inputs.clicks import one_a_board
from ..bitplanes.digits import Compass
from ..bitplanes.planes import Plane, from_clicks, from_mask, to_integer, to_mask, word_bits
from ..kernels import packed

MINES, POSSIBLE, SPEAKS, NUMBER = 0, 1, 2, 3  # indices of planes, and bits of a cell's code

PLANES = NUMBER + 4

_BITS = (1 << np.arange(PLANES, dtype=np.uint8))[:, None, None, None]
_MINE = 1 << MINES | 1 << POSSIBLE
_UNKNOWN = 1 << POSSIBLE
_ZERO = 1 << SPEAKS
_CODES = {
    **dict.fromkeys((KNOWN, MINE, EXPLODED), _MINE),
    **dict.fromkeys((HIDDEN, FLAG), _UNKNOWN),
    BLANK: _ZERO,
    **{number: _ZERO | number << NUMBER for number in range(1, MAX_COUNT + 1)},
}
CODE_TABLE = translation(_CODES)


class Knowledge(NamedTuple):
    planes: Plane
    """Shaped (7, rows, boards, words)."""
    cols: int

    @classmethod
    def of_views(cls, views: Cells) -> Self:
        codes = views.tobytes().translate(CODE_TABLE)
        return cls._of_codes(np.ndarray(views.shape, np.uint8, codes))

    @classmethod
    def before_play(cls, mines: Mask) -> Self:
        """Every cell is unknown, and has its number ready."""
        numbers = _count(mines).view(np.uint8) * (1 << NUMBER)  # NumPy shifts bytes only slowly
        return cls._of_codes(numbers | _UNKNOWN | _ZERO)

    @classmethod
    def after_click(cls, mines: Mask, rows: Indices, cols: Indices) -> Self:
        known = cls.before_play(mines)
        known.clear(known.to_plane(rows * known.cols + cols))
        return known

    @classmethod
    def _of_codes(cls, codes: Array) -> Self:
        boards, rows, cols = codes.shape
        if codes.size > ALONE.tile_cells:
            return cls(np.array([from_mask(codes & bit, ALONE) for bit in _BITS]), cols)
        planes = from_mask((codes & _BITS).reshape(-1, rows, cols), ALONE)  # all seven in one call
        return cls(planes.reshape(rows, PLANES, boards, -1).swapaxes(0, 1).copy(), cols)

    @property
    def shape(self) -> Shape:
        _, rows, boards, _ = self.planes.shape
        return boards, rows, self.cols

    @property
    def board_cells(self) -> int:
        return int(self.planes.shape[1] * self.cols)

    @property
    def width(self) -> int:
        """The bits in one row of one board."""
        return int(self.planes.shape[3] * word_bits(self.planes))

    @property
    def compass(self) -> Compass:
        return Compass.for_planes(self.planes)

    # The planes by name. The first five are views, and the others are worked out.

    @property
    def mines(self) -> Plane:
        return self._part(MINES)

    @property
    def possible(self) -> Plane:
        return self._part(POSSIBLE)

    @property
    def conclusions(self) -> Plane:
        """`mines` and `possible` together, which are all that reasoning changes."""
        return self.planes[:SPEAKS]

    @property
    def speaks(self) -> Plane:
        return self._part(SPEAKS)

    @property
    def number(self) -> Plane:
        """A plane for each binary digit, lowest first."""
        return self.planes[NUMBER:]

    @property
    def unknown(self) -> Plane:
        return self.possible ^ self.mines

    @property
    def shown(self) -> Plane:
        """The cells whose number can be read."""
        return self.speaks & ~self.possible

    def _part(self, index: int) -> Plane:
        plane: Plane = self.planes[index]
        return plane

    # Changes, which are all in place.

    def mark_mines(self, cells: Plane) -> None:
        self.planes[MINES] |= cells

    def clear(self, cells: Plane, boards: Indices | slice = slice(None)) -> None:
        """Those cells are safe. In play, that clicks them."""
        self.possible[:, boards] &= ~cells

    def show(self, cells: Indices, numbers: Indices) -> None:
        """Reveal one flat cell of each view, with the number that it is to have."""
        click = self.to_plane(cells)
        self.clear(click)
        self.planes[SPEAKS] |= click
        for digit, plane in enumerate(self.number):
            is_set = (numbers >> digit & 1).astype(click.dtype)
            plane |= click * is_set[:, None]

    def move_mines(self, mines: Plane) -> None:
        """In play, go on with other mines. What was known of them stays, as far as it is true."""
        self.planes[MINES] &= mines
        self.planes[POSSIBLE] |= mines
        self.planes[NUMBER:] = self.compass.count_square(mines)

    def put(self, boards: Indices, part: "Knowledge") -> None:
        """The reverse of `take`."""
        self.planes[:, :, boards] = part.planes

    # Copies, and other forms.

    def take(self, boards: Indices) -> "Knowledge":
        return Knowledge(self.planes.take(boards, axis=2), self.cols)

    def alone(self, board: int) -> "Knowledge":
        """One board, as a view."""
        return Knowledge(self.planes[:, :, board, None], self.cols)

    def seen(self) -> "Knowledge":
        """A copy without the numbers that play has not yet uncovered."""
        planes = self.planes.copy()
        planes[SPEAKS:] &= ~planes[POSSIBLE]
        return Knowledge(planes, self.cols)

    def to_views(self) -> Cells:
        """In play, what a player sees."""
        numbers = self.to_numbers(self.number).astype(np.int8)
        numbers[numbers == 0] = BLANK
        views: Cells = numbers * ~self.to_mask(self.possible)
        return views

    def to_integers(self) -> list[int]:
        """Each of the seven planes as one Python integer."""
        return [to_integer(plane) for plane in self.planes]

    def to_mask(self, plane: Plane) -> Mask:
        return to_mask(plane, self.cols, ALONE)

    def to_numbers(self, digits: Iterable[Plane]) -> Array:
        """Each cell's number, from a plane for each binary digit."""
        return np.asarray(sum(self.to_mask(plane) << index for index, plane in enumerate(digits)))

    def count_around(self, plane: Plane) -> Cells:
        """For each board's flat cells, the neighbours that are set in a plane."""
        return _count(self.to_mask(plane)).reshape(self.shape[0], -1)

    def to_plane(self, cells: Indices) -> Plane:
        """The plane of one flat cell a board."""
        return from_clicks(one_a_board(*np.divmod(cells, self.cols)), self.shape, ALONE)


def _count(mines: Mask) -> Cells:
    counts = np.empty(mines.shape, np.int8)
    packed.count(mines, True, counts, ALONE)
    return counts


def neighbours_among(cells: Mask, others: Mask) -> Indices:
    """For each cell, the indices of its eight neighbours among the `others`; -1 for the rest."""
    index = np.full((cells.shape[0] + 2, cells.shape[1] + 2), -1, np.int32)
    index[1:-1, 1:-1][others] = np.arange(np.count_nonzero(others))
    rows, cols = cells.nonzero()
    near: Array = index[rows[:, None] + 1 + RING_OFFSETS[0], cols[:, None] + 1 + RING_OFFSETS[1]]
    return near
