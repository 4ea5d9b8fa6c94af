"""Expectimax"""

from math import inf

from .generated import CUTOFF, MARGIN
from .rules import TENTHS, Board, empty_count, place, spawns
from .search import HELD, SHARE, Search


class Expectimax(Search):
    """The player takes its best slide, and new tiles are averaged by their real odds."""

    def choose(self, left: int) -> int:
        averages = self.average_of_each_move(left)
        return max(sorted(averages), key=lambda move: averages[move])

    def average_of_each_move(self, left: int) -> dict[int, float]:
        self.averages: dict[tuple[Board, int], float] = {}
        return {move: SHARE[left] * value + self.average(after, left, 1.0) for value, move, after in self.first_moves}

    def average(self, after: Board, left: int, odds: float) -> float:
        """The turn of chance. `odds` is how likely the new tiles were that led here."""
        if (after, left) not in self.averages:
            all_tenths = 10 * empty_count(after)
            total = 0.0
            for spawn in spawns(after):
                tenths = TENTHS[spawn[2]]
                total += tenths * self.best_average(place(after, spawn), left, odds / all_tenths * tenths)
            self.averages[after, left] = total / all_tenths
        return self.averages[after, left]

    def best_average(self, board: Board, left: int, odds: float) -> float:
        """The player's turn."""
        held = HELD[left - 1]
        if left == 1 or odds < CUTOFF:
            self.budget.spend(4)
            best = max(self.judge.best_along(board, False, inf), self.judge.best_along(board, True, inf))
            return held * best if best > -inf else self.dead(board, left)
        best = -inf
        for value, _, after in self.moves(board):
            if held * value + abs(held * MARGIN) < best:
                break  # This move looks too bad to catch up, and the rest look worse.
            best = max(best, SHARE[left - 1] * value + self.average(after, left - 1, odds))
        return best if best > -inf else self.dead(board, left)
