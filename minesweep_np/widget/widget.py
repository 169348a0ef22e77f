"""The widget behind `play`. The page gets only the player's view, and sends only clicks."""

import asyncio
import secrets
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import anywidget
import traitlets
from IPython.display import display

from ..display.contents import KEY_PLACES
from ..display.layout import CELL
from ..display.styles import (
    CELL_LOOKS,
    FAINT,
    GRID,
    HIGHLIGHT,
    MARKS,
    ODDS_LOOKS,
    OPEN,
    PAPER,
    TEXT,
    WRONG_FLAG,
)
from ..display.svg import FONT, as_image, draw_cell, draw_mark
from ..errors import MinesweepError
from ..games.game import Game
from .pages import Page, describe, pages_of

_THEME = {
    "cell": f"{CELL}px",
    "faint": FAINT,
    "font": FONT,
    "green": ODDS_LOOKS[0].fill,
    "grid": GRID,
    "highlight": HIGHLIGHT,
    "open": OPEN,
    "paper": PAPER,
    "text": TEXT,
}
_FACES = {
    look.mark if look.is_odds else look.symbol: draw_cell(look)
    for look in (*CELL_LOOKS, WRONG_FLAG, *ODDS_LOOKS)
}
_MARKS = {name: {"picture": draw_mark(mark), "label": mark.label} for name, mark in MARKS.items()}
_KEY = [ODDS_LOOKS[place].mark for place in KEY_PLACES]
STILL_NOTE = "To play, run this cell again."
# A loop of moves in Python is shown at this many positions a second, after a burst of as many.
POSITIONS_A_SECOND = 10
PAUSE = 0.3  # seconds without a move, after which the still picture is drawn


class GameWidget(anywidget.AnyWidget):
    _esm = Path(__file__).with_name("widget.js").read_text("utf-8")
    _css = Path(__file__).with_name("widget.css").read_text("utf-8")
    _looks = traitlets.Dict({"theme": _THEME, "faces": _FACES, "marks": _MARKS, "key": _KEY}).tag(
        sync=True
    )
    _position: Any = traitlets.Dict().tag(sync=True)
    _still: Any = traitlets.Unicode().tag(sync=True)
    """The name of a still picture beside the game, which the page hides while it lives."""

    def __init__(self, game: Game) -> None:
        self._game, self._odds, self._is_displayed = game, False, False
        self._pages, self._page, self._is_answering = list[Page](), 0, False
        self._moved_at = self._busy_until = 0.0
        self._is_behind = self._is_waiting = False
        super().__init__(_still=f"minesweep-still-{secrets.token_hex(8)}")
        self._draw()
        self._unwatch = game.watch(self._on_move)
        self.on_msg(self._answer)
        self.comm.on_close(lambda message: self.close())  # as when the page closes it

    @property
    def game(self) -> Game:
        return self._game

    def close(self) -> None:
        self._unwatch()
        if self._is_waiting:
            self._catch_up()
        super().close()

    def _on_move(self, game: Game) -> None:
        self._pages, self._page, self._is_behind = [], 0, True
        self._moved_at = now = time.monotonic()
        if self._is_answering or self._busy_until < now + 1:
            self._busy_until = min(max(self._busy_until, now) + 1 / POSITIONS_A_SECOND, now + 2)
            self._draw()
        if not self._is_waiting:
            self._wait_for_a_pause()

    def _wait_for_a_pause(self) -> None:
        """The kernel's loop gets its turn once the running cell has ended."""
        self._is_waiting, delay = False, self._moved_at + PAUSE - time.monotonic()
        with suppress(RuntimeError):  # with no loop, as on another thread, there is no later
            if delay > 0:
                asyncio.get_running_loop().call_later(delay, self._wait_for_a_pause)
                self._is_waiting = True
        if not self._is_waiting:
            self._catch_up()

    def _catch_up(self) -> None:
        if self._is_behind and self.comm:
            self._draw()
        if self._is_displayed and self.comm:
            display(still := self._still_picture(), raw=True, display_id=self._still, update=True)
            self.send({"still": still})  # for a page that was reloaded, and has lost that id

    def _draw(self) -> None:
        self._is_behind = False
        page = self._pages[self._page] if self._pages else None
        place = {"page": self._page, "pages": len(self._pages), "isAnswer": self._is_answering}
        self._position = describe(self._game, page, odds=self._odds) | place

    def _answer(self, widget: object, message: dict[str, Any], buffers: object) -> None:
        """Every move is answered, even one that changes nothing: silence means a lost kernel."""
        self._is_answering = True
        try:
            self._move(message)
        except MinesweepError as error:  # such as a level with no room for its rule
            self._position = self._position | {"note": f"{error}."}
        finally:
            self._is_answering = False
            self.send({"answered": True})

    def _move(self, message: dict[str, Any]) -> None:
        game = self._game
        match message:
            case {"move": "click", "row": row, "col": col}:
                if not game.chord(row, col):  # at most one of the two applies to any cell
                    game.reveal(row, col)
            case {"move": "flag", "row": row, "col": col}:
                game.flag(row, col)
            case {"move": "undo"}:
                game.undo()
            case {"move": "new"}:
                game.reset()
            case {"move": "hint" | "next" | "back" as move}:
                self._turn_page(-1 if move == "back" else 1)
            case {"move": "close"}:
                self._pages, self._page = [], 0
                self._draw()
            case {"move": "odds"}:
                self._odds = not self._odds
                self._draw()

    def _turn_page(self, by: int) -> None:
        if self._pages:
            self._page = max(self._page + by, 0) % len(self._pages)
        elif by > 0:
            self._pages, self._page = pages_of(self._game)
        self._draw()

    def _ipython_display_(self) -> None:
        """A notebook keeps no widget, so a still picture follows, for when it is opened again."""
        if self.comm and (bundle := self._repr_mimebundle_()):
            display(bundle[0], metadata=bundle[1], raw=True)
        display(self._still_picture(), raw=True, display_id=self._still)
        self._is_displayed = True

    def _still_picture(self) -> dict[str, str]:
        svg = self._game._repr_svg_()
        html = f'<div class="{self._still}">{as_image(svg, "The board")}<p>{STILL_NOTE}</p></div>'
        return {"text/html": html, "image/svg+xml": svg, "text/plain": repr(self._game)}
