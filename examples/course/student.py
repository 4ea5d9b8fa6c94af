"""A hand-in for the course of adapter.py."""

from framework import Board, after

EMPTY = 4.0
CORNER = 1.0


def rate(board: Board) -> float:
    return EMPTY * sum(row.count(0) for row in board) + CORNER * board[3][0]


class Student:
    def step(self, board: Board) -> int:
        moves = [move for move in range(4) if after(board, move) != board]
        return max(moves, key=lambda move: rate(after(board, move)))
