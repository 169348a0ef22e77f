"""The widget behind `play`. The page gets only the player's view, and sends only clicks."""

import copy
import secrets
from pathlib import Path
from typing import Any

import anywidget
import numpy as np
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
from ..games.basics import Status
from ..games.game import Game, lock_of
from ..games.records import Move
from .pacing import Pacer
from .pages import Page, describe, pages_of, step_page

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
_MARKS = {
    name: {"picture": draw_mark(mark), "label": mark.label, "fillsCell": mark.fills_cell}
    for name, mark in MARKS.items()
}
_KEY = [ODDS_LOOKS[place].mark for place in KEY_PLACES]
STILL_NOTE = "To play, run this cell again."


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
        self._game = game
        self._shows_odds = False
        self._pages: list[Page] = []  # of the hint or the review that is open
        self._page = 0
        self._undone: list[Move] = []  # the last is the next to redo
        self._step: Page | None = None  # the undo or redo that is being made
        self._last_step = Page()
        self._came_with_moves = game.can_undo
        self._is_answering = False
        self._is_displayed = False
        # The game's own lock: with a second one, a click and a thread's move could deadlock.
        self._pacer = Pacer(lock_of(game), self._draw, self._update_still_picture)
        super().__init__(_still=f"minesweep-still-{secrets.token_hex(8)}")
        with lock_of(game):
            self._snapshot = copy.copy(game)  # what is drawn, since a thread may be moving
            self._draw()
            self._unwatch = game.watch(self._on_move)
        self.on_msg(self._answer)
        self.comm.on_close(lambda message: self.close())  # as when the page closes it

    @property
    def game(self) -> Game:
        return self._game

    def close(self) -> None:
        self._unwatch()
        self._pacer.finish()
        super().close()

    def _on_move(self, game: Game) -> None:
        with self._pacer.lock:
            self._snapshot = copy.copy(game)
            self._pages, self._page = [], 0
            self._last_step = self._step or Page()
            if self._step is None:  # a new move, or a new game
                self._undone = []
                self._came_with_moves &= game.can_undo
            self._pacer.note_change(is_urgent=self._is_answering)

    @property
    def _is_in_review(self) -> bool:
        return bool(self._pages) and self._snapshot.status is not Status.PLAYING

    def _draw(self) -> None:
        game = self._snapshot
        page = self._pages[self._page] if self._pages else self._last_step
        has_moves = game.can_undo or bool(self._undone)
        is_worth_keeping = game.status is Status.PLAYING or self._came_with_moves
        self._position = describe(game, page, odds=self._shows_odds) | {
            "page": self._page,
            "pages": len(self._pages),
            "canUndo": game.can_undo and not self._is_in_review,
            "canRedo": bool(self._undone) and not self._is_in_review,
            "asksBeforeNew": has_moves and is_worth_keeping,
            "isAnswer": self._is_answering,
        }

    def _answer(self, widget: object, message: dict[str, Any], buffers: object) -> None:
        """Every move is answered, even one that changes nothing: silence means a lost kernel."""
        if message.get("needsStill"):
            self.send({"still": self._still_picture()})
            return
        with self._pacer.lock:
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
                _click(game, row, col)
            case {"move": "flag", "row": row, "col": col}:
                game.flag(row, col)
            case {"move": "undo" | "redo" as move}:
                self._take_step(is_undo=move == "undo")
            case {"move": "new"}:
                game.reset()
            case {"move": "hint" | "review" | "next" | "back" as move}:
                self._turn_page(move)
            case {"move": "close"}:
                self._pages, self._page = [], 0
                self._draw()
            case {"move": "odds"}:
                self._shows_odds = not self._shows_odds
                self._draw()

    def _take_step(self, *, is_undo: bool) -> None:
        """Undo or redo. A review shows earlier positions, so neither may change the game there."""
        moves = self._game.history if is_undo else self._undone
        if self._is_in_review or not moves:
            return
        move, undone_before = moves[-1], self._undone
        self._undone = [*self._undone, move] if is_undo else self._undone[:-1]
        self._step = step_page(move, is_undone=is_undo)
        try:
            if is_undo:
                self._game.undo()
            else:
                _make(move, self._game)
        except BaseException:  # a caller's watcher has refused the step
            self._undone, self._last_step = undone_before, Page()
            self._draw()
            raise
        finally:
            self._step = None

    def _turn_page(self, move: str) -> None:
        # The page cannot tell this, as it may not have heard yet of the game's last move.
        if move == "review" and self._snapshot.status is Status.PLAYING:
            return
        by = -1 if move == "back" else 1
        if self._pages:
            self._page = max(self._page + by, 0) % len(self._pages)
        elif by > 0:
            self._pages, self._page = pages_of(self._snapshot)
        self._draw()

    def _update_still_picture(self) -> None:
        if self._is_displayed and self.comm:
            still = self._still_picture()
            display(still, raw=True, display_id=self._still, update=True)
            self.send({"still": still})  # for a page that was reloaded, and has lost that id

    def _ipython_display_(self) -> None:
        """A notebook keeps no widget, so a still picture follows, for when it is opened again."""
        if self.comm and (bundle := self._repr_mimebundle_()):
            display(bundle[0], metadata=bundle[1], raw=True)
        display(self._still_picture(), raw=True, display_id=self._still)
        self._is_displayed = True

    def _still_picture(self) -> dict[str, str]:
        svg = self._snapshot._repr_svg_()
        html = f'<div class="{self._still}">{as_image(svg, "The board")}<p>{STILL_NOTE}</p></div>'
        return {"text/html": html, "image/svg+xml": svg, "text/plain": repr(self._snapshot)}


def _click(game: Game, row: int, col: int) -> None:
    """Chord or reveal. At most one of the two applies to any cell."""
    if not game.chord(row, col):
        game.reveal(row, col)


def _make(move: Move, game: Game) -> None:
    if move.action == "reveal_cells":
        mask = np.zeros(game.level[:2], bool)
        mask[*np.transpose(move.cells)] = True
        game.reveal_cells(mask)
    else:
        getattr(game, move.action)(*move.cells[0])
