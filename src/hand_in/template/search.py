"""Iterative deepening, and expectimax"""

from math import inf

from .budget import Budget, OutOfBudget
from .generated import CUTOFF, DEATH, DEPTH, DEPTH_OFFSET, MARGIN, PATH_FADE, PATH_WEIGHT
from .quick_judge import Judge
from .rules import TENTHS, Board, empty_count, place, slide, spawns

# `left` is always the number of the player's moves still to be searched below a board.
# A line of play is worth its last board, plus SHARE[left] of each board on the way.
SHARE = [1.0] + [max(-2.0, min(2.0, PATH_WEIGHT * PATH_FADE**step)) for step in range(DEPTH)]
# So a line that stays as good as a board is worth HELD[left] times that board.
HELD = [sum(SHARE[: left + 1]) for left in range(DEPTH)]


class Expectimax:
    """The search for one move. The player takes its best slide, and new tiles are averaged by their real odds."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.budget = Budget()
        self.judge = Judge(self.budget)
        self.death = DEATH
        self.depth = 0  # of the deepest search that was finished
        self.averages: dict[tuple[Board, int], float] = {}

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
            if inf == DEATH:  # Infinity cannot be averaged, so take a number far above any board.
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
        averages = self.average_of_each_move(left)
        return max(sorted(averages), key=lambda move: averages[move])

    def average_of_each_move(self, left: int) -> dict[int, float]:
        self.averages.clear()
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
