"""In any dialect, under any title, a grid reads back the same or is refused: never as another."""

import json
import random
from collections import Counter

import numpy as np
import pytest

import minesweep_np as ms
from tests.helpers import solved

BOARD_SYMBOLS = ["*._", "x._", "MEB", "*0_", ["-1", "0", "-2"], ["-1.0", "0.0", "-2.0"]]
POSITION_SYMBOLS = ["F?0", "F._", "FH0", "F-0", "F?_", "F.0"]
TITLES = [
    *["", "Puzzle of the day", "Easy", "Level 1", "Board 2024", "# Exported: 2025-10-17", "A C"],
    *[
        "Mark's puzzle with {total} mines",
        "Size {rows}x{cols}",
        "mines: {total}",
        "Démineur",
        "Bee 2",
    ],
    *["Puzzle\n------", "rows: {rows}, columns: {cols}", "One two three", "=====", "OOOO"],
]
FRAMES = ["", "+-|", "┼─│", "╬═║"]


def words_of(cells, symbols, marked):
    named = dict(zip((marked, ms.HIDDEN, ms.BLANK), symbols, strict=True))
    return [[named.get(cell, str(cell)) for cell in row] for row in cells.tolist()]


def written(words, pick):
    """As a list, a table, a Markdown table or a drawing."""
    is_short = all(len(word) == 1 for row in words for word in row)
    style = pick(["list", "table", "table", "Markdown", "drawing", "drawing"])
    if style == "list":
        return pick([json.dumps, str])(["".join(row) for row in words] if is_short else words)
    labels = pick([None, None, "0123456789", "123456789", "ABCDEFGHI"])
    side = pick(["0123456789", "123456789", "ABCDEFGHI"])
    if style != "drawing":
        if labels:
            words = [["", *labels[: len(words[0])]]] + [[side[i], *r] for i, r in enumerate(words)]
        if style == "table":
            return "\n".join(map(pick([",", ";", "\t", ", "]).join, words))
        top, *rest = (f"| {' | '.join(row)} |" for row in words)
        return "\n".join([top, "|---" * len(words[0]) + "|", *rest])
    gap, size = pick([" ", "  ", ""] if is_short else [" "]), max(map(len, np.ravel(words)))
    rows = [gap.join(word.rjust(size) for word in row) for row in words]
    header = gap.join(label.rjust(size) for label in (labels or "")[: len(words[0])])
    above, below = [header] * bool(labels), []
    if frame := pick(FRAMES):
        corner, rule, bar = frame
        rows = [f"{bar}{gap[:1]}{row}{gap[:1]}{bar}" for row in rows]
        below = [corner + rule * (len(rows[0]) - 2) + corner]
        above = [f" {gap[:1]}{header}"] * bool(labels) + below
    if not labels:
        return "\n".join(above + rows + below)
    rows = [f"{side[index]} {row}" for index, row in enumerate(rows)]
    return "\n".join([f"  {line}" for line in above] + rows + [f"  {line}" for line in below])


def cases(kind, count):
    pick, rng = random.Random(kind).choice, np.random.default_rng(len(kind))
    for _ in range(count):
        mines = rng.random(shape := rng.integers(1, 7, 2)) < 0.25
        shown, total = solved(mines) * (rng.random(shape) < pick([0, 0.5, 1])), int(mines.sum())
        if kind == "board":
            cells = np.where(mines, ms.MINE, shown)
            words = words_of(cells, pick(BOARD_SYMBOLS), ms.MINE)
        else:
            cells = np.where(mines, ms.FLAG * (rng.random(shape) < 0.3), shown)
            words = words_of(cells, pick(POSITION_SYMBOLS), ms.FLAG)
        title = pick(TITLES).format(total=total, rows=shape[0], cols=shape[1])
        text = title + pick(["\n", "\n\n"]) + pick(["{}", "{}", "```\n{}\n```"])
        yield text.format(written(words, pick)), cells, total if "mines" in title else None


@pytest.mark.parametrize("kind", ["board", "position"])
def test_a_grid_reads_back_the_same_or_is_refused(kind):
    outcomes = Counter()
    for text, cells, total in cases(kind, 3000):
        try:
            found = (ms.parse(text), total) if kind == "board" else ms.parse_position(text)
        except ms.FormatError:
            outcomes["refused"] += 1
        else:
            assert (found[0].tolist(), found[1]) == (cells.tolist(), total), text
            outcomes["read"] += 1
    assert outcomes["read"] > 5 * outcomes["refused"]
