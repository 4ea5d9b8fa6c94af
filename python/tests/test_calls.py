"""A heuristic that does not compile is called by Python just as the compiler would call it."""

import json
from pathlib import Path

import pytest

SEARCH = """
    def getMove(self, grid):
        self.__scale = 2
        return max(grid.getAvailableMoves(), key=lambda pair: {leaf})[0]
"""

AGENTS = {
    "a method": """
from BaseAI import BaseAI
import scoring
class PlayerAI(BaseAI):
    def __rate(self, grid, extra):
        return None, self.__scale * scoring.corner(grid) + extra if grid.map[0][0] else float("-inf")
"""
    + SEARCH.format(leaf="self.__rate(pair[1], extra=0.5)[1]"),
    "a node": """
from scoring import corner
class Node:
    def __init__(self, grid, move):
        self.grid, self.move = grid, move
    def value(self):
        return corner(self.grid)
class PlayerAI:
"""
    + SEARCH.format(leaf="Node(pair[1], pair[0]).value()"),
    "a nested function": """
from scoring import corner
class PlayerAI:
    def getMove(self, grid):
        weight = 4
        def rate(board):
            return weight * corner(board)
        return max(grid.getAvailableMoves(), key=lambda pair: rate(pair[1]))[0]
""",
}


@pytest.mark.parametrize("kind", AGENTS)
def test_python_gives_the_compiled_values(command, kind):
    Path("PlayerAI.py").write_text(AGENTS[kind])
    values = []
    for tile, is_left_to_python in [("grid.map[0][0]", False), ("round(grid.map[0][0], 1)", True)]:
        Path("scoring.py").write_text(f"def corner(grid):\n    return 1.5 * {tile} + grid.map[0][1]\n")
        said = command("hint", "1234000000000001", "--depth", "1", "--weights", "PlayerAI.py", "--json")
        assert ("scoring.py:2" in said.stderr) == is_left_to_python
        moves = json.loads(said.stdout)["moves"]
        values.append([moves[direction]["value"] for direction in ("up", "down")])
    assert values[0] == values[1] and values[0][0] > values[0][1]
