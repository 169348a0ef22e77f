"""`show`, and the picture that it returns."""

from __future__ import annotations

import io
import os
from collections.abc import Sequence, Set
from pathlib import Path
from typing import IO, Any, TypeAlias

from numpy.typing import ArrayLike

from .. import migrations
from ..base.aliases import Cell
from ..base.atomic import write_atomically
from ..base.inputs.options import check_choice
from ..base.terminal import printable
from ..formats.sources import Source, name_of
from ..formats.text import spell
from ..solver.reasons.guesses import Guess
from ..solver.reasons.hints import Hint
from ..solver.reasons.logic import Reason
from . import raster, svg
from .contents import Panel, to_panels
from .overlays import Overlay
from .styles import Look

FORMATS = "svg", "png"
MOST_ECHOED_CELLS = 100_000
CORNER = slice(20), slice(60)

Highlight: TypeAlias = (
    ArrayLike | Set[Cell] | Guess | Hint | Reason | Sequence[Reason] | Overlay | None
)


class Picture:
    """What `show` returns. It displays itself: as SVG in a notebook, and as text in a terminal.

    ``picture.save(path)`` writes it as .svg or .png. ``print(picture)`` writes every cell, where
    its `repr` gives only a corner of a board of over 100,000 cells.

    Examples
    --------
    >>> print(ms.show([[-2, 1, -1]]))
    _1*
    """

    def __init__(self, panels: list[Panel], caption: str) -> None:
        self._panels, self._caption = panels, caption

    def save(
        self, target: str | os.PathLike[str] | IO[bytes], *, format: str | None = None
    ) -> None:
        """Write the picture as SVG or PNG. A PNG holds the caption as its title, undrawn.

        Parameters
        ----------
        target : path, or file object in binary mode
            An open file is left open.
        format : {"svg", "png"}, optional
            By default it is told from the suffix of the file's name.

        Examples
        --------
        >>> import io
        >>> ms.show([[0, -1]]).save(file := io.BytesIO(), format="png")
        >>> file.getvalue()[1:4]
        b'PNG'
        """
        if isinstance(target, io.TextIOBase):
            raise TypeError("target is open in text mode; expected a path, or a binary file")
        if _format_of(target, format) == "svg":
            data = self._repr_svg_().encode()
        else:
            data = raster.encode_png(raster.draw(self._panels), printable(self._caption))
        if isinstance(target, str | os.PathLike):
            write_atomically(target, data)
        else:
            target.write(data)

    def __getstate__(self) -> dict[str, Any]:
        panels = [panel._asdict() | {"looks": [*map(tuple, panel.looks)]} for panel in self._panels]
        return {"version": 2, "panels": panels, "caption": self._caption}

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = migrations.pickled_picture(state)
        self._caption = state["caption"]
        self._panels = [
            Panel(**panel | {"looks": [Look(*look) for look in panel["looks"]]})
            for panel in state["panels"]
        ]

    def _repr_svg_(self) -> str:
        return svg.draw(self._panels, self._caption)

    def _repr_html_(self) -> str | None:
        """JupyterLab shrinks an image to fit a narrow window only in HTML. One board may scroll."""
        if len(self._panels) < 2:
            return None
        return svg.as_image(self._repr_svg_(), printable(self._caption) or "Minesweeper boards")

    def __str__(self) -> str:
        return _as_text(self._panels, self._caption)

    def __repr__(self) -> str:
        # A notebook stores this beside the picture, so it must stay small.
        if sum(panel.cells.size for panel in self._panels) <= MOST_ECHOED_CELLS:
            return str(self)
        rows, cols = self._panels[0].cells.shape
        corners = [panel._replace(cells=panel.cells[CORNER]) for panel in self._panels]
        note = f"(a corner of {rows}x{cols} cells; print() writes them all)"
        return f"{_as_text(corners, self._caption)}\n{note}"


def show(
    thing: object,
    *,
    highlight: Highlight = None,
    caption: str | None = None,
    probabilities: ArrayLike | None = None,
    win_chances: ArrayLike | None = None,
) -> Picture:
    """Draw a board, a view, counts, an X/O grid, a stack, a game, openings or steps.

    Parameters
    ----------
    thing
        What to draw. A stack becomes a gallery of its first twelve boards, and a board too
        large for numbers becomes a raster overview. A dict of boards is titled by its keys.
        A mask of 0 and 255 is drawn as an X/O grid. A `Guess` is drawn with its odds, and its two
        cells marked.
    highlight : array_like, Hint, Reason or list of Reason, optional
        Cells to tint and outline: a bool mask, one (row, col), a list or set of them, or what
        `numpy.nonzero` gives. On a stack, a tuple of two arrays with an entry for each board,
        as from `best_click`, is a click a board. For a proof, its last step is drawn over what
        the earlier ones settled, and its words are the default caption.
    caption : str, optional
        Plain text to go below.
    probabilities, win_chances : array_like, optional
        From `mine_probabilities`, or from `win_chances`. They shade the hidden cells, each in its
        own colours; as text, the best cells are listed.

    Returns
    -------
    Picture
        It displays itself, and has ``save(path)``.

    Examples
    --------
    >>> ms.show([[-2, 1, -1], [-2, 1, 0]], caption="after one click")
    _1*
    _1.
    after one click
    """
    if isinstance(thing, Guess):
        highlight = thing if highlight is None else highlight
        if probabilities is None and win_chances is None:
            probabilities = thing.probabilities
    if win_chances is None:
        panels, words, note = to_panels(thing, highlight, "probabilities", probabilities)
    elif probabilities is None:
        panels, words, note = to_panels(thing, highlight, "win_chances", win_chances)
    else:
        raise TypeError("show takes probabilities or win_chances, not both")
    return Picture(panels, _lines(words if caption is None else str(caption), note))


def _format_of(target: Source, format: str | None) -> str:
    if format is not None:
        return check_choice(format, FORMATS, "format")
    name = name_of(target)
    suffix = Path(name).suffix.lower().removeprefix(".")
    if suffix not in FORMATS:
        raise ValueError(f"cannot save a picture as {name!r}; expected .svg or .png, or a format")
    return suffix


def _as_text(panels: list[Panel], caption: str) -> str:
    boards = "\n\n".join(map(_panel_as_text, panels))
    return _lines(boards, printable(caption))


def _panel_as_text(panel: Panel) -> str:
    symbols = "".join(look.symbol for look in panel.looks)
    return _lines(printable(panel.title), spell(panel.cells, symbols), panel.footnote)


def _lines(*parts: str) -> str:
    return "\n".join(filter(None, parts))
