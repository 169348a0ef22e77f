"""Scans along a word in one addition, which carries a bit as far as a run of ones goes.

Words are drawn as the board has them: the lowest bit is on the left, and a carry runs to the right.
No carry passes from one word to the next.
"""

from .planes import Plane


def runs_from(firsts: Plane, bits: Plane) -> Plane:
    """The runs of `bits` that begin at any of `firsts`.

    bits     0 1 1 1 0 1 1 0
    firsts   0 1 0 0 0 0 0 0
    sum      0 0 0 0 1 1 1 0      Adding one to the start of a run clears all of it,
    result   0 1 1 1 0 0 0 0      and those are the bits that we want.
    """
    return bits & ~(bits + firsts)


def first_from_each(marks: Plane, bits: Plane) -> Plane:
    """For each of the `marks`, the first of `bits` that is at it or after it.

    bits     0 0 0 1 1 0 1 0
    marks    0 1 0 0 0 0 1 0
    gaps     1 1 1 0 0 1 0 1
    sum      1 0 0 1 0 1 0 1      A mark in a gap carries through it, to the next bit.
    result   0 0 0 1 0 0 1 0      A mark on a bit stays where it is.
    """
    gaps = ~bits
    landed: Plane = gaps + (marks & gaps)
    landed |= marks
    landed &= bits
    return landed


def before_and_at(bit: Plane, cells: Plane) -> Plane:
    """Every place before one `bit` of each word, and that bit too if it is among the `cells`.

    bit      0 0 0 1 0 0 0 0
    less 1   1 1 1 0 0 0 0 0      A borrow is a carry through zeros.
    cells    0 0 1 1 1 0 0 0
    result   1 1 1 1 0 0 0 0
    """
    places = cells & bit
    places |= bit - 1
    return places
