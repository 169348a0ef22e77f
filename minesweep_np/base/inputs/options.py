"""The rules for integers, booleans, named choices, `rng`, `workers` and `out`."""

from __future__ import annotations

import operator
import reprlib
from collections.abc import Collection
from typing import Any, TypeVar

import numpy as np

from ...errors import BoardError
from ..aliases import Array, Shape
from ..threads import MOST_THREADS, count_cores

Choice = TypeVar("Choice")

_KINDS = {"i": "signed integers", "SU": "characters", "biuf": "bools or numbers"}


def check_integer(given: Any, name: str) -> int:
    if type(given) is int:
        return given
    try:
        if not isinstance(given, bool | np.bool_) and not np.ma.is_masked(given):
            return operator.index(given)
    except TypeError:
        pass
    raise TypeError(f"{name} must be an integer, not {reprlib.repr(given)}")


def check_boolean(given: object, name: str) -> bool:
    if not isinstance(given, bool | np.bool_):
        raise TypeError(f"{name} must be True or False, not {reprlib.repr(given)}")
    return bool(given)


def check_rng(given: Any) -> np.random.Generator:
    try:
        return np.random.default_rng(given)
    except (TypeError, ValueError) as error:
        expected = "expected a whole number from 0, a numpy.random.Generator, or None"
        raise type(error)(f"rng is {reprlib.repr(given)}; {expected}") from None


def check_size(given: object) -> Shape:
    """The leading axes of a stack, from one integer or several."""
    lengths = given if isinstance(given, tuple | list) else [given]
    shape = tuple(check_integer(length, "size") for length in lengths)
    if min(shape, default=0) < 0:
        raise ValueError(f"size is {given!r}; expected no negative length")
    return shape


def check_choice(given: Choice, choices: Collection[Choice], name: str) -> Choice:
    if not isinstance(given, str | int) or given not in choices:
        raise ValueError(f"{name} is {given!r}; expected one of {', '.join(map(repr, choices))}")
    return given


def check_connectivity(given: object) -> int:
    return check_choice(check_integer(given, "connectivity"), (4, 8), "connectivity")


def check_workers(given: object) -> int:
    """The number of threads to run: as many as are asked for, while more are quicker."""
    workers = count_workers(given)
    return workers if workers == 1 else min(workers, count_cores(), MOST_THREADS)


def count_workers(given: object) -> int:
    """As in SciPy, -1 is every core, -2 all but one, and so on."""
    workers = check_integer(given, "workers")
    if workers > 0:
        return workers
    cores = count_cores()
    if not -cores <= workers < 0:
        raise ValueError(f"workers is {workers}; expected a positive number, or -1 for all cores")
    return cores + 1 + workers


def check_out(out: object, shape: Shape, kinds: str) -> Array:
    """`out` as a plain ndarray that can take a result of `shape` and one of the dtype `kinds`."""
    if not isinstance(out, np.ndarray):
        raise TypeError(f"out must be a NumPy array, not {type(out).__name__}")
    if out.dtype.kind not in kinds:
        raise TypeError(f"out has dtype {out.dtype}; expected {_KINDS[kinds]}")
    if out.shape != shape:
        raise BoardError(f"out has shape {out.shape}; expected the result's shape, {shape}")
    if not out.flags.writeable:
        raise BoardError("out is read-only; expected a writable array")
    if not out.flags.forc and _overlaps_itself(np.asarray(out)):
        raise BoardError("out is broadcast or overlaps itself, so its cells share memory")
    return np.asarray(out)


def _overlaps_itself(array: Array) -> bool:
    """Whether any two cells share memory.

    Strides are the same everywhere, so if two cells do, then so do two at the array's start. It is
    enough to compare, along each axis, the first slice with the rest.
    """
    parts = (array[(0,) * axis] for axis in range(array.ndim))
    return any(np.shares_memory(part[:1], part[1:]) for part in parts)


def safe_to_read(source: Array, out: Array) -> Array:
    """`source`, copied if writing one chunk of `out` could change another of its chunks."""
    if source is out or not np.may_share_memory(source, out):
        return source
    is_cell_for_cell = _layout(source) == _layout(out)
    return source if is_cell_for_cell else source.copy()


def _layout(array: Array) -> tuple[object, ...]:
    return array.ctypes.data, array.strides, array.dtype
