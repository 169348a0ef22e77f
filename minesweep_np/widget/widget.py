"""The widget behind `play`. The page gets only the player's view, and sends only clicks."""

from pathlib import Path
from typing import Any

import anywidget
import traitlets

from ..display.layout import CELL
from ..display.looks import CELL_LOOKS, FAINT, GRID, HIGHLIGHT, OPEN, PAPER, TEXT
from ..display.svg import FONT, draw_cell
from ..formats.text import to_text
from ..games.single import Game

_THEME = {
    "cell": f"{CELL}px",
    "faint": FAINT,
    "font": FONT,
    "grid": GRID,
    "highlight": HIGHLIGHT,
    "open": OPEN,
    "paper": PAPER,
    "text": TEXT,
}


class GameWidget(anywidget.AnyWidget):
    _esm = Path(__file__).with_name("widget.js").read_text("utf-8")
    _css = Path(__file__).with_name("widget.css").read_text("utf-8")
    _theme = traitlets.Dict(_THEME).tag(sync=True)
    _faces = traitlets.Dict({look.symbol: draw_cell(look) for look in CELL_LOOKS}).tag(sync=True)
    _position: Any = traitlets.Dict().tag(sync=True)

    def __init__(self, game: Game) -> None:
        self._game = game
        super().__init__(_position=self._describe())
        self._unwatch = game.watch(self._refresh)
        self.on_msg(self._move)

    @property
    def game(self) -> Game:
        return self._game

    def close(self) -> None:
        self._unwatch()
        super().close()

    def _describe(self) -> dict[str, Any]:
        game = self._game
        return {
            "rows": to_text(game.view).split(),
            "status": game.status.name.lower(),
            "minesLeft": game.mines_left,
            "canUndo": game.can_undo,
        }

    def _refresh(self, game: Game) -> None:
        self._position = self._describe()

    def _move(self, widget: object, message: dict[str, Any], buffers: object) -> None:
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

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """Add a still picture, for viewers that run no widgets."""
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        still = {"image/svg+xml": self._game._repr_svg_(), "text/plain": repr(self._game)}
        return data | still, metadata
