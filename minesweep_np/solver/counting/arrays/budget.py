"""One budget for a count's time and memory, in states. A state takes about 100 ns and 40 bytes."""

from ....base.threads import checkpoint

MOST_STATES = 8_000_000
STACK_SHARE = 4  # a stack gets only this part of them, since it can be split and tried again


class OverBudget(Exception):
    def __init__(self, board: int, *, is_tangled: bool = False) -> None:
        super().__init__(board)
        self.board = board
        """The one that was costing most."""
        self.is_tangled = is_tangled
        """Whether the states did it, and not the position's sheer size."""


class Budget:
    def __init__(self, boards: int) -> None:
        self.left = MOST_STATES // (STACK_SHARE if boards > 1 else 1)

    def covers(self, states: int) -> bool:
        checkpoint()
        self.left -= states
        return self.left >= 0
