"""Runs heuristics under CPython for cpython.rs: JSON cases on stdin, an outcome for each board on stdout."""

import copy
import json
import math
import sys
import traceback
import warnings
from typing import Any

Position = tuple[int, int]


class Grid:
    """What the Columbia course's class of this name does, written plainly."""

    size = 4

    def __init__(self, rows: list[list[int]], old: bool) -> None:
        self.map = rows
        self.old = old

    def clone(self) -> "Grid":
        return copy.deepcopy(self)

    def inside(self, position: Position) -> bool:
        return position[0] in range(4) and position[1] in range(4)

    def crossBound(self, position: Position) -> bool:
        return self.inside(position) != self.old

    def getCellValue(self, position: Position) -> int | None:
        return self.map[position[0]][position[1]] if self.inside(position) else None

    def setCellValue(self, position: Position, value: int) -> None:
        if self.old or self.inside(position):
            self.map[position[0]][position[1]] = value

    def getMaxTile(self) -> int:
        return max(map(max, self.map))

    def getAvailableCells(self) -> list[Position]:
        return [divmod(cell, 4) for cell in range(16) if not self.map[cell // 4][cell % 4]]

    def move(self, move: int) -> bool:
        before = copy.deepcopy(self.map)
        for line in range(4):
            cells = [(step, line) if move < 2 else (line, step) for step in range(4)][:: -1 if move % 2 else 1]
            tiles = [before[r][c] for r, c in cells if before[r][c]]
            for r, c in cells:
                merges = len(tiles) > 1 and tiles[0] == tiles[1]
                self.map[r][c] = sum(tiles[: 1 + merges])
                del tiles[: 1 + merges]
        return self.map != before

    def getAvailableMoves(self) -> list[Any]:
        grids = [self.clone() for _ in range(4)]
        return [move if self.old else (move, grid) for move, grid in enumerate(grids) if grid.move(move)]

    def canMove(self) -> bool:
        return bool(self.getAvailableCells() or self.getAvailableMoves())


def argument(form: str, tiles: list[int]) -> Any:
    rows = [tiles[start : start + 4] for start in range(0, 16, 4)]
    if form == "Numpy":
        import numpy

        return numpy.array(rows)
    return rows if form == "Lists" else Grid(rows, form == "OldColumbia")


def outcome(function: Any, grid: Any) -> dict[str, Any]:
    try:
        value = function(grid)
    except Exception as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == "case"]
        return {"Raises": {"error": type(error).__name__, "line": lines[-1]}}
    if value is None or isinstance(value, complex | list | tuple) or not math.isfinite(value):
        return {"NoNumber": repr(value)}
    return {"Value": float(value)}


def main() -> None:
    # Later versions sum floats differently, and word their errors differently.
    if sys.version_info[:2] != (3, 11):
        sys.exit(f"the specification is CPython 3.11, but python3 is {sys.version}")
    warnings.simplefilter("ignore")
    outcomes = []
    for case in json.load(sys.stdin):
        names: dict[str, Any] = {"__name__": "heuristic", "print": lambda *_: None}
        exec(compile(case["source"], "case", "exec"), names)
        outcomes.append([outcome(names["evaluate"], argument(case["form"], tiles)) for tiles in case["boards"]])
    json.dump(outcomes, sys.stdout)


main()
