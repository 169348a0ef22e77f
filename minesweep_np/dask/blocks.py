"""A Dask array as its blocks: where each lies, and how to build a result of the same chunks."""

import itertools
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeAlias

import dask.array as da
import numpy as np
from dask.base import tokenize
from dask.delayed import Delayed
from dask.highlevelgraph import HighLevelGraph

from ..base.cells import Array, Shape
from ..base.inputs import values
from ..base.inputs.arrays import check_shape, refuse_masked, to_array
from ..errors import BoardError
from .seams import Index

Key: TypeAlias = tuple[Any, ...]  # a name and a block's index
Layer: TypeAlias = dict[Any, Any]  # tasks by key: each is a function, and the keys of its arguments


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
            checks = {index: partial(_plain, name, at) for index, at in self.corners.items()}
            self.array = self.map(self.name("block", name), checks, self.array.dtype)
        self.is_cut = bool(self.corners) and self.array.numblocks[-2:] != (1, 1)

    def stack_slices(self, index: Index) -> tuple[slice, ...]:
        """The boards that a block has a part of."""
        axes = zip(self.corners[index][:-2], self.array.chunks, index, strict=False)
        return tuple(slice(start, start + sizes[at]) for start, sizes, at in axes)

    def key(self, index: Index) -> Key:
        return self.array.name, *index

    def compute(self, layer: Layer, *wanted: Mapping[Index, Key]) -> list[dict[Index, Any]]:
        """Some results of tasks on the blocks. In one graph, since merging many is quadratic."""
        name = self.name("pass", next(iter(layer)))
        layer = {**layer, name: (list, [[*keys.values()] for keys in wanted])}
        found = Delayed(name, HighLevelGraph.from_collections(name, layer, [self.array])).compute()
        return [
            dict(zip(keys, some, strict=True)) for keys, some in zip(wanted, found, strict=True)
        ]

    def map(
        self, name: str, tasks: Mapping[Index, Callable[[Array], Array]], dtype: Any
    ) -> da.Array:
        """Each block through its own function, which carries only what that block needs."""
        layer: Layer = {(name, *index): (task, self.key(index)) for index, task in tasks.items()}
        graph = HighLevelGraph.from_collections(name, layer, dependencies=[self.array])
        return da.Array(
            graph, name, self.array.chunks, meta=np.empty((0,) * self.array.ndim, dtype)
        )

    def name(self, step: str, *arguments: object) -> str:
        """The same for the same step on the same input, so that Dask can share its results."""
        return f"minesweep-{step}-{tokenize(self.array, *arguments)}"

    def zeros(self, dtype: Any) -> da.Array:
        zeros: da.Array = da.zeros(self.given.shape, dtype=dtype, chunks=self.given.chunks)
        return zeros

    def rechunked(self, result: da.Array) -> da.Array:
        again: da.Array = result.rechunk(self.given.chunks)
        return again


def _plain(name: str, corner: Shape, block: Array) -> Array:
    refuse_masked(block, f"the block of {name} at {corner}")
    return np.asarray(block)
