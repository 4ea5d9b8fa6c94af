import logic
from AbstractPlayers import *

commands = {Move.UP: logic.up, Move.DOWN: logic.down, Move.LEFT: logic.left, Move.RIGHT: logic.right}


class ContestMovePlayer(AbstractMovePlayer):
    def __init__(self):
        AbstractMovePlayer.__init__(self)
        self.empty_weight = 30.0

    def get_move(self, board, time_limit) -> Move:
        return self.search(board, 1)[1]

    def search(self, board, depth):
        if depth == 0:
            return self.heuristic(board), None
        best_value, best = float("-inf"), None
        for move in commands:
            after, done, _ = commands[move](board)
            if done:
                value, _ = self.search(after, depth - 1)
                if value > best_value:
                    best_value, best = value, move
        return best_value, best

    def heuristic(self, board):
        return self.empty_weight * sum(row.count(0) for row in board) + 2.5 * board[3][0] + 0.7 * board[3][1]
