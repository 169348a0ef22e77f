"""Count the mines of eight boards at once, and turn the counts back into cells.

In `lanes`, a byte holds one bit of each of eight boards, so counts cannot be added as numbers.
The adders of `digits` give them instead, as an array for each binary digit. What a cell will show
is then its *code*, which is its value less BLANK, and so fits in four digits:

    cell    blank   mine    hidden   1      ...   8
    code    0000    0001    0010     0011   ...   1010

A transposition of bits turns the four arrays of digits into a byte for each cell of each board.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...base.aliases import Array, Cells
from ...base.cells import BLANK
from ...bitplanes.digits import Compass

Lanes: TypeAlias = NDArray[np.uint8]  # shaped (groups, rows, cols)


def _moved(lanes: Lanes, step: int, edge: Any) -> Lanes:
    """Every flat cell moves by `step`. What would come in from the next row or board is cleared."""
    moved = np.empty_like(lanes)
    if step > 0:
        moved.ravel()[step:] = lanes.ravel()[:-step]
    else:
        moved.ravel()[:step] = lanes.ravel()[-step:]
    moved[edge] = 0
    return moved


_COMPASS = Compass(
    north=lambda lanes: _moved(lanes, -lanes.shape[2], edge=np.s_[:, -1]),
    south=lambda lanes: _moved(lanes, lanes.shape[2], edge=np.s_[:, 0]),
    west=lambda lanes: _moved(lanes, -1, edge=np.s_[..., -1]),
    east=lambda lanes: _moved(lanes, 1, edge=np.s_[..., 0]),
)


def code_digits(mines: Lanes, area: Lanes) -> Array:
    """The four digits of each cell's code, lowest first. Each is flat, and in whole words."""
    ones, twos, fours, eights = _COMPASS.count_square(mines)
    digits = np.empty((4, -(-mines.size // 8) * 8), np.uint8)
    code = digits[:, : mines.size].reshape(4, *mines.shape)

    # A number's code is its count and 2. The 2 flips the twos, and may carry.
    is_number = ones | twos
    is_number |= fours
    is_number |= eights
    eights |= fours & twos
    fours ^= twos
    twos ^= is_number

    np.bitwise_and(ones, area, out=code[0])
    np.bitwise_and(twos, area, out=code[1])
    np.bitwise_and(fours, area, out=code[2])
    np.bitwise_and(eights, area, out=code[3])
    code[0] |= mines
    area |= mines
    code[1] |= np.invert(area, out=area)  # the hidden cells
    return digits


def decode(digits: Array, out: Cells) -> None:
    """Write the eight parts' cells. The `digits` are used up."""
    _transpose_half_bytes(digits.view(np.uint64))
    pairs = digits[:, : out[0].size].reshape(4, *out.shape[1:])
    np.add((pairs >> 4).view(np.int8), BLANK, out=out[4:])
    pairs &= 0b1111
    np.add(pairs.view(np.int8), BLANK, out=out[:4])


def _transpose_half_bytes(words: Array) -> None:
    """Each half of a byte, over the four rows, is a 4×4 matrix of bits. Transpose them in place.

                lane 3 2 1 0                  digit 3 2 1 0
        digit 0      d c b a          lane 0        m i e a
        digit 1      h g f e    ->    lane 1        n j f b
        digit 2      l k j i          lane 2        o k g c
        digit 3      p o n m          lane 3        p l h d

    First each 2×2 block is transposed, and then the blocks themselves are.
    """
    _swap_bits(words[0::2], words[1::2], distance=1, mask=0x5555_5555_5555_5555)
    _swap_bits(words[:2], words[2:], distance=2, mask=0x3333_3333_3333_3333)


def _swap_bits(upper: Array, lower: Array, distance: int, mask: int) -> None:
    """Exchange the bits of `lower` that `mask` picks with the bits of `upper` that far above."""
    differences = upper >> distance
    differences ^= lower
    differences &= mask
    lower ^= differences
    differences <<= distance
    upper ^= differences
