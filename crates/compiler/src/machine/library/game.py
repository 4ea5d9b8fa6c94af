"""The `game` module of the ZHAW course."""

import numpy


def _grid(board):
    return _new("Grid", numpy.array(board).tolist())


def _after(board, move):
    grid = _grid(board)
    grid.move(move)
    return numpy.array(grid.map)


def merge_up(board):
    return _after(board, 0)


def merge_down(board):
    return _after(board, 1)


def merge_left(board):
    return _after(board, 2)


def merge_right(board):
    return _after(board, 3)


def move_exists(board):
    rows = numpy.array(board).tolist()
    return any(0 in row or row[c] == row[c + 1] for row in rows for c in range(3))
