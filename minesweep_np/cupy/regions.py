"""Find the regions of a plane, by a union-find that many threads build at once.

A *node* is a run of set cells within one word. `plant` makes each node a tree of its own, and
`link` joins the trees of runs that touch:

    aaa. ..bb       a and c touch, and so do c and d across the end of a word.
    ..cc dd..       So a, c and d get one root. With diagonals, b gets it too.

A tree's root is its lowest node. Node 0 lies in the margin, and so is no run: it stands for
"chosen". A caller joins some runs to it, and `keep_chosen` then clears all the other regions.

There are no locks. That is safe because `root_of` never writes to a root, and `join` hooks one only
by compare-and-swap. Plain Python cannot show a race, so change neither of them without a GPU.
"""

from typing import TypeAlias

from .bits import (
    count_ones,
    lowest_bit,
    run_starts,
    up_to,
    without_lowest_run,
    without_run_from_bit_0,
)
from .compiling import DeviceArray, cupy, device_rawkernel, jit, rawkernel
from .layout import BITS, DevicePlane, Planes, margin, widened

Forest: TypeAlias = DeviceArray  # each node's parent, as int32

RUNS = BITS // 2  # the most that a word can hold
CHOSEN = 0


def grow_forest(planes: Planes, plane: DevicePlane, *, diagonal: bool) -> Forest:
    """A tree for each region. None is chosen yet."""
    parent = cupy.empty(planes.size * RUNS, cupy.int32)
    parent[:1].fill(CHOSEN)
    planes.for_each_word(plant, plane, parent)
    planes.for_each_word(link, plane, diagonal, parent)
    return parent


@device_rawkernel
def node_at(plane: DevicePlane, word: int, bit: int) -> int:
    """The run that holds a set bit."""
    starts = run_starts(cupy.int64(plane[word]))
    return word * RUNS + count_ones(starts & up_to(bit)) - 1


@device_rawkernel
def root_of(parent: Forest, node: int) -> int:
    """On the way, it points each node at its grandparent, so that paths stay short."""
    above = cupy.int64(parent[node])
    while above != node:
        higher = cupy.int64(parent[above])
        if higher != above:  # a root is never written here, since another thread may be hooking it
            parent[node] = cupy.int32(higher)
        node = above
        above = higher
    return node


@device_rawkernel
def join(parent: Forest, one: int, other: int) -> None:
    """Hook the higher root to the lower. If another thread has hooked it first, follow that."""
    one = root_of(parent, one)
    other = root_of(parent, other)
    while one != other:
        low = min(one, other)
        high = max(one, other)
        before = cupy.int64(jit.atomic_cas(parent, high, cupy.int32(high), cupy.int32(low)))
        if before == high:
            return
        one = low
        other = root_of(parent, before)


@rawkernel
def plant(
    words: int, rows: int, cols: int, stride: int, plane: DevicePlane, parent: Forest
) -> None:
    index = cupy.int64(jit.grid(1))
    if index >= words:
        return
    word = index + margin(stride)
    for run in range(count_ones(run_starts(cupy.int64(plane[word])))):
        parent[word * RUNS + run] = cupy.int32(word * RUNS + run)


@device_rawkernel
def join_above(
    plane: DevicePlane, parent: Forest, word: int, stride: int, contacts: int, shift: int
) -> None:
    """Join the first cell of each run of `contacts` to the one above it, `shift` to the east."""
    firsts = run_starts(contacts)
    while firsts != 0:
        bit = lowest_bit(firsts)
        firsts ^= bit
        place = count_ones(bit - 1) + shift  # from -1 to 32, so it may be in the next word
        above = node_at(plane, word - stride + (place >> 5), 1 << (place & 31))
        join(parent, node_at(plane, word, bit), above)


@rawkernel
def link(
    words: int,
    rows: int,
    cols: int,
    stride: int,
    plane: DevicePlane,
    diagonal: bool,
    parent: Forest,
) -> None:
    """Join a word's runs to those that they touch in the west and in the north."""
    index = cupy.int64(jit.grid(1))
    if index >= words:
        return
    word = index + margin(stride)
    cells = cupy.int64(plane[word])
    if cells == 0:
        return
    # At each cell's bit, these say whether it has that neighbour.
    west = widened(plane, word)
    north_west = widened(plane, word - stride)
    north = north_west >> 1
    north_east = north_west >> 2
    east = west >> 2

    if (west & 0b11) == 0b11:  # a run goes on from the word before
        join(parent, word * RUNS, node_at(plane, word - 1, 1 << (BITS - 1)))
    contacts = cells & north
    if (west & north_west & 0b11) == 0b11:  # so does a contact, which that word has joined
        contacts = without_run_from_bit_0(contacts)
    join_above(plane, parent, word, stride, contacts, 0)
    if diagonal:  # a corner matters only where neither side leads round it
        lone = cells & ~north
        join_above(plane, parent, word, stride, lone & north_west & ~west, -1)
        join_above(plane, parent, word, stride, lone & north_east & ~east, 1)


@rawkernel
def keep_chosen(
    words: int, rows: int, cols: int, stride: int, parent: Forest, plane: DevicePlane
) -> None:
    index = cupy.int64(jit.grid(1))
    if index >= words:
        return
    word = index + margin(stride)
    left = cupy.int64(plane[word])
    node = word * RUNS
    kept = 0
    while left != 0:
        rest = without_lowest_run(left)
        if root_of(parent, node) == CHOSEN:
            kept |= left ^ rest
        left = rest
        node += 1
    plane[word] = cupy.uint32(kept)
