"""Iterative deepening"""

from math import inf

from .budget import Budget, OutOfBudget
from .generated import DEATH, DEPTH, DEPTH_OFFSET, PATH_FADE, PATH_WEIGHT
from .quick_judge import Judge
from .rules import Board, slide

# `left` is always the number of the player's moves still to be searched below a board.
# A line of play is worth its last board, plus SHARE[left] of each board on the way.
SHARE = [1.0] + [max(-2.0, min(2.0, PATH_WEIGHT * PATH_FADE**step)) for step in range(DEPTH)]
# So a line that stays as good as a board is worth HELD[left] times that board.
HELD = [sum(SHARE[: left + 1]) for left in range(DEPTH)]


class Search:
    """The search for one move."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.budget = Budget()
        self.judge = Judge(self.budget)
        self.death = DEATH
        self.depth = 0  # of the deepest search that was finished

    def best_move(self) -> int:
        """Searches one move deeper each time, and keeps the last answer. Gives -1 if the game is over."""
        legal = [move for move in range(4) if slide(self.board, move) != self.board]
        best = legal[0] if legal else -1
        if len(legal) < 2:
            return best
        try:
            self.first_moves = self.moves(self.board)
            best = self.first_moves[0][1]
            self.depth = 1
            if inf == DEATH:  # Deaths must differ by how soon they come, so take a number far above any board.
                self.death = 2**24 * max(1.0, *(abs(value) for value, _, _ in self.first_moves))
            nodes_before = 1
            for depth in range(2, self.deepest() + 1):
                best = self.choose(depth - 1)
                self.depth = depth
                growth = max(1.5, min(4.0, self.budget.nodes / nodes_before / 2))
                if self.budget.share_used() * growth > 1:
                    break  # The next depth would hardly be finished.
                nodes_before = self.budget.nodes
        except OutOfBudget:
            pass
        return best

    def deepest(self) -> int:
        """A board with many different tiles has few ways out, and needs a longer look."""
        different = len({tile for row in self.board for tile in row if tile})
        return int(min(DEPTH, max(3, different + DEPTH_OFFSET)))

    def moves(self, board: Board) -> list[tuple[float, int, Board]]:
        """Each legal move's evaluation, its number and the board after it. The one that looks best is first."""
        self.budget.spend(4)
        found = []
        for move in range(4):
            after = slide(board, move)
            if after != board:
                found.append((self.judge.value(after), move, after))
        found.sort(key=lambda entry: -entry[0])
        return found

    def dead(self, board: Board, left: int) -> float:
        """The sooner the end, the more it costs."""
        return HELD[left - 1] * self.judge.value(board) - self.death * left

    def choose(self, left: int) -> int:
        """The best of `first_moves`, with `left` more moves searched below each."""
        raise NotImplementedError
