"""Masks with one bit a cell: packing them, arithmetic on them, and which cells are connected.

Start at `planes`. The packed method, the solver and Dask's seams all stand on these names.
"""

from .digits import Bits, Compass, Digits, differ, subtract
from .labelling.bands import count_regions, label_regions
from .labelling.flood import flood
from .labelling.graph import components
from .labelling.strips import ANY_CELLS, ZERO_CELLS
from .packing import from_clicks, from_integer, from_mask, to_integer, to_mask, to_tile
from .planes import (
    Plane,
    changed_boards,
    count_cells,
    dilate,
    invert,
    locate,
    set_columns,
    unpack,
    word_bits,
)

__all__ = [
    "ANY_CELLS",
    "ZERO_CELLS",
    "Bits",
    "Compass",
    "Digits",
    "Plane",
    "changed_boards",
    "components",
    "count_cells",
    "count_regions",
    "differ",
    "dilate",
    "flood",
    "from_clicks",
    "from_integer",
    "from_mask",
    "invert",
    "label_regions",
    "locate",
    "set_columns",
    "subtract",
    "to_integer",
    "to_mask",
    "to_tile",
    "unpack",
    "word_bits",
]
