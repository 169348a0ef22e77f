"""What each command does. Their docstrings are their help."""

import json
import sys
import timeit
from argparse import Namespace
from dataclasses import asdict
from functools import partial

import numpy as np

from .. import experiments, operations
from ..base.aliases import Cells
from ..base.cells import MINE
from ..boards.generation import random_mines
from ..boards.levels import LevelLike, as_level
from ..boards.stats import board_stats, count_islands
from ..errors import FormatError
from ..formats.reading import Source, load, load_all, load_grids, load_position_or_board
from ..games import review as reviews
from ..games.playback import load_game
from ..solver.questions import deduce
from ..solver.reasons.guesses import NO_GUESSES
from ..solver.reasons.hints import hint_for_view
from ..views import fully_revealed
from . import output


def reveal(args: Namespace) -> None:
    """click a cell, and print the board"""
    board = load(_source(args), symbols=args.symbols)
    click = partial(operations.reveal, board, args.row, args.col)
    output.board(click(method=args.method), args.output)
    if args.time:
        for method in operations.KERNELS:
            timer = timeit.Timer(partial(click, method=method))
            repeats = min(int(0.1 / timer.timeit(1)), 100) + 1
            print(f"{method:8}{min(timer.repeat(repeats, 1)) * 1e3:9.3f} ms", file=sys.stderr)


def count(args: Namespace) -> None:
    """print each board with every safe cell's count"""
    boards = load_all(_source(args), symbols=args.symbols)
    output.boards([fully_revealed(board == MINE, args.method) for board in boards], args.output)


def capture(args: Namespace) -> None:
    """turn the surrounded regions of an X/O grid to X"""
    walls, *others = load_grids(_source(args))
    if others:
        raise FormatError(f"{args.file}: there are {1 + len(others)} grids here; expected one")
    walls = operations.capture_surrounded(walls, connectivity=args.connectivity, method=args.method)
    output.grid(np.where(walls, "X", "O"), args.output)


def stats(args: Namespace) -> None:
    """print each board's size, mines, 3BV, openings and islands"""
    figures = [_figures(board) for board in load_all(_source(args), symbols=args.symbols)]
    output.figures(figures, args.output, as_json=args.json)


def new(args: Namespace) -> None:
    """lay a random board"""
    mines = random_mines(_level(args), first_click=args.first_click, rule=args.rule, rng=args.seed)
    output.board(mines, args.output)


def survey(args: Namespace) -> None:
    """measure the 3BV and openings of many random boards"""
    options = {"first_click": args.first_click, "rule": args.rule, "workers": args.workers}
    result = experiments.survey(_level(args), args.n, rng=args.seed, **options)
    figures: output.Figures = {**result.level._asdict(), "n": result.n}
    for name in experiments.FIGURES:
        figures[name] = {
            "mean": result.mean(name),
            "stderr": result.stderr(name) if result.n > 1 else None,
            **{f"p{q}": result.percentile(name, q) for q in (1, 50, 99)},
            "histogram": getattr(result, name).tolist(),
        }
    output.figures([figures], args.output, as_json=args.json)


def win_rate(args: Namespace) -> None:
    """play many random boards, and print the share won"""
    level = as_level(_level(args))
    options = {"rule": args.rule, "strategy": args.strategy, "workers": args.workers}
    result = experiments.win_rate(
        level, args.n, first_click=args.first_click, rng=args.seed, **options
    )
    figures = {**level._asdict(), "strategy": args.strategy, **asdict(result), "rate": result.rate}
    if output.is_json(args.output, args.json):
        figures["stderr"] = result.stderr
    output.figures([figures | {"interval": list(result.interval)}], args.output, as_json=args.json)


def hint(args: Namespace) -> None:
    """print the certain cells of a position or a board, the best click, its risk and why"""
    (view, total), is_board = load_position_or_board(_source(args), args.total, args.symbols)
    safe, mines = (list(map(tuple, np.argwhere(mask).tolist())) for mask in deduce(view, total))
    found = hint_for_view(view, total)
    figures: output.Figures = {"read": "a board, as a player sees it"} if is_board else {}
    figures |= {"safe": safe, "mines": mines}
    if output.is_json(args.output, args.json):
        figures |= found.to_dict()
    else:
        figures |= {"click": found.cell, "risk": found.risk, "reasons": found.reasons}
        figures |= {"wrong_flags": list(found.wrong_flags)} if found.wrong_flags else {}
    output.figures([figures], args.output, as_json=args.json)
    if total is None and not safe:
        print("minesweep: no cell is safe, and a guess needs --total", file=sys.stderr)


def review(args: Namespace) -> None:
    """judge the guesses of a replay or a saved game"""
    guesses = reviews.review(load_game(_source(args)))
    if output.is_json(args.output, args.json):
        output.write(json.dumps([guess.to_dict() for guess in guesses]), args.output)
    else:
        output.write("\n".join(map(str, guesses)) or NO_GUESSES, args.output)


def _figures(board: Cells) -> output.Figures:
    rows, cols = board.shape
    size = {"rows": rows, "cols": cols, "mines": int(np.count_nonzero(board == MINE))}
    return {**size, **asdict(board_stats(board)), "islands": count_islands(board)}


def _source(args: Namespace) -> Source:
    if args.file == "-" and sys.stdin is None:
        raise FormatError("standard input is closed")
    return sys.stdin.buffer if args.file == "-" else str(args.file)


def _level(args: Namespace) -> LevelLike:
    words: list[str] = args.level
    if all(word.removeprefix("-").isdecimal() for word in words):
        return tuple(map(int, words))
    return " ".join(words)
