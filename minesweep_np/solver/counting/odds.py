"""What a count finds: each unknown cell's chance of being a mine.

Most unknown cells touch no number, and all of those have one chance. So only the cells beside a
number are listed, and the rest of each board is its *interior*. With 2 mines:

    view       .    1    .    .    .    .    .
    chance     0.5       0.5  0.25 0.25 0.25 0.25
               listed    listed    the interior
"""

from typing import NamedTuple

import numpy as np

from ...base.aliases import Floats, Indices, Mask
from ...base.chunks import ALONE
from ...bitplanes.planes import from_mask
from ..knowledge import Knowledge

ALMOST_0, ALMOST_1 = 1e-300, 1 - 2**-53  # the nearest that an uncertain cell comes to 0 and 1
TOO_LARGE = -2  # a `fault`
_BY_BOARD = "interior", "has_interior", "layouts", "fault", "fitting"


class Odds(NamedTuple):
    cells: Indices
    """The unknown cells beside a number, as flat indices into the stack."""
    chances: Floats
    interior: Floats
    """For each board, the chance of any other unknown cell. The rest are by board too."""
    has_interior: Mask
    layouts: Floats
    """The logarithm of how many there are: -inf for a contradiction, and NaN past the limit."""
    fault: Indices
    """The flat cell of a number that cannot be met, or -1; past the limit, maybe TOO_LARGE."""
    fitting: Indices
    """The least and the greatest total that the numbers allow, if `layouts` is -inf."""

    @classmethod
    def uncounted(cls, boards: int) -> "Odds":
        """Of boards that are past the limit."""
        return cls(
            cells=np.zeros(0, np.intp),
            chances=np.zeros(0),
            interior=np.full(boards, 0.5),
            has_interior=np.ones(boards, bool),
            layouts=np.full(boards, np.nan),
            fault=np.full(boards, -1),
            fitting=np.zeros((boards, 2), np.intp),
        )

    @property
    def is_limited(self) -> Mask:
        limited: Mask = np.isnan(self.layouts)
        return limited

    def has_at_most(self, layouts: int) -> Mask:
        """Whether each board has been counted, and has that many layouts or fewer."""
        is_few: Mask = self.layouts < np.log(layouts + 0.5)  # the half is for rounding
        return is_few

    def take(self, boards: Indices, size: int) -> "Odds":
        """Of some distinct boards, which have `size` cells each."""
        new_place = np.full(len(self.interior), -1)
        new_place[boards] = np.arange(len(boards))
        shift = (new_place - np.arange(len(new_place))) * size
        board_of_cell = self.cells // size
        kept = np.flatnonzero(new_place.take(board_of_cell) >= 0)
        cells = self.cells.take(kept) + shift.take(board_of_cell.take(kept))
        by_board = {name: getattr(self, name)[boards] for name in _BY_BOARD}
        return Odds(cells, self.chances.take(kept), **by_board)

    def with_part(self, boards: Indices, part: "Odds", size: int) -> "Odds":
        """With some uncounted boards filled in from their own odds. It reuses these arrays."""
        for name in _BY_BOARD:
            getattr(self, name)[boards] = getattr(part, name)
        board, cell = np.divmod(part.cells, size)
        return self._replace(
            cells=np.append(self.cells, boards[board] * size + cell),
            chances=np.append(self.chances, part.chances),
        )

    def certain(self, known: Knowledge, value: int) -> Mask:
        """The unknown cells whose chance is exactly `value`."""
        mask = known.to_mask(known.unknown * (self.interior == value)[:, None])
        mask.ravel()[self.cells] = self.chances == value
        return mask

    def mark_mines(self, known: Knowledge) -> None:
        """Add the certain mines to `known`, which then no longer depends on how they were found."""
        known.mark_mines(from_mask(self.certain(known, 1), ALONE))

    def spread(self, known: Knowledge, out: Floats) -> None:
        """Write every cell's chance, shaped like the stack; NaN on a board past the limit."""
        np.multiply(known.to_mask(known.unknown), self.interior[:, None, None], out=out)
        out += known.to_mask(known.mines)
        out.ravel()[self.cells] = self.chances
        out[self.is_limited] = np.nan


def chance(mines: Floats, safe: Floats) -> Floats:
    """The share of `mines`, kept off 0 and 1 unless it is certain."""
    share = mines / np.maximum(mines + safe, np.finfo(float).smallest_subnormal)
    return share.clip(np.where(mines > 0, ALMOST_0, 0), np.where(safe > 0, ALMOST_1, 1))
