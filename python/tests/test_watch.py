"""The profiler that finds the function at the leaves of an agent's search."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest

from tune2048.courses import columbia, zhaw

BOARDS = [
    [[64, 32, 8, 2], [4, 16, 2, 0], [2, 0, 4, 0], [0, 0, 0, 2]],
    [[256, 32, 8, 2], [4, 16, 2, 8], [2, 8, 4, 2], [4, 4, 0, 0]],
]

# Takes the plies, what it returns at a leaf, and more code.
AGENT = """
class IntelligentAgent:
    def getMove(self, grid):
        return max(grid.getAvailableMoves(), key=lambda move: self.tiles(move[1], {plies} - 1))[0]

    def tiles(self, grid, plies):
        if plies == 0:
            return {leaf}
        values = []
        for cell in grid.getAvailableCells():
            grid.setCellValue(cell, 2)
            values.append(self.slides(grid, plies - 1))
            grid.setCellValue(cell, 0)
        return min(values)

    def slides(self, grid, plies):
        if plies == 0:
            return {leaf}
        return max((self.tiles(after, plies - 1) for _, after in grid.getAvailableMoves()), default=-1)
{more}

def slope(rows):
    return sum(tile * (r + 0.3 * c) for r, row in enumerate(rows) for c, tile in enumerate(row))
"""

# The program gives each of its modules the source that it was made from.
START = """
import inspect, sys
from tune2048._watch import main
for name, module in list(sys.modules.items()):
    if name.startswith("tune2048._") and module.__file__.endswith(".py"):
        module.SOURCE = inspect.getsource(module)
main()
"""


def leaves(folder: Path, source: str, course: Any = columbia) -> Any:
    modules = folder.with_name(f"{folder.name}-modules")
    modules.mkdir()
    job = {"source": source, "file": str(folder / "agent.py"), "seed": 0, "helpers": {}}
    job |= {"seconds_a_move": 10, "seconds_to_load": 20, "seconds_to_wait": 3}
    job |= {"adapter": Path(course.__file__).read_text(), "modules": str(modules), "seconds_given": None}
    job |= {"entries": [{"class": "*", "function": "getMove"}, {"class": None, "function": "find_best_move"}]}
    first = {"rows": BOARDS[0], "score": None}
    requests = "".join(json.dumps(it) + "\n" for it in (job, first, {"boards": BOARDS, "seconds": 60}))
    command = [sys.executable, "-B", "-c", START]
    answers = subprocess.run(command, input=requests, capture_output=True, text=True, check=True).stdout
    return json.loads(answers.splitlines()[-1])["leaves"]


@pytest.mark.parametrize("plies", [1, 2, 3, 4])
def test_the_plies_are_counted(tmp_path: Path, plies: int) -> None:
    found = leaves(tmp_path, AGENT.format(plies=plies, leaf="slope(grid.map)", more=""))
    assert found["name"] == "slope"
    assert [search["plies"] for search in found["searches"]] == [plies, plies]


@pytest.mark.parametrize(
    ("leaf", "more", "name"),
    [
        (
            "self.rate(grid)",
            "    def rate(self, grid): return slope(grid.map) + slope(list(zip(*grid.map)))",
            "IntelligentAgent.rate",
        ),
        (
            "Heuristic()(0.5, grid)[1]",
            "class Heuristic:\n    def __call__(self, weight, state): return [None, weight * slope(state.map)]",
            "Heuristic.__call__",
        ),
        (
            "flat(sum(grid.map, []))",
            "def flat(cells): return sum(index * tile for index, tile in enumerate(cells))",
            "flat",
        ),
        (
            "known.setdefault(key(grid), slope(grid.map))",
            "known = {}\ndef key(grid): return hash(str(grid.map))",
            "slope",
        ),
        (
            "mobile(grid)",
            "def mobile(grid): return slope(grid.map) + len(grid.getAvailableMoves())",
            "mobile",
        ),
    ],
)
def test_the_outermost_function_that_does_not_search_is_found(tmp_path: Path, leaf: str, more: str, name: str) -> None:
    found = leaves(tmp_path, AGENT.format(plies=3, leaf=leaf, more=more))
    assert found["name"] == name


def test_a_heuristic_beside_a_search_that_makes_two_plies_in_one_function(tmp_path: Path) -> None:
    (tmp_path / "scoring.py").write_text("\ndef score(board):\n    return (board[0] ** 2).sum() + 0.5 * board[1, 1]\n")
    source = """
import game, numpy, scoring
SLIDES = [game.merge_up, game.merge_down, game.merge_left, game.merge_right]
def value(slide, board, depth):
    after = slide(board)
    if (after == board).all():
        return 0
    if depth == 0:
        return scoring.score(after)
    total = 0
    for cell in map(tuple, numpy.argwhere(after == 0)):
        after[cell] = 4
        total += max(value(slide, after, depth - 1) for slide in SLIDES)
        after[cell] = 0
    return total
def find_best_move(board):
    return numpy.argmax([value(slide, board, 1) for slide in SLIDES])
"""
    found = leaves(tmp_path, source, zhaw)
    assert (found["file"], found["name"], found["line"]) == ("scoring.py", "score", 2)
    assert [search["plies"] for search in found["searches"]] == [3, 3]


def test_an_agent_that_values_no_board_has_no_leaves(tmp_path: Path) -> None:
    source = "class IntelligentAgent:\n    def getMove(self, grid):\n        return grid.getAvailableMoves()[0][0]\n"
    assert leaves(tmp_path, source) is None
