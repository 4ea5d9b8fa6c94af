"""Columbia's AI course, also on edX, in its older and its newer form."""

import ast
import random
import time
from pathlib import Path
from typing import Any

from .._grid import Grid, OldGrid, Rows

NAME = "Columbia"
FILES = ["IntelligentAgent.py", "PlayerAI.py", "PlayerAI_3.py"]
ENTRIES = ["IntelligentAgent.getMove", "PlayerAI.getMove", "*.getMove"]
MOVES = {0: "up", 1: "down", 2: "left", 3: "right"}
IDLE_MOVE = "pass"
# fmt: off
SKELETON = [
    "BaseAI", "BaseDisplayer", "ComputerAI", "Displayer", "GameManager", "Grid",
    "BaseAI_3", "BaseDisplayer_3", "ComputerAI_3", "Displayer_3", "GameManager_3", "Grid_3",
]
# fmt: on
# The compiler has this grid built in.
GRID = "columbia"

# Python 3.8 removed it.
vars(time).setdefault("clock", time.process_time)


def as_board(rows: Rows) -> Grid:
    grid = Grid()
    grid.map = rows
    return grid


def variants(source: str, folder: Path) -> list[dict[str, Any]]:
    """Without a sign of the new grid the old comes first, as an agent for the new one fails on it at once."""
    nodes = _nodes(source)
    skeleton = folder / ("Grid_3.py" if any(_imports(node, "BaseAI_3") for node in nodes) else "Grid.py")
    nodes += _nodes(skeleton.read_text(errors="replace")) if skeleton.is_file() else []
    grids = [Grid, OldGrid] if any(map(_is_sign_of_the_new_grid, nodes)) else [OldGrid, Grid]
    return [{"Grid": grid} for grid in grids]


def _nodes(source: str) -> list[ast.AST]:
    """None for a file that does not parse, such as a skeleton for Python 2."""
    try:
        return list(ast.walk(ast.parse(source.removeprefix("\ufeff"))))
    except (SyntaxError, ValueError, RecursionError):
        return []


def _imports(node: ast.AST, module: str) -> bool:
    if isinstance(node, ast.ImportFrom):
        return node.module == module
    return isinstance(node, ast.Import) and any(alias.name == module for alias in node.names)


def _is_sign_of_the_new_grid(node: ast.AST) -> bool:
    """An agent has the newer name, or takes available moves apart. A skeleton makes them of pairs."""
    match node:
        case (
            ast.ClassDef(name="IntelligentAgent")
            | ast.Name(id="IntelligentAgent")
            | ast.For(target=ast.Tuple(), iter=ast.Call(func=ast.Attribute(attr="getAvailableMoves")))
            | ast.comprehension(target=ast.Tuple(), iter=ast.Call(func=ast.Attribute(attr="getAvailableMoves")))
            | ast.Subscript(value=ast.Subscript(value=ast.Call(func=ast.Attribute(attr="getAvailableMoves"))))
            | ast.Call(func=ast.Attribute(value=ast.Name(id="availableMoves"), attr="append"), args=[ast.Tuple()])
        ):
            return True
    return False


# The rest stands in for the skeleton.

UP, DOWN, LEFT, RIGHT = vecIndex = range(4)
UP_VEC, DOWN_VEC, LEFT_VEC, RIGHT_VEC = directionVectors = ((-1, 0), (1, 0), (0, -1), (0, 1))
PLAYER_TURN, COMPUTER_TURN = 0, 1
actionDic = {UP: "UP", DOWN: "DOWN", LEFT: "LEFT", RIGHT: "RIGHT", None: "NONE"}
defaultInitialTiles = 2
defaultProbability = 0.9
timeLimit = 0.2
allowance = 0.05
maxTime = timeLimit + allowance


class BaseAI:
    def getMove(self, grid: Grid) -> Any:
        return None


class ComputerAI(BaseAI):
    def getMove(self, grid: Grid) -> Any:
        cells = grid.getAvailableCells()
        return random.choice(cells) if cells else None


class BaseDisplayer:
    def display(self, grid: Grid) -> None:
        """Nobody is watching."""


Displayer = BaseDisplayer
