"""A Dask array as its blocks: where each lies, and how to build a result of the same chunks."""

import itertools
from collections.abc import Callable, Mapping
from typing import Any
from uuid import uuid4

import dask.array as da
import numpy as np
from dask.highlevelgraph import HighLevelGraph

from ..base.cells import Array, Shape
from ..base.inputs import values
from ..base.inputs.arrays import check_shape, to_array
from ..errors import BoardError
from .seams import Index


class Blocks:
    """`corners` has the position of each block's first cell. No block here is empty."""

    given: Any
    array: Any

    def __init__(self, given: Any, name: str, *, bools: bool = False) -> None:
        self.given = given if isinstance(given, da.Array) else da.from_array(to_array(given, name))
        values.check_type(self.given, name, bools=bools)
        if np.isnan(self.given.shape).any():
            raise BoardError(f"{name} has chunks of unknown size; call its compute_chunk_sizes()")
        check_shape(self.given.chunksize, f"a block of {name}")
        self.array = self.given
        self.corners: dict[Index, Shape] = {}
        if self.given.size:
            self.array = self.given.rechunk(
                tuple(tuple(filter(None, sizes)) for sizes in self.given.chunks)
            )
            starts = (itertools.accumulate(sizes[:-1], initial=0) for sizes in self.array.chunks)
            self.corners = dict(
                zip(np.ndindex(self.array.numblocks), itertools.product(*starts), strict=True)
            )
        self.is_cut = bool(self.corners) and self.array.numblocks[-2:] != (1, 1)

    def delayed(self) -> dict[Index, Any]:
        blocks = self.array.to_delayed()
        return {index: blocks[index] for index in self.corners}

    def stack_slices(self, index: Index) -> tuple[slice, ...]:
        """The boards that a block has a part of."""
        axes = zip(self.corners[index][:-2], self.array.chunks, index, strict=False)
        return tuple(slice(start, start + sizes[at]) for start, sizes, at in axes)

    def map(self, tasks: Mapping[Index, Callable[[Array], Array]], dtype: Any) -> da.Array:
        """Each block through its own function, which carries only what that block needs."""
        if not tasks:
            return self.rechunked(da.zeros(self.given.shape, dtype=dtype, chunks=self.given.chunks))
        name = f"minesweep-{uuid4().hex}"
        layer: dict[Any, Any] = {
            (name, *index): (task, (self.array.name, *index)) for index, task in tasks.items()
        }
        graph = HighLevelGraph.from_collections(name, layer, dependencies=[self.array])
        return self.rechunked(da.Array(graph, name, self.array.chunks, dtype))

    def rechunked(self, result: da.Array) -> da.Array:
        again: da.Array = result.rechunk(self.given.chunks)
        return again
