"""What a board is worth: higher is better. It is judged right after a slide, before the new tile"""

from math import inf

from .budget import Budget
from .rules import Board, table, to_end, to_start
from .terms import facts_of, sum_of_terms, terms

pushed_both_ways = table(lambda line: (facts_of(line), facts_of(to_start(line)), facts_of(to_end(line))))


class Judge:
    def __init__(self, budget: Budget) -> None:
        self.value = terms

    def best_along(self, board: Board, vertical: bool, enough: float) -> float:
        """The better of two opposite slides, or the first that is good enough. Most of the time is spent here."""
        a, b, c, d = map(pushed_both_ways, zip(*board) if vertical else board)
        best = -inf
        for way in (1, 2):
            if a[way] is not a[0] or b[way] is not b[0] or c[way] is not c[0] or d[way] is not d[0]:
                value = sum_of_terms(a[way], b[way], c[way], d[way], vertical)
                if value >= enough:
                    return value
                if value > best:
                    best = value
        return best
