"""Score the clicks of many games as they are played.

Judging each view afresh would prove the same cells again at every turn. A referee remembers what it
has proved in each game, so that most safe clicks need no count at all.
"""

import numpy as np

from ...base.aliases import Cells, Indices
from ...base.chunks import ALONE
from ...base.inputs.clicks import one_a_board
from ...bitplanes.planes import count_cells, from_clicks, from_mask
from ..knowledge import Knowledge
from .guesses import KIND_DTYPE
from .judging import Scores, chances_if_in_doubt, score_clicks

NO_SCORES = Scores(np.zeros(0, KIND_DTYPE), np.zeros(0), np.zeros(0))


class Referee:
    """`views` is the games' own stack, which their moves change in place."""

    def __init__(self, views: Cells, totals: Indices) -> None:
        self.views, self.totals = views, totals
        self.proved = Knowledge.of_views(views)

    def score(self, games: Indices, rows: Indices, cols: Indices) -> tuple[Indices, Scores]:
        """Of a coming click in each of some games: those that are not plainly safe, and scores."""
        shape = len(games), *self.views.shape[1:]
        clicks = from_clicks(one_a_board(rows, cols), shape, ALONE)
        unproved = np.flatnonzero(count_cells(clicks & self.proved.possible[:, games]))
        games, rows, cols = games[unproved], rows[unproved], cols[unproved]
        if not len(games):
            return games, NO_SCORES

        views = self.views[games]
        known = Knowledge.of_views(views)
        known.mark_mines(self.proved.mines[:, games])
        known.clear(~self.proved.possible[:, games])
        counted, chances = chances_if_in_doubt(known, self.totals[games], clicks[:, unproved])
        known.clear(from_mask(chances == 0, ALONE), counted)
        self.proved.conclusions[:, :, games] = known.conclusions
        return games[counted], score_clicks(views[counted], chances, rows[counted], cols[counted])
