"""The lab of ZHAW's AI course."""

from itertools import pairwise
from typing import Any

import numpy

from .._grid import Rows
from .._rules import slide

NAME = "ZHAW"
FILES = ["searchai.py", "heuristicai.py"]
ENTRIES = ["find_best_move"]
MOVES = {0: "up", 1: "down", 2: "left", 3: "right"}
IDLE_MOVE = "ask again"
SKELETON = ["game"]
# The compiler has this grid built in.
GRID = "numpy"


def as_board(rows: Rows) -> Any:
    return numpy.array(rows)


# The rest stands in for the skeleton.


def _merge(board: Any, direction: str) -> Any:
    return numpy.array(slide([[int(tile) for tile in row] for row in board], direction))


def merge_up(board: Any) -> Any:
    return _merge(board, "up")


def merge_down(board: Any) -> Any:
    return _merge(board, "down")


def merge_left(board: Any) -> Any:
    return _merge(board, "left")


def merge_right(board: Any) -> Any:
    return _merge(board, "right")


def move_exists(board: Any) -> bool:
    """As in the course, it looks at the rows only."""
    return any(a == b or a == 0 or b == 0 for row in board for a, b in pairwise(row))
