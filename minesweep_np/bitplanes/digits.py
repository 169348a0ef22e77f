"""Arithmetic on all cells at once, with a plane for each binary digit.

    numbers   0 1 2 3 5
    ones      0 1 0 1 1      So adding is what a circuit's adder does,
    twos      0 0 1 1 0      for every cell in the same few operations.
    fours     0 0 0 0 1

It needs only `&`, `|`, `^`, `~` and a move in each direction, so the same lines run on NumPy's bit
planes and on Python integers.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np

from .planes import Plane, shift_east, shift_west

Bits: TypeAlias = Any  # a Plane, or an int that holds one
Digits: TypeAlias = Sequence[Bits]  # a number for each cell, lowest digit first
Shift: TypeAlias = Callable[[Bits], Bits]


class Compass(NamedTuple):
    """How to move every cell one step."""

    north: Shift
    south: Shift
    west: Shift
    east: Shift

    @classmethod
    def for_planes(cls, like: Plane) -> Self:
        carry = like.shape[-1] > 1
        return cls(
            _north, _south, partial(shift_west, carry=carry), partial(shift_east, carry=carry)
        )

    @classmethod
    def for_integers(cls, stride: int) -> Self:
        """For integers in which each row takes `stride` bits."""
        return cls(
            north=lambda cells: cells >> stride,
            south=lambda cells: cells << stride,
            west=lambda cells: cells >> 1,
            east=lambda cells: cells << 1,
        )

    def turns(self) -> list["Compass"]:
        """Four compasses, so that a rule written for one direction serves them all.

        Their `east` is this one's east, west, south and north.
        """
        north, south, west, east = self
        return [
            self,
            Compass(north, south, west=east, east=west),
            Compass(north=west, south=east, west=north, east=south),
            Compass(north=west, south=east, west=south, east=north),
        ]

    def at(self, cells: Bits, down: int, across: int) -> Bits:
        """For each cell, what `cells` holds that far from it."""
        for _ in range(abs(down)):
            cells = self.north(cells) if down > 0 else self.south(cells)
        for _ in range(abs(across)):
            cells = self.west(cells) if across > 0 else self.east(cells)
        return cells

    def column(self, cells: Bits) -> Bits:
        """The cells, and those above and below them."""
        return cells | self.north(cells) | self.south(cells)

    def square(self, cells: Bits) -> Bits:
        """The cells, and their eight neighbours."""
        return self.column(cells | self.west(cells) | self.east(cells))

    def count_column(self, cells: Bits) -> Digits:
        return add_three(self.north(cells), cells, self.south(cells))

    def count_square(self, cells: Bits) -> Digits:
        """For each cell, how many of the `cells` are in its 3×3 square."""
        ones, twos = add_three(self.west(cells), cells, self.east(cells))
        ones, carry = self.count_column(ones)
        twos, fours = self.count_column(twos)
        more_fours = twos & carry
        return ones, twos ^ carry, fours ^ more_fours, fours & more_fours


def add_three(a: Bits, b: Bits, c: Bits) -> Digits:
    odd, carry = a ^ b, a & b
    carry |= odd & c
    odd ^= c
    return odd, carry


def subtract(number: Digits, less: Digits) -> Digits:
    """The difference, modulo the range of `number`."""
    digit = number[0] ^ less[0]
    difference = [digit]
    borrow = digit & less[0]
    for index, digit in enumerate(number[1:], 1):
        if index < len(less):
            just_one = less[index] ^ borrow
            borrow = (less[index] & borrow) | (just_one & ~digit)
            digit = digit ^ just_one
        else:
            digit = digit ^ borrow
            borrow = borrow & digit
        difference.append(digit)
    return difference


def differ(first: Digits, second: Digits) -> Bits:
    """The cells at which two numbers are not equal."""
    unequal = first[0] ^ second[0]
    for index in range(1, len(first)):
        unequal |= first[index] ^ second[index]
    return unequal


def _north(plane: Plane) -> Plane:
    moved = np.empty_like(plane)
    moved[:-1], moved[-1] = plane[1:], 0
    return moved


def _south(plane: Plane) -> Plane:
    moved = np.empty_like(plane)
    moved[1:], moved[0] = plane[:-1], 0
    return moved
