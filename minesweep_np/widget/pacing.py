"""Keep a page up with moves that come faster than it can draw them.

A loop in Python can make thousands of moves a second, from a cell or from a thread. The first few
are drawn at once, and after them the latest position, ten times a second. That takes a thread of
its own, since the kernel's event loop does not run while a cell does.
"""

import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager

BURST = 10
INTERVAL = 0.1  # in seconds
PAUSE = 0.3


class Pacer:
    """It calls `draw` soon after every change, and `on_pause` once the changes have stopped."""

    def __init__(
        self,
        lock: AbstractContextManager[object],
        draw: Callable[[], None],
        on_pause: Callable[[], None],
    ) -> None:
        self.lock = lock
        """A re-entrant one, held during both calls. Hold it to change anything that they read."""
        self._draw, self._on_pause = draw, on_pause
        self._changes = 0  # since the last pause
        self._changed_at = 0.0
        self._is_behind = False

    def note_change(self, *, is_urgent: bool) -> None:
        with self.lock:
            self._changes += 1
            self._changed_at = time.monotonic()
            if self._changes == 1:
                threading.Thread(target=self._follow, daemon=True).start()
            self._is_behind = True
            if is_urgent or self._changes <= BURST:
                self._catch_up()

    def finish(self) -> None:
        """Do now whatever is still waiting."""
        with self.lock:
            if self._changes:
                self._changes = 0
                self._catch_up()
                self._on_pause()

    def _catch_up(self) -> None:
        if self._is_behind:
            self._is_behind = False
            self._draw()

    def _follow(self) -> None:
        while True:
            time.sleep(INTERVAL)
            with self.lock:
                if time.monotonic() >= self._changed_at + PAUSE:
                    self.finish()
                    return
                self._catch_up()
