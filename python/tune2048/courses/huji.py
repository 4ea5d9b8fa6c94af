"""The Hebrew University's AI course. Its last question plays a search at depth 2 with the student's own heuristic."""

import importlib
from enum import Enum
from typing import Any, NamedTuple

import numpy

from .._grid import Rows
from .._rules import points_of, score_of, slide

NAME = "HUJI"
FILES = ["multi_agents.py"]
ENTRIES = ["AlphaBetaAgent.get_action", "ExpectimaxAgent.get_action", "MinmaxAgent.get_action"]
HEURISTIC = "better_evaluation_function"
MOVES = {"UP": "up", "DOWN": "down", "LEFT": "left", "RIGHT": "right"}
SKELETON = ["game", "game_state", "util"]


def make(student: Any) -> Any:
    return student(depth=2, evaluation_function=HEURISTIC)


def ask(agent: Any, method: str, rows: Rows, score: int, seconds: float | None) -> Any:
    state = importlib.import_module("game_state").GameState(board=numpy.array(rows, numpy.int32), score=score)
    return getattr(agent, method)(state)


def as_board(rows: Rows) -> "GameState":
    return GameState(4, 4, numpy.array(rows), score_of(rows))


# The rest stands in for the skeleton.


class Action(Enum):
    UP = 1
    DOWN = 2
    LEFT = 3
    RIGHT = 4
    STOP = 5


class OpponentAction(NamedTuple):
    row: int
    column: int
    value: int


class Agent:
    def stop_running(self) -> None:
        """There is no window to close."""


class GameState:
    def __init__(self, rows: int = 4, columns: int = 4, board: Any = None, score: int = 0, done: bool = False) -> None:
        self._num_of_rows = rows
        self._num_of_columns = columns
        self._board = numpy.zeros((rows, columns), numpy.int32) if board is None else board
        self._score = score
        self._done = done

    @property
    def board(self) -> Any:
        return self._board

    @property
    def score(self) -> int:
        return self._score

    @property
    def done(self) -> bool:
        return self._done

    @property
    def max_tile(self) -> Any:
        return numpy.max(self._board)

    def get_empty_tiles(self) -> Any:
        return numpy.where(self._board == 0)

    def get_legal_actions(self, agent_index: int) -> list[Any]:
        return self.get_opponent_legal_actions() if agent_index else self.get_agent_legal_actions()

    def get_agent_legal_actions(self) -> list[Action]:
        rows = self._board.tolist()
        actions = (Action.RIGHT, Action.LEFT, Action.UP, Action.DOWN)
        return [action for action in actions if slide(rows, MOVES[action.name]) != rows]

    def get_opponent_legal_actions(self) -> list[OpponentAction]:
        cells = [(r, c) for r in range(4) for c in range(4) if self._board[r, c] == 0]
        return [OpponentAction(r, c, tile) for r, c in cells for tile in (2, 4)]

    def apply_action(self, action: Action) -> None:
        before = self._board.tolist()
        after = slide(before, MOVES[action.name])
        if after == before:
            raise ValueError("this action moves no tile")
        self._board[:, :] = numpy.array(after)
        self._score += points_of(before, after)

    def apply_opponent_action(self, action: OpponentAction) -> None:
        self._board[action.row, action.column] = action.value
        self._done = not self.get_agent_legal_actions()

    def generate_successor(self, agent_index: int = 0, action: Any = Action.STOP) -> "GameState":
        successor = GameState(4, 4, self._board.copy(), self._score, self._done)
        if agent_index:
            successor.apply_opponent_action(action)
        else:
            successor.apply_action(action)
        return successor


def lookup(name: str, namespace: dict[str, Any]) -> Any:
    return namespace[name]


def manhattanDistance(a: tuple[int, int], b: tuple[int, int]) -> int:
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def raiseNotDefined() -> None:
    raise NotImplementedError("this part of the exercise has not been written")
