"""What each command does. Their docstrings are their help."""

import json
import os
import sys
import timeit
from argparse import Namespace
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict
from functools import partial

import numpy as np

from .. import experiments, operations
from ..base.aliases import Cells
from ..base.cells import MINE, cells_of
from ..base.clock import race_clock
from ..boards.generation import random_mines
from ..boards.levels import LevelLike, as_level
from ..boards.stats import board_stats, count_islands
from ..errors import FormatError
from ..formats.grids import load_grid
from ..formats.reading import load, load_all
from ..formats.sources import Source
from ..games import review as reviews
from ..games.playback import load_game
from ..solver.questions import deduce
from ..solver.reasons.guesses import NO_GUESSES
from ..solver.reasons.hints import hint_for_view
from ..views import fully_revealed
from . import output
from .folders import games_in
from .positions import load_position_or_board


def reveal(args: Namespace) -> None:
    """click a cell, and print the board"""
    board = load(_source(args.file), symbols=args.symbols)
    click = partial(operations.reveal, board, args.row, args.col)
    output.board(click(method=args.method), args.output)
    if args.time:
        times = {method: _best_time(partial(click, method=method)) for method in operations.KERNELS}
        for method, seconds in times.items():
            ratio = times["loop"] / seconds
            print(f"{method:8}{seconds * 1e3:9.3f} ms{ratio:9.2f}x the loop", file=sys.stderr)


def _best_time(call: Callable[[], object]) -> float:
    """Of as many calls as fit in a tenth of a second, up to about a hundred."""
    timer = timeit.Timer(call, timer=race_clock)
    repeats = min(int(0.1 / timer.timeit(1)), 100) + 1
    return min(timer.repeat(repeats, 1))


def count(args: Namespace) -> None:
    """print each board with every safe cell's count"""
    boards = load_all(_source(args.file), symbols=args.symbols)
    output.boards([fully_revealed(board == MINE, args.method) for board in boards], args.output)


def capture(args: Namespace) -> None:
    """turn the surrounded regions of an X/O grid to X, or fill the holes of a mask"""
    grid = load_grid(_source(args.file))
    grid = operations.capture_surrounded(grid, connectivity=args.connectivity, method=args.method)
    output.grid(grid, args.output)


def stats(args: Namespace) -> None:
    """print each board's size, mines, 3BV, openings and islands"""
    figures = [_figures(board) for board in load_all(_source(args.file), symbols=args.symbols)]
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
    (view, total), is_board = load_position_or_board(_source(args.file), args.total, args.symbols)
    safe, mines = (cells_of(mask) for mask in deduce(view, total))
    advice = hint_for_view(view, total)
    figures: output.Figures = {"read": "a board, as a player sees it"} if is_board else {}
    figures |= {"safe": safe, "mines": mines}
    if output.is_json(args.output, args.json):
        figures |= advice.to_dict()
    else:
        figures |= {"click": advice.cell, "risk": advice.risk, "reasons": advice.reasons}
        if advice.wrong_flags:
            figures["wrong_flags"] = list(advice.wrong_flags)
    output.figures([figures], args.output, as_json=args.json)
    if total is None and not safe:
        print("minesweep: no cell is safe, and a guess needs --total", file=sys.stderr)


def review(args: Namespace) -> int:
    """judge the guesses of a replay or a saved game, or sum up many games"""
    if args.summary:
        return _summarise(args)
    name, *others = args.files
    if others or os.path.isdir(name):
        args.parser.error("several games, or a folder, need --summary")
    guesses = reviews.review(load_game(_source(name)))
    if output.is_json(args.output, args.json):
        output.write(json.dumps([guess.to_dict() for guess in guesses]), args.output)
    else:
        output.write("\n".join(map(str, guesses)) or NO_GUESSES, args.output)
    return 0


def _summarise(args: Namespace) -> int:
    """A file that cannot be read sets the exit status, and the others go on."""
    rows = []
    status = 0
    for given in args.files:
        names = games_in(given, but=args.output) if os.path.isdir(given) else [given]
        if not names:
            output.complain(FormatError(f"{given}: there is no replay in this folder"))
            status = 1
        for name in names:
            try:
                rows.append(_summary(name))
            except output.MISTAKES as error:
                output.complain(error)
                status = 1
    output.table(rows, args.output, as_json=args.json)
    return status


def _summary(name: str) -> output.Figures:
    game = load_game(_source(name))
    kinds = Counter(guess.kind for guess in reviews.review(game))
    mines = game.board == MINE
    are_mines_laid = np.count_nonzero(mines) == game.level.mines
    return {
        "file": name,
        "status": game.status.name.lower(),
        "bbbv": board_stats(mines).bbbv if are_mines_laid else None,
        "moves": len(game.history),
        "forced": kinds["forced"],
        "needless": kinds["needless"],
        "blunders": kinds["blunder"],
    }


def _figures(board: Cells) -> output.Figures:
    rows, cols = board.shape
    size = {"rows": rows, "cols": cols, "mines": int(np.count_nonzero(board == MINE))}
    return {**size, **asdict(board_stats(board)), "islands": count_islands(board)}


def _source(name: str) -> Source:
    if name != "-":
        return name
    if sys.stdin is None:
        raise FormatError("standard input is closed")
    return sys.stdin.buffer


def _level(args: Namespace) -> LevelLike:
    words: list[str] = args.level
    if all(word.removeprefix("-").isdecimal() for word in words):
        return tuple(map(int, words))
    return " ".join(words)
