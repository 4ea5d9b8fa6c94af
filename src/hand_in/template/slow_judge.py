"""The evaluation is slow, so it runs only once for each board, and only while there is time"""

from math import inf

from .budget import Budget
from .generated import value_after_slide
from .rules import Board, slide, table


class Judge:
    def __init__(self, budget: Budget) -> None:
        def in_time(board: Board) -> float:
            budget.check()
            return value_after_slide(board)

        self.value = table(in_time)

    def best_along(self, board: Board, vertical: bool, enough: float) -> float:
        """The better of two opposite slides, or the first that is good enough."""
        best = -inf
        for move in (0, 1) if vertical else (2, 3):
            after = slide(board, move)
            if after != board and best < enough:
                best = max(best, self.value(after))
        return best
