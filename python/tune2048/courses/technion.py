"""The Technion's Introduction to AI. Its contest player gets only 2s, and a second a move."""

import random
from enum import Enum
from typing import Any

from .._grid import Rows
from .._rules import points_of, slide

NAME = "Technion"
FILES = ["submission.py"]
ENTRIES = [
    "ContestMovePlayer.get_move",
    "ABMovePlayer.get_move",
    "MiniMaxMovePlayer.get_move",
    "ImprovedGreedyMovePlayer.get_move",
    "GreedyMovePlayer.get_move",
]
MOVES = {"UP": "up", "DOWN": "down", "LEFT": "left", "RIGHT": "right"}
FOURS = 0
SKELETON = ["AbstractPlayers", "constants", "logic"]


def ask(agent: Any, method: str, rows: Rows, score: int, seconds: float | None) -> Any:
    return getattr(agent, method)(rows, seconds or 1.0)


# The rest stands in for the skeleton.

GRID_LEN = 4
PROBABILITY = 0.1


class Turn(Enum):
    MOVE_PLAYER_TURN = "MOVE_PLAYER"
    INDEX_PLAYER_TURN = "INDEX_PLAYER"


class Move(Enum):
    LEFT = "LEFT"
    RIGHT = "RIGHT"
    UP = "UP"
    DOWN = "DOWN"


class AbstractMovePlayer:
    """Has `get_move`."""


class AbstractIndexPlayer:
    """Has `get_indices`, and places the new tiles. The referee places them at random."""


def _moved(board: Rows, direction: str) -> tuple[Rows, bool, int]:
    before = [list(row) for row in board]
    after = slide(before, direction)
    return after, after != before, points_of(before, after)


def up(board: Rows) -> tuple[Rows, bool, int]:
    return _moved(board, "up")


def down(board: Rows) -> tuple[Rows, bool, int]:
    return _moved(board, "down")


def left(board: Rows) -> tuple[Rows, bool, int]:
    return _moved(board, "left")


def right(board: Rows) -> tuple[Rows, bool, int]:
    return _moved(board, "right")


def transpose(board: Rows) -> Rows:
    return [[row[c] for row in board] for c in range(4)]


def reverse(board: Rows) -> Rows:
    return [row[::-1] for row in board]


def game_state(board: Rows) -> str:
    lines = [*board, *transpose(board)]
    is_open = any(0 in line or line[at] == line[at + 1] for line in lines for at in range(3))
    return "not over" if is_open else "lose"


def gen_two_or_four(p: float = 0.5) -> int:
    return 4 if random.random() < p else 2
