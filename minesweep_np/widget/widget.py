"""The widget behind `play`. The page gets only the player's view, and sends only clicks."""

import copy
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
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
    GROUNDS,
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
from .pacing import Pacer
from .pages import Page, describe, pages_of, step_page
from .timeline import Timeline, undo_to

_THEME = {
    "cell": f"{CELL}px",
    "faint": FAINT,
    "font": FONT,
    "green": ODDS_LOOKS[0].fill,
    "grid": GRID,
    "highlight": HIGHLIGHT,
    "link": GROUNDS,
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
STILL_NOTE = "To play, run this cell again. A game that it creates starts afresh."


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
        self._last_step = Page()
        self._is_travelling = False  # along the timeline, which may take many undos
        self._is_answering = False
        self._is_displayed = False
        # The game's own lock: with a second one, a click and a thread's move could deadlock.
        self._pacer = Pacer(lock_of(game), self._draw, self._update_still_picture)
        super().__init__(_still=f"minesweep-still-{secrets.token_hex(8)}")
        with lock_of(game):
            self._timeline = Timeline(game)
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
        if not self._is_travelling:
            self._timeline.note_move()
            self._show_change(Page())

    def _show_change(self, step: Page) -> None:
        self._pages, self._page, self._last_step = [], 0, step
        self._pacer.note_change(is_urgent=self._is_answering)

    @property
    def _is_in_review(self) -> bool:
        return bool(self._pages) and self._game.status is not Status.PLAYING

    @property
    def _open_page(self) -> Page:
        return self._pages[self._page] if self._pages else self._last_step

    def _draw(self) -> None:
        game, timeline, page = self._game, self._timeline, self._open_page
        can_redo = timeline.next_move() is not None
        is_worth_keeping = game.status is Status.PLAYING or bool(timeline.kept)
        self._position = describe(game, page, odds=self._shows_odds) | {
            "page": self._page,
            "pages": len(self._pages),
            "progress": _progress(timeline, page),
            "canUndo": game.can_undo and not self._is_in_review,
            "canRedo": can_redo and not self._is_in_review,
            "canReturn": timeline.is_trying(),
            "asksBeforeNew": (game.can_undo or can_redo) and is_worth_keeping,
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
        match message:
            case {"move": "click" | "flag" as move, "row": row, "col": col}:
                self._play(partial(_click if move == "click" else _flag, row=row, col=col))
            case {"move": "undo" | "redo" | "return" as move}:
                self._take_step(move)
            case {"move": "new"}:
                self._game.reset()
            case {"move": "hint" | "review" | "next" | "back" as move}:
                self._turn_page(move)
            case {"move": "close"}:
                self._pages, self._page = [], 0
                self._draw()
            case {"move": "odds"} if self._game.status is Status.PLAYING:
                self._shows_odds = not self._shows_odds
                self._draw()

    def _play(self, make_move: Callable[[Game], None]) -> None:
        """In a review, a move is tried on the earlier position that is drawn."""
        page = self._open_page
        if page.move is not None:
            if not _changes_anything(make_move, self._game, after=page.move):
                return
            with self._travelling():
                self._timeline.rewind(page.move)
        make_move(self._game)

    def _take_step(self, move: str) -> None:
        """A review shows earlier positions, so there an undo or a redo would go unseen."""
        if move == "return" and self._timeline.is_trying():
            with self._travelling():
                self._timeline.go_back()
        elif move == "undo" and self._game.can_undo and not self._is_in_review:
            with self._travelling():
                self._last_step = step_page(self._timeline.undo(), is_undone=True)
        elif move == "redo" and self._timeline.next_move() and not self._is_in_review:
            with self._travelling():
                self._last_step = step_page(self._timeline.redo(), is_undone=False)

    @contextmanager
    def _travelling(self) -> Iterator[None]:
        """Draw only where the game ends up, even if a caller's watcher refuses a step."""
        self._is_travelling, self._last_step = True, Page()
        try:
            yield
        finally:
            self._is_travelling = False
            self._show_change(self._last_step)

    def _turn_page(self, move: str) -> None:
        # The page cannot tell this, as it may not have heard yet of the game's last move.
        if move == "review" and self._game.status is Status.PLAYING:
            return
        by = -1 if move == "back" else 1
        if self._pages:
            self._page = max(self._page + by, 0) % len(self._pages)
        elif by > 0:
            self._pages, self._page = pages_of(self._game)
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
        game = copy.copy(self._game)  # since a thread may be moving
        svg = game._repr_svg_()
        html = f'<div class="{self._still}">{as_image(svg, "The board")}<p>{STILL_NOTE}</p></div>'
        return {"text/html": html, "image/svg+xml": svg, "text/plain": repr(game)}


def _click(game: Game, row: int, col: int) -> None:
    """Chord or reveal. At most one of the two applies to any cell."""
    if not game.chord(row, col):
        game.reveal(row, col)


def _flag(game: Game, row: int, col: int) -> None:
    game.flag(row, col)


def _changes_anything(make_move: Callable[[Game], None], game: Game, *, after: int) -> bool:
    """Whether a move would, after that many of the game's moves."""
    trial = copy.copy(game)
    undo_to(after, trial)
    make_move(trial)
    return len(trial.history) > after


def _progress(timeline: Timeline, page: Page) -> str:
    """Where the position that is drawn lies in the kept game, if there is one."""
    if not timeline.kept:
        return ""
    shared, own = timeline.whereabouts()
    made = shared + own if page.move is None else page.move
    words = f"Move {min(made, shared)} of {len(timeline.kept)}"
    return f"{words}, and {made - shared} of your own" if made > shared else words
