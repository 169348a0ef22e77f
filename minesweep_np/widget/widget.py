"""The widget behind `play`. The page gets only the player's view, and sends only clicks."""

from pathlib import Path
from typing import Any

import anywidget
import traitlets

from ..display.layout import CELL
from ..display.looks import (
    CELL_LOOKS,
    FAINT,
    GRID,
    GROUNDS,
    HIGHLIGHT,
    ODDS_LOOKS,
    OPEN,
    PAPER,
    TEXT,
    WRONG_FLAG,
)
from ..display.svg import FONT, draw_cell
from ..errors import MinesweepError
from ..games.game import Game
from .scene import describe

_THEME = {
    "cell": f"{CELL}px",
    "faint": FAINT,
    "font": FONT,
    "green": ODDS_LOOKS[0].fill,
    "grid": GRID,
    "grounds": GROUNDS,
    "highlight": HIGHLIGHT,
    "open": OPEN,
    "paper": PAPER,
    "text": TEXT,
}
_FACES = {
    look.mark if look.is_odds else look.symbol: draw_cell(look)
    for look in (*CELL_LOOKS, WRONG_FLAG, *ODDS_LOOKS)
}


class GameWidget(anywidget.AnyWidget):
    _esm = Path(__file__).with_name("widget.js").read_text("utf-8")
    _css = Path(__file__).with_name("widget.css").read_text("utf-8")
    _theme = traitlets.Dict(_THEME).tag(sync=True)
    _faces = traitlets.Dict(_FACES).tag(sync=True)
    _position: Any = traitlets.Dict().tag(sync=True)

    def __init__(self, game: Game) -> None:
        self._game, self._odds = game, False
        self._hint: int | None = None
        super().__init__(_position=describe(game, odds=False, hint=None))
        self._unwatch = game.watch(self._refresh)
        self.on_msg(self._answer)

    @property
    def game(self) -> Game:
        return self._game

    def close(self) -> None:
        self._unwatch()
        super().close()

    def _refresh(self, game: Game, hint: int | None = None) -> None:
        self._hint = hint
        self._position = describe(game, odds=self._odds, hint=hint)

    def _answer(self, widget: object, message: dict[str, Any], buffers: object) -> None:
        """Every move is answered, even one that changes nothing: silence means a lost kernel."""
        try:
            self._move(message)
        except MinesweepError as error:  # such as a level with no room for its rule
            self._position = self._position | {"note": f"{error}."}
        finally:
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
            case {"move": "hint"}:
                self._refresh(game, 0 if self._hint is None else self._hint + 1)
            case {"move": "odds"}:
                self._odds = not self._odds
                self._refresh(game, self._hint)

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """Add a still picture, for viewers that run no widgets."""
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        still = {"image/svg+xml": self._game._repr_svg_(), "text/plain": repr(self._game)}
        return data | still, metadata
