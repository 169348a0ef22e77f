"""What a count finds: each unknown cell's chance of being a mine."""

from typing import NamedTuple

import numpy as np

from ..base.cells import Floats, Indices, Mask
from ..base.chunks import ALONE
from ..kernels.packed.storage import packing
from .knowledge import MINES, Knowledge

ALMOST_0, ALMOST_1 = 1e-300, 1 - 2**-53


class Odds(NamedTuple):
    cells: Indices
    """The unknown cells beside a number, as flat indices into the stack."""
    chances: Floats
    interior: Floats
    """The chance of any other unknown cell. From here on there is an entry a board."""
    has_interior: Mask
    layouts: Floats
    """The logarithm of their number: -inf for a contradiction, and NaN past the limit."""
    fault: Indices
    """The flat cell of a number that cannot be met, or -1."""
    fitting: Indices
    """The least and the greatest total that the numbers allow, if `layouts` is -inf."""

    @classmethod
    def blank(cls, boards: int) -> "Odds":
        """Of boards that are past the limit."""
        nothing, fault = np.zeros(0, np.intp), np.full(boards, -1)
        half, layouts = np.full(boards, 0.5), np.full(boards, np.nan)
        return cls(
            nothing, np.zeros(0), half, fault < 0, layouts, fault, np.zeros((boards, 2), np.intp)
        )

    def take(self, boards: Indices, size: int) -> "Odds":
        """Of some distinct boards, which have `size` cells each."""
        place = np.full(len(self.interior), -1)
        place[boards] = np.arange(len(boards))
        old = self.cells // size
        kept = np.flatnonzero(place.take(old) >= 0)
        cells = self.cells.take(kept) + (place - np.arange(len(place))).take(old.take(kept)) * size
        return Odds._make((cells, self.chances.take(kept), *(field[boards] for field in self[2:])))

    def certain(self, known: Knowledge, value: int) -> Mask:
        """The unknown cells whose chance is exactly `value`."""
        mask = known.to_mask(known.unknown * (self.interior == value)[:, None])
        mask.ravel()[self.cells] = self.chances == value
        return mask

    def mark_mines(self, known: Knowledge) -> None:
        """Add the certain mines to `known`, which then no longer depends on how they were found."""
        known.planes[MINES] |= packing.from_mask(self.certain(known, 1), ALONE)

    def spread(self, known: Knowledge, out: Floats) -> None:
        """Write every cell's chance, shaped like the stack."""
        np.multiply(known.to_mask(known.unknown), self.interior[:, None, None], out=out)
        out += known.to_mask(known.planes[MINES])
        out.ravel()[self.cells] = self.chances


def chance(mines: Floats, safe: Floats) -> Floats:
    """The share of `mines`, kept off 0 and 1 unless it is certain."""
    share = mines / np.maximum(mines + safe, 5e-324)
    return share.clip(ALMOST_0 * (mines > 0), np.where(safe > 0, ALMOST_1, 1))
