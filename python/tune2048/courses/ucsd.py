"""UCSD's CSE 150B. Its matrix is a list of columns, and its state a pair of that and the score."""

import random
from typing import Any

from .._grid import Rows
from .._rules import points_of, score_of, slide, transposed

NAME = "UCSD"
FILES = ["ai.py"]
ENTRIES = ["AI.compute_decision_ec", "AI.compute_decision"]
MOVES = {0: "up", 1: "left", 2: "down", 3: "right"}
IDLE_MOVE = "ask again"
FOURS = 0
SKELETON = ["game"]

_State = tuple[Rows, int]


def make(student: Any) -> Any:
    return student(([[0] * 4 for _ in range(4)], 0))


def ask(agent: Any, method: str, rows: Rows, score: int, seconds: float | None) -> Any:
    """The course makes a new agent for every move."""
    return getattr(type(agent)((as_board(rows), score)), method)()


def as_board(rows: Rows) -> Rows:
    return transposed(rows)


def as_score(rows: Rows) -> int:
    return score_of(rows)


def as_state(rows: Rows) -> _State:
    return as_board(rows), as_score(rows)


def as_node(rows: Rows) -> "_Leaf":
    return _Leaf(as_state(rows))


class _Leaf:
    def __init__(self, state: _State) -> None:
        self.state = state
        self.children: list[Any] = []


# The rest stands in for the skeleton. Its versions have different names for some methods.


class Game:
    board_size = 4

    def __init__(self, init_tile_matrix: Rows | None = None, init_score: int = 0) -> None:
        self.set_state(init_tile_matrix, init_score)

    def set_state(self, init_tile_matrix: Rows | None = None, init_score: int = 0) -> None:
        self.undoMat: list[_State] = []
        self.score = init_score
        if init_tile_matrix is None:
            self.tile_matrix = self.new_tile_matrix()
            self.place_random_tile()
            self.place_random_tile()
        else:
            self.tile_matrix = [list(column) for column in init_tile_matrix]

    reset = set_state

    def new_tile_matrix(self) -> Rows:
        return [[0] * 4 for _ in range(4)]

    def get_state(self) -> _State:
        return self.tile_matrix, self.score

    def current_state(self) -> _State:
        return [list(column) for column in self.tile_matrix], self.score

    def get_open_tiles(self) -> list[tuple[int, int]]:
        return [(x, y) for x in range(4) for y in range(4) if self.tile_matrix[x][y] == 0]

    def place_random_tile(self) -> None:
        x, y = random.choice(self.get_open_tiles())
        self.tile_matrix[x][y] = 2

    def _after(self, direction: int) -> Rows:
        return slide(self.tile_matrix, ("left", "up", "right", "down")[direction])

    def move(self, direction: int) -> bool:
        self.addToUndo()
        before = self.tile_matrix
        self.tile_matrix = self._after(direction)
        self.score += points_of(before, self.tile_matrix)
        return self.tile_matrix != before

    def move_and_place(self, direction: int) -> None:
        if self.move(direction):
            self.place_random_tile()

    def can_move(self) -> bool:
        """As in the course, it tries only up."""
        return self._after(0) != self.tile_matrix

    def game_over(self) -> bool:
        return all(self._after(direction) == self.tile_matrix for direction in range(4))

    def rotate_matrix_clockwise(self) -> None:
        self.tile_matrix = transposed(self.tile_matrix)[::-1]

    def addToUndo(self) -> None:
        self.undoMat.append(self.current_state())

    def undo(self) -> None:
        if self.undoMat:
            self.tile_matrix, self.score = self.undoMat.pop()
