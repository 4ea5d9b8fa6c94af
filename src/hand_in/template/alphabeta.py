"""Minimax with alpha-beta pruning"""

from collections.abc import Iterator
from math import inf

from .last_resort import LastResort
from .rules import Board, Spawn, place, spawns
from .search import SHARE


def killer_first(board: Board, killer: Spawn) -> Iterator[Spawn]:
    """All new tiles. The killer has hurt on a board like this one, so it is the likeliest to end the search here."""
    if not board[killer[0]][killer[1]]:
        yield killer
    for spawn in spawns(board):
        if spawn != killer:
            yield spawn


class AlphaBeta(LastResort):
    """The player slides, and an adversary answers with the worst 2 or 4 on any empty cell.

    `alpha` is what the player can already get elsewhere, and `beta` what the adversary can already hold it to.
    A value outside them changes no choice, so there a bound is as good as the truth.
    """

    def __init__(self, board: Board) -> None:
        super().__init__(board)
        self.killers = [(0, 0, 2)] * len(SHARE)  # by `left`: the new tile that was last found worst
        self.vertical = False  # the axis of the last reply that was the better one
        self.known: dict[Board, tuple[int, float, float, Spawn]] = {}  # `left`, two bounds and the worst new tile

    def choose(self, left: int) -> int:
        return self.likeliest_to_live(left) if self.is_doomed(left) else self.minimax(left)[0]

    def minimax(self, left: int) -> tuple[int, float]:
        """The best move against the worst new tiles, and its value."""
        best_move, best = self.first_moves[0][1], -inf
        for value, move, after in self.first_moves:
            path = SHARE[left] * value
            below = self.adversary(after, left, best - path, inf)
            if below > best - path:
                best_move, best = move, path + below
        return best_move, best

    def adversary(self, after: Board, left: int, alpha: float, beta: float) -> float:
        """The worst of the new tiles."""
        killer = self.killers[left]
        known = self.known.get(after)
        if known:
            known_left, low, high, killer = known
            if known_left == left and (low >= beta or low == high):
                return low
            if known_left == left and high <= alpha:
                return high

        turn = self.last_move if left == 1 else self.player
        worst = beta
        for spawn in killer_first(after, killer):
            value = turn(place(after, spawn), left, alpha, worst)
            if value < worst:
                worst = value
                killer = self.killers[left] = spawn
                if worst <= alpha:
                    break  # The player will not come here.
        self.known[after] = (left, worst if worst > alpha else -inf, worst if worst < beta else inf, killer)
        return worst

    def player(self, board: Board, left: int, alpha: float, beta: float) -> float:
        """The best of the moves."""
        moves = self.moves(board)
        if not moves:
            return self.dead(board, left)
        for value, _, after in moves:
            # This board's share is added to whatever is found below it, so the window below shifts by as much.
            path = SHARE[left - 1] * value
            below = self.adversary(after, left - 1, alpha - path, beta - path)
            if below >= beta - path:
                return beta  # The adversary will not allow this.
            if below > alpha - path:
                alpha = path + below
        return alpha

    def last_move(self, board: Board, left: int, alpha: float, beta: float) -> float:
        """`player` at the end of a line, where most of the work is. One axis often answers all the new tiles."""
        self.budget.spend(2)
        best = self.judge.best_along(board, self.vertical, beta)
        if best >= beta:
            return best
        self.budget.spend(2)
        other = self.judge.best_along(board, not self.vertical, beta)
        if other > best:
            best = other
            self.vertical = not self.vertical
        return best if best > -inf else self.dead(board, left)
