"""A Dask array as its blocks: where each lies, and how to build a result of the same chunks."""

import itertools
import uuid
import zlib
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeAlias

import dask.array as da
import numpy as np
from dask.base import tokenize
from dask.core import flatten
from dask.delayed import Delayed
from dask.highlevelgraph import HighLevelGraph

from ..base.aliases import Array, Shape
from ..base.inputs.arrays import check_readable, check_shape, to_numbers
from ..base.inputs.boards import EXPECTED, check_type
from ..errors import BoardError
from .seams import Index

Key: TypeAlias = tuple[Any, ...]  # a name and a block's index
Layer: TypeAlias = dict[Any, Any]  # tasks by key: each is a function, and the keys of its arguments


class Blocks:
    """`corners` has the position of each block's first cell. No block here is empty."""

    given: Any
    array: Any

    def __init__(self, given: Any, name: str, *, bools: bool = False) -> None:
        self.given = _as_dask(given, name)
        check_type(self.given, name, bools=bools)
        if np.isnan(self.given.shape).any():
            raise BoardError(f"{name} has chunks of unknown size; call its compute_chunk_sizes()")
        check_shape(tuple(map(max, self.given.chunks)), f"a block of {name}")
        self.array = self.given
        self._fingerprints: dict[Index, int] = {}  # of what the first pass has read
        self.corners: dict[Index, Shape] = {}
        if self.given.size:
            without_empty = [tuple(filter(None, sizes)) for sizes in self.given.chunks]
            self.array = self.given.rechunk(tuple(without_empty))
            self.corners = _corners_of(self.array)
        self._readers = {index: partial(_plain, name, at) for index, at in self.corners.items()}
        self._checked = first_pass_name("block")
        self.is_cut = bool(self.corners) and self.array.numblocks[-2:] != (1, 1)

    def stack_slices(self, index: Index) -> tuple[slice, ...]:
        """The boards that a block has a part of."""
        axes = zip(self.corners[index][:-2], self.array.chunks, index, strict=False)
        return tuple(slice(start, start + sizes[at]) for start, sizes, at in axes)

    def key(self, index: Index) -> Key:
        return self._checked, *index

    def compute(self, layer: Layer, *wanted: Mapping[Index, Key]) -> list[dict[Index, Any]]:
        """Run a `layer` of tasks on the blocks, and return each group of `wanted` results.

        It is all one graph, since merging many takes quadratic time.
        """
        name = first_pass_name("pass")
        prints = {index: (f"fingerprint-{name}", *index) for index in self.corners}
        layer = layer | {key: (_fingerprint, self.key(index)) for index, key in prints.items()}
        for index, key in zip(self.corners, flatten(self.array.__dask_keys__()), strict=True):
            layer[self.key(index)] = self._readers[index], key
        groups = prints, *wanted
        layer[name] = list, [list(keys.values()) for keys in groups]
        graph = HighLevelGraph.from_collections(name, layer, [self.array])
        answers = Delayed(name, graph).compute()
        self._fingerprints, *results = (
            dict(zip(indices, values, strict=True))
            for indices, values in zip(groups, answers, strict=True)
        )
        return results

    def map(
        self, name: str, tasks: Mapping[Index, Callable[[Array], Array]], dtype: Any
    ) -> da.Array:
        """Each block through its own function, which carries only what that block needs."""
        array = self.array
        jobs = ((self._readers[at], self._fingerprints.get(at), task) for at, task in tasks.items())
        grid = np.fromiter(jobs, object).reshape(array.numblocks)
        functions = da.from_array(grid, chunks=1, name=f"tasks-{name}")
        meta = np.empty((0,) * array.ndim, dtype)
        mapped: da.Array = da.map_blocks(_apply, array, functions, chunks=array.chunks, meta=meta)
        return mapped

    def name(self, step: str, *arguments: object) -> str:
        """The same for the same step on the same cells, so that Dask can share its results.

        A stored array keeps its name when it is rewritten, so the fingerprints count too.
        """
        token = tokenize(self.array, [*self._fingerprints.values()], *arguments)
        return f"minesweep-{step}-{token}"

    def zeros(self, dtype: Any) -> da.Array:
        zeros: da.Array = da.zeros(self.given.shape, dtype=dtype, chunks=self.given.chunks)
        return zeros

    def rechunked(self, result: da.Array) -> da.Array:
        again: da.Array = result.rechunk(self.given.chunks)
        return again


def _corners_of(array: Any) -> dict[Index, Shape]:
    starts = [itertools.accumulate(sizes[:-1], initial=0) for sizes in array.chunks]
    return dict(zip(np.ndindex(array.numblocks), itertools.product(*starts), strict=True))


def first_pass_name(step: str) -> str:
    """A new one each time: this pass must read the cells as they are now."""
    return f"minesweep-{step}-{uuid.uuid4().hex}"


def _as_dask(given: Any, name: str) -> Any:
    if isinstance(given, da.Array):
        return given
    is_stored = hasattr(given, "chunks") and hasattr(given, "__setitem__")  # as by Zarr or HDF5
    if is_stored and not hasattr(given, "__dask_graph__"):
        return da.from_array(given)
    return da.from_array(to_numbers(given, name, EXPECTED))


def _apply(block: Array, functions: Array) -> Any:
    read, fingerprint, task = functions.item()
    block = read(block)
    if fingerprint is not None and fingerprint != _fingerprint(block):
        raise BoardError("a block has changed since the call read it; persist() the input first")
    return task(block)


def _fingerprint(block: Array) -> int:
    return zlib.crc32(np.ascontiguousarray(block).data)


def _plain(name: str, corner: Shape, block: Array) -> Array:
    return np.asarray(check_readable(block, f"the block of {name} at {corner}"))
