"""How often a strategy wins, over any number of random games in constant memory."""

from __future__ import annotations

import math
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from statistics import NormalDist

import numpy as np

from ..base.cells import Click, Mask
from ..base.inputs.clicks import check_click_pair
from ..boards.generation import Rule, Seed
from ..boards.levels import LevelLike, as_level
from ..solver.playing import autoplay
from ..solver.strategies import Strategy, check_strategy
from .tallies import Histogram, tally

BLOCK_CELLS = 2_000_000  # games are slow, so smaller blocks than a survey's keep the bar moving
Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class WinRate:
    n: int
    wins: int

    @property
    def rate(self) -> float:
        return self.wins / self.n

    @property
    def stderr(self) -> float:
        """The standard error of `rate`."""
        return math.sqrt(self.rate * (1 - self.rate) / self.n)

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% Wilson interval of `rate`, which stays honest when few games are lost or won."""
        return _least_share(self.wins, self.n), 1 - _least_share(self.n - self.wins, self.n)

    def __repr__(self) -> str:
        low, high = self.interval
        return (
            f"<WinRate {self.rate:.2%} of {self.n:,} games; 95% interval {low:.2%} to {high:.2%}>"
        )


def _least_share(hits: int, n: int) -> float:
    spread = Z * math.sqrt(hits * (n - hits) / n + Z**2 / 4)
    return (hits + Z**2 / 2 - spread) / (n + Z**2) if hits else 0.0


def win_rate(
    level: LevelLike,
    n: int,
    *,
    first_click: Click = (0, 0),
    rule: Rule = "safe",
    strategy: Strategy = "lookahead",
    rng: Seed = None,
    workers: int = 1,
    executor: Executor | None = None,
    progress: bool | None = None,
) -> WinRate:
    """Lay `n` random boards, and `autoplay` them.

    `strategy` is as in `best_click`, and the other arguments are as in `survey`. A seed gives the
    same boards for every strategy.

    Returns
    -------
    WinRate
        With `n`, `wins`, `rate`, `stderr` and `interval`.

    Examples
    --------
    >>> win_rate("beginner", 100, rule="no_guess")
    <WinRate 100.00% of 100 games; 95% interval 96.30% to 100.00%>
    """
    level = as_level(level)
    row, col = map(int, check_click_pair(level[:2], first_click, (), "first_click"))
    (outcomes,) = tally(
        partial(_outcomes, row, col, check_strategy(strategy)),
        level,
        n,
        first_click=(row, col),
        rule=rule,
        rng=rng,
        workers=workers,
        executor=executor,
        progress=progress,
        block_cells=BLOCK_CELLS,
    )
    return WinRate(int(outcomes.sum()), int(outcomes[1]))


def _outcomes(row: int, col: int, strategy: Strategy, mines: Mask) -> tuple[Histogram]:
    return (np.bincount(autoplay(mines, row, col, strategy=strategy).won, minlength=2),)
