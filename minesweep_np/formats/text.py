"""Boards as lines of characters."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..base.aliases import Array
from ..base.cells import CHARACTERS, HIDDEN, KNOWN, MAX_COUNT, MINE, as_stack
from ..base.inputs.arrays import bad_value, first_where, to_array
from ..base.inputs.boards import check_drawable, to_cells
from ..base.inputs.grids import check_grid, is_grid
from ..base.inputs.options import check_boolean
from ..views import Symbols, check_symbols, view_of
from .faults import Fault
from .parsing import sections
from .parsing.alphabets import USUAL_IN_POSITIONS, USUAL_ON_BOARDS, completed, of_symbols
from .parsing.decoding import normalise
from .parsing.meanings import Rectangle


def to_text(board: object, *, symbols: Symbols | None = None, labels: bool = False) -> str:
    """Write a board, a line for each row.

    ``*`` is a mine, ``.`` hidden, ``_`` blank, ``F`` a flag, ``K`` a known mine and ``!`` an
    exploded one. A view, counts and X/O grids are written as they are, and a game as its view.
    A stack has a heading over each board, for `load_all`.

    Parameters
    ----------
    board : array_like or Game
    symbols : mapping, optional
        As the readers take it: the cell that each symbol stands for. 0 to 8 need no naming,
        and any other cell that is left out keeps its usual character.
    labels : bool
        Number the rows and the columns, from 0.

    Returns
    -------
    str

    Raises
    ------
    ValueError
        If the text would not read back with those `symbols`.

    Examples
    --------
    >>> print(ms.to_text([[-2, 1, -1], [-2, 1, 0]]))
    _1*
    _1.
    >>> print(ms.to_text([[-2, 1, 0], [-2, 1, 0]], symbols={"?": 0}, labels=True))
      0 1 2
    0 0 1 ?
    1 0 1 ?
    """
    array = to_array(view_of(board), "board")
    labels = check_boolean(labels, "labels")
    # Each cell becomes an index into a list of words.
    if is_grid(array) and symbols is None:
        indices, words = check_grid(array, "board").walls().view(np.int8), list("OX")
    else:
        indices = to_cells(check_drawable(array)) - np.int8(KNOWN)
        words = list(CHARACTERS) if symbols is None else _words_for(indices, check_symbols(symbols))
    if not indices.size:
        return ""
    if labels or symbols is not None:
        text = _as_tables(indices, words, labels)
        if symbols is not None:
            _check_reads_back(text, indices, words, check_symbols(symbols))
        return text
    if indices.ndim == 2:
        return spell(indices, "".join(words))
    return _as_contest(indices, "".join(words))


def _as_tables(indices: Array, words: list[str], labels: bool) -> str:
    tables = [_table(board, words, labels) for board in as_stack(indices)]
    if indices.ndim == 2:
        return tables[0]
    return "\n".join(f"Field #{number}:\n{table}" for number, table in enumerate(tables, 1))


def _check_reads_back(text: str, indices: Array, words: list[str], symbols: dict[Any, int]) -> None:
    """A symbol may pass for a separator, a quote or a frame. Only the reader can tell."""
    used = np.unique(indices).tolist()
    is_position = MINE - KNOWN not in used
    usual = USUAL_IN_POSITIONS if is_position else USUAL_ON_BOARDS
    alphabet = of_symbols(symbols, usual + "".join(CHARACTERS[index] for index in used))
    written = np.take([alphabet.cells.get(normalise(word), HIDDEN) for word in words], indices)
    try:
        sheets = sections.read(normalise(text), alphabet, is_position=is_position)
        read = [Rectangle(sheet, alphabet).cells(set()) for sheet in sheets]
        is_same = np.array_equal(read, as_stack(written))
    except Fault:
        is_same = False
    if not is_same:
        raise ValueError(
            f"in the symbols {list(symbols)}, this board would not read back; "
            "leave out separators, quotes and the strokes of frames"
        )


def _as_contest(indices: Array, characters: str) -> str:
    """Each board under "rows cols", and "0 0" at the end."""
    rows, cols = indices.shape[-2:]
    text = spell(indices.reshape(-1, cols), characters) + "\n"
    step = rows * (cols + 1)
    boards = (f"{rows} {cols}\n{text[start : start + step]}" for start in range(0, len(text), step))
    return "".join(boards) + "0 0"


def _words_for(indices: Array, symbols: dict[Any, int]) -> list[str]:
    """The word for each cell value from KNOWN up: the first that a reader would take for it."""
    named = {str(symbol).strip(" ") or " ": cell for symbol, cell in symbols.items()}
    for word in named:
        if not word.isprintable() or " " in word.strip():
            raise ValueError(f"symbols has {word!r}, which would not read back as one cell")
    word_of_cell: dict[int, str] = {}
    for word, cell in completed(named, CHARACTERS).items():
        word_of_cell.setdefault(cell, word)
    if MINE in named.values() and KNOWN not in named.values():
        word_of_cell[KNOWN] = word_of_cell[MINE]  # in a position, a mine is a known one

    words = [word_of_cell.get(cell, "") for cell in range(KNOWN, MAX_COUNT + 1)]
    has_no_word = np.array([not word for word in words])
    if position := first_where(indices, has_no_word.take):
        cause = "but symbols has none for that cell, and gives its usual character to another"
        raise bad_value(indices.item(position) + KNOWN, position, "board", cause)
    return words


def _table(indices: Array, words: list[str], labels: bool) -> str:
    rows: list[list[str]] = np.array(words, object)[indices].tolist()
    if labels:
        header = ["", *map(str, range(indices.shape[1]))]
        rows = [header, *([str(number), *row] for number, row in enumerate(rows))]
    width = max(len(word) for row in rows for word in row)
    rows = [[word.rjust(width) for word in row] for row in rows]
    if " " not in words:
        gap = " " if labels or width > 1 else ""
        return "\n".join(gap.join(row) for row in rows)
    rule = "+" + ("-" * width + "+") * len(rows[0])  # spaces that are cells need a frame
    return "\n".join([rule, *(f"|{'|'.join(row)}|" for row in rows), rule])


def spell(indices: Array, symbols: str) -> str:
    """Write each cell of a board as the one of `symbols` that it indexes."""
    if not indices.size:
        return ""
    lines = np.full((len(indices), indices.shape[1] + 1), ord("\n"), np.uint8)
    lines[:, :-1] = np.frombuffer(symbols.encode(), np.uint8)[indices]
    return lines.tobytes()[:-1].decode()
