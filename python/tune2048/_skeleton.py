"""Stands in for the modules that the courses give to their students, and that a hand-in often comes without."""

import random
import sys
import time
import types
from importlib.machinery import PathFinder
from typing import Any

from ._grid import Grid, slid


class BaseAI:
    def getMove(self, grid: Grid) -> Any:
        return None


class ComputerAI(BaseAI):
    def getMove(self, grid: Grid) -> Any:
        cells = grid.getAvailableCells()
        return random.choice(cells) if cells else None


class Displayer:
    def display(self, grid: Grid) -> None:
        """Nobody is watching."""


def merge_left(board: Any) -> Any:
    import numpy

    return numpy.array([slid([int(tile) for tile in row]) for row in board])


def merge_right(board: Any) -> Any:
    return merge_left([list(row)[::-1] for row in board])[:, ::-1]


def merge_up(board: Any) -> Any:
    return merge_left(zip(*board, strict=True)).T


def merge_down(board: Any) -> Any:
    return merge_right(zip(*board, strict=True)).T


def move_exists(board: Any) -> bool:
    grid = Grid()
    grid.map = [list(row) for row in board]
    return grid.canMove()


def stand_in(folder: str, grid: type[Grid]) -> None:
    """For each module that is not in `folder`."""
    vectors = {"UP_VEC": (-1, 0), "DOWN_VEC": (1, 0), "LEFT_VEC": (0, -1), "RIGHT_VEC": (0, 1)}
    moves = {"UP": 0, "DOWN": 1, "LEFT": 2, "RIGHT": 3, "vecIndex": range(4)}
    columbia: dict[str, dict[str, Any]] = {
        "BaseAI": {"BaseAI": BaseAI},
        "ComputerAI": {"ComputerAI": ComputerAI},
        "BaseDisplayer": {"BaseDisplayer": Displayer},
        "Displayer": {"Displayer": Displayer},
        "Grid": {"Grid": grid, "directionVectors": tuple(vectors.values()), **vectors, **moves},
    }
    zhaw = {function.__name__: function for function in (merge_left, merge_right, merge_up, merge_down, move_exists)}
    modules = columbia | {f"{name}_3": names for name, names in columbia.items()} | {"game": zhaw}
    for name, names in modules.items():
        if PathFinder.find_spec(name, [folder]) is None:
            sys.modules[name] = types.ModuleType(name)
            vars(sys.modules[name]).update(names)
    # Python 3.8 removed it.
    vars(time).setdefault("clock", time.process_time)
