"""In any layout a grid reads back the same or, only where it has two readings, is refused."""

import json
import random
import re
from typing import NamedTuple

import numpy as np
import pytest

import minesweep_np as ms
from tests.helpers import solved

MARKED = {"board": ms.MINE, "position": ms.FLAG}
# What stands for a mine or a flag, for hidden and for blank; and whether to pass it as `symbols`.
ALPHABETS = {
    "board": [
        *((signs, False) for signs in ("*._", "x._", "MEB", "*0_", ("-1", "0", "-2"))),
        (("-1.0", "0.0", "-2.0"), False),
        *((signs, True) for signs in ("#-_", "9?0", "@. ")),
    ],
    "position": [
        *((signs, False) for signs in ("F?0", "F._", "FH0", "F-0", "F?_", "F-_")),
        *((signs, True) for signs in ("P#.", "F? ", "F 0", "!-/")),
    ],
}
TITLES = [
    *("Puzzle of the day", "Easy", "Level 1", "Board 2024", "# Exported: 2025-10-17", "Démineur"),
    *("Mark's puzzle with {total} mines", "Size {rows}x{cols}", "mines: {total}", "A C"),
    *("Puzzle\n------", "rows: {rows}, columns: {cols}", "One two three", "=====", "OOOO"),
]
LABELS = [[*map(str, range(13))], [*map(str, range(1, 14))], [*"ABCDEFGHIJKLM"]]


class Grid(NamedTuple):
    words: list
    columns: list
    """Their labels, if there are any."""
    index: list
    is_below: bool

    def table(self):
        if not self.columns:
            return self.words
        rows = [[label, *row] for label, row in zip(self.index, self.words, strict=True)]
        return [*rows, ["", *self.columns]] if self.is_below else [["", *self.columns], *rows]

    def aligned(self, pick):
        table, justify = self.table(), pick([str.ljust, str.rjust])
        widths = [max(1, *map(len, column)) for column in zip(*table, strict=True)]
        return [[*map(justify, row, widths)] for row in table]


def listed(grid, pick):
    is_short = all(len(word) == 1 for row in grid.words for word in row)
    rows = [*map("".join, grid.words)] if is_short and pick([False, True]) else grid.words
    return pick([json.dumps, str])(rows)


def separated(grid, pick):
    return "\n".join(map(pick([",", ";", "\t", ", "]).join, grid.table()))


def in_columns(grid, pick):
    """As pandas prints a table, or with rules as reStructuredText has them."""
    table, stroke = grid.aligned(pick), pick(["", "-", "="])
    lines = [*map("  ".join, table)]
    rule = "  ".join(stroke * len(word) for word in table[0])
    if grid.columns and stroke:
        lines.insert(-1 if grid.is_below else 1, rule)
    is_ruled = stroke == "=" or (stroke and not grid.columns and len(table[0]) > 1)
    return "\n".join([rule, *lines, rule] if is_ruled else lines)


def markdown(grid, pick):
    pad, stroke = pick([" ", " ", ""]), pick(["-", "---", " - ", " :-: ", ":--"])
    top, *rest = ("|".join(["", *(pad + word + pad for word in row), ""]) for row in grid.table())
    return "\n".join([top, "|" + f"{stroke}|" * len(grid.table()[0]), *rest])


def boxed(grid, pick):
    """A box around every cell, or only around them all."""
    (corner, stroke, bar), table = pick(["+-|", "+=|", "┼─│", "╬═║", "--|"]), grid.aligned(pick)
    rule = corner.join(["", *(stroke * (len(word) + 2) for word in table[0]), ""])
    lines = [bar.join(["", *(f" {word} " for word in row), ""]) for row in table]
    return "\n".join([rule, pick(["\n", f"\n{rule}\n"]).join(lines), rule])


def drawing(grid, pick):
    """Cells close together, perhaps in a frame that has the labels outside it."""
    size = max(len(word) for row in [*grid.words, grid.columns] for word in row)
    has_spaces = any(" " in row for row in grid.words)
    gap = pick(["", " ", "  "][size > 1 : 1 if has_spaces and size == 1 else None])
    corner, stroke, bar = pick([("", "", ""), "+-|", "┼─│", "--|"][has_spaces:])
    margin = gap[:1] * bool(bar)
    *rows, header = (
        gap.join(word.rjust(size) for word in row) for row in [*grid.words, grid.columns]
    )
    rows = [f"{bar}{margin}{row}{margin}{bar}" for row in rows]
    rules = [corner + stroke * (len(rows[0]) - 2) + corner] * bool(bar)
    if not grid.columns:
        return "\n".join(rules + rows + rules)
    space = " " if not bar else pick(["", " "])
    rows = [f"{label:>2}{space}{row}" for label, row in zip(grid.index, rows, strict=True)]
    rules, header = (
        [f"  {space}{rule}" for rule in rules],
        f"  {space}{' ' * len(bar)}{margin}{header}",
    )
    lines = rules + rows + rules
    return "\n".join([*lines, header] if grid.is_below else [header, *lines])


def sample(kind, rng, least):
    """Often with blank or hidden first and last rows and columns."""
    shape = rng.integers(least, rng.choice([7, 13]), 2)
    mines = rng.random(shape) < rng.choice([0.05, 0.25])
    mines[tuple(rng.integers(shape))] = True
    shown = solved(mines) * (rng.random(shape) < rng.choice([0, 0.5, 1]))
    if kind == "board":
        return np.where(mines, ms.MINE, shown), int(mines.sum())
    cells = np.where(mines, ms.FLAG * (rng.random(shape) < 0.3), shown)
    cells.flat[mines.argmax()] = ms.HIDDEN
    return cells, int(mines.sum())


def outcomes(kind, count, least, titles):
    """Each text that is not read back equal, with its refusal."""
    pick, rng = random.Random(f"{kind}{least}").choice, np.random.default_rng([len(kind), least])
    for _ in range(count):
        (cells, total), (signs, is_named) = sample(kind, rng, least), pick(ALPHABETS[kind])
        meanings = dict(zip(signs, (MARKED[kind], ms.HIDDEN, ms.BLANK), strict=True))
        sign_of = {cell: sign for sign, cell in meanings.items()}
        words = [[sign_of.get(cell, str(cell)) for cell in row] for row in cells.tolist()]
        writer = pick([listed, separated, in_columns, markdown, boxed, boxed, drawing, drawing])
        if " " in signs and (writer is in_columns or (writer is drawing and cells.shape[1] > 9)):
            continue  # such text has lost its cells
        columns, index = pick([[], [], *LABELS])[: len(words[0])], pick(LABELS)[: len(words)]
        grid = Grid(words, columns, index, writer is not markdown and pick([False, False, True]))
        title = pick(titles).format(total=total, rows=len(words), cols=len(words[0]))
        text = title + pick(["{}", "{}\n", "```\n{}\n```"]).format(writer(grid, pick))
        if "-" in signs and writer is in_columns and not columns and "\n-  -" in f"\n{text}":
            continue  # rules that anyone would take for rows
        symbols = meanings if is_named else None
        yield from _outcome(kind, text, symbols, cells, total * ("mines" in title))


def _outcome(kind, text, symbols, cells, total):
    try:
        if kind == "board":
            assert ms.parse(text, symbols=symbols).tolist() == cells.tolist(), text
        else:
            view, stated = ms.parse_position(text, symbols=symbols)
            assert (view.tolist(), stated or 0) == (cells.tolist(), total), text
    except ms.FormatError as error:
        yield text, str(error)


@pytest.mark.parametrize("kind", MARKED)
def test_a_grid_is_refused_only_for_having_two_readings(kind):
    refusals = [*outcomes(kind, 2500, 3, ["", "", *(f"{title}\n\n" for title in TITLES)])]
    assert not [
        (text, cause) for text, cause in refusals if not re.search("ambiguous|holds a row", cause)
    ]
    assert len(refusals) < 60


@pytest.mark.parametrize("kind", MARKED)
def test_no_grid_is_read_as_another_however_thin_it_is_or_close_its_title(kind):
    assert (
        len([*outcomes(kind, 2500, 1, ["", "Bee 2\n", *(f"{title}\n" for title in TITLES)])]) < 400
    )
