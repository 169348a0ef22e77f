"""Where a game's mines come from, so that an undo can lay them again, and none are dealt twice."""

from __future__ import annotations

import copy
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from ..base.aliases import Cell, Mask
from ..boards.generation import Rule, lay_one
from ..boards.levels import Level


class Bookmark(NamedTuple):
    """A place in a generator's stream. Marking one is far quicker than copying the generator."""

    source: np.random.Generator
    state: Mapping[str, Any]

    @classmethod
    def of(cls, source: np.random.Generator) -> Bookmark:
        return cls(source, source.bit_generator.state)

    def open(self) -> np.random.Generator:
        """A generator of one's own, at that place."""
        generator = copy.deepcopy(self.source)
        generator.bit_generator.state = self.state
        return generator


class Dealer(NamedTuple):
    """The one owner of a game's randomness.

    The first click of a game draws its board from the `stream`, which a caller may share, and
    which therefore never goes back. After an undo, the same click lays the same board again from
    a bookmark. Any other click gets a generator of its own, and leaves the stream alone.
    """

    stream: np.random.Generator | Bookmark
    """What lays the next game's board."""
    laid_by: Bookmark | None = None
    """Where the stream stood at this game's first click, once that has been made."""
    first_click: Cell | None = None
    """That click. If a saved game does not state it, it is the first click that the game makes."""

    def generator(self) -> np.random.Generator:
        return self.stream.open() if isinstance(self.stream, Bookmark) else self.stream

    def apart(self) -> Dealer:
        """One that deals the same boards, and shares no stream with this one."""
        if isinstance(self.stream, Bookmark):
            return self
        return self._replace(stream=Bookmark.of(self.stream))

    def lay(
        self, level: Level, rule: Rule, click: Cell, play: Callable[[Mask, Dealer], int]
    ) -> int:
        """Call `play` with the mines and the next dealer. If it raises, nothing is dealt."""
        if self.laid_by:
            return play(*self.lay_again(level, rule, click))
        stream = self.generator()
        before = Bookmark.of(stream)
        try:
            return play(lay_one(level, click, rule, stream), Dealer(stream, before, click))
        except BaseException:
            stream.bit_generator.state = before.state
            raise

    def lay_again(self, level: Level, rule: Rule, click: Cell) -> tuple[Mask, Dealer]:
        """The mines for a first click that follows an undo, and the next dealer."""
        assert self.laid_by
        first_click = self.first_click or click
        source = self.laid_by.open()
        if click != first_click:
            entropy = source.integers(2**63, size=2).tolist()
            source = np.random.default_rng(np.random.SeedSequence(entropy, spawn_key=click))
        return lay_one(level, click, rule, source), self._replace(first_click=first_click)
