"""The last resort, for the few boards on which minimax says that every move loses"""

from .rules import TENTHS, Board, empty_count, place, slide, spawns
from .search import SHARE, Search

CERTAIN = 1 << 40  # a chance of 1; whole numbers add up exactly


class LastResort(Search):
    """If the adversary can force death after every move, only luck is left. Real tiles may be kinder than it is."""

    def __init__(self, board: Board) -> None:
        super().__init__(board)
        self.chances: dict[tuple[Board, int], int] = {}
        self.outlooks: dict[tuple[Board, int], float] = {}

    def is_doomed(self, left: int) -> bool:
        return all(self.chance_to_live(after, left) < CERTAIN for _, _, after in self.first_moves)

    def likeliest_to_live(self, left: int) -> int:
        """Chances are compared to a thousandth, and the outlook breaks a tie."""
        chances = {move: self.chance_to_live(after, left) >> 30 for _, move, after in self.first_moves}
        tied = [move for move in sorted(chances) if chances[move] == max(chances.values())]
        return tied[0] if len(tied) == 1 else max(tied, key=self.outlook_of_each_move(left).__getitem__)

    def chance_to_live(self, after: Board, left: int) -> int:
        """The chance that the best play makes `left` more moves against real new tiles."""
        empty = empty_count(after)
        if empty > left:  # A turn fills at most one cell, and only a full board is dead.
            return CERTAIN
        if (after, left) not in self.chances:
            total = 0
            for spawn in spawns(after):
                self.budget.spend(4)
                board = place(after, spawn)
                best = 0
                for slid in sorted((slide(board, move) for move in range(4)), key=empty_count, reverse=True):
                    if slid != board and best < CERTAIN:
                        best = max(best, self.chance_to_live(slid, left - 1))
                total += TENTHS[spawn[2]] * best
            self.chances[after, left] = total // (10 * empty)
        return self.chances[after, left]

    def outlook_of_each_move(self, left: int) -> dict[int, float]:
        return {move: SHARE[left] * value + self.outlook(after, left) for value, move, after in self.first_moves}

    def outlook(self, after: Board, left: int) -> float:
        """What the best play is worth against real new tiles."""
        if left and (after, left) not in self.outlooks:
            total = 0.0
            for spawn in spawns(after):
                board = place(after, spawn)
                lines = [SHARE[left - 1] * value + self.outlook(slid, left - 1) for value, _, slid in self.moves(board)]
                total += TENTHS[spawn[2]] * (max(lines) if lines else self.dead(board, left))
            self.outlooks[after, left] = total / (10 * empty_count(after))
        return self.outlooks.get((after, left), 0.0)
