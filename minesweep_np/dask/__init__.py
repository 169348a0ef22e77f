"""The three operations on Dask arrays: stacks, and boards of any size cut along both axes.

Results are lazy, in the input's chunks. The arguments, results and errors are otherwise those of
the top-level functions.
"""

from ..base.extras import require

require("dask.array", "dask")

from .operations import capture_surrounded, count_adjacent, reveal  # noqa: E402

__all__ = ["capture_surrounded", "count_adjacent", "reveal"]
