"""The board as the courses hand it to a student's code. Moves are 0 up, 1 down, 2 left, 3 right.

Python runs this file, hand-ins carry it, and the compiler reads it. So the methods must stay within what compiles.
"""

from collections.abc import Iterable, Sequence
from typing import Any

Rows = list[list[int]]
Position = Sequence[int]

MOVES = (0, 1, 2, 3)

# By move: the positions of each line, from the wall that the move pushes towards.
_LINES = [
    [
        [(step, line) if move < 2 else (line, step) for step in (range(3, -1, -1) if move % 2 else range(4))]
        for line in range(4)
    ]
    for move in MOVES
]


def _is_inside(position: Position) -> bool:
    return 0 <= position[0] < 4 and 0 <= position[1] < 4


def slid(line: list[int]) -> list[int]:
    """A line of four cells, slid towards its first."""
    a, b, c, d = line
    for _ in range(3):
        a, b = (a, b) if a else (b, 0)
        b, c = (b, c) if b else (c, 0)
        c, d = (c, d) if c else (d, 0)
    if a == b:
        a, b, c, d = 2 * a, c, d, 0
    if b == c:
        b, c, d = 2 * b, d, 0
    if c == d:
        c, d = 2 * c, 0
    return [a, b, c, d]


def _can_slide(line: list[int]) -> bool:
    a, b, c, d = line
    return (b != 0 and (a == 0 or a == b)) or (c != 0 and (b == 0 or b == c)) or (d != 0 and (c == 0 or c == d))


class Grid:
    """Has the methods of the Columbia course's class of this name."""

    def __init__(self, size: int = 4) -> None:
        self.size = size
        self.map: Rows = [[0] * size for _ in range(size)]

    def clone(self) -> "Grid":
        copy = type(self)(self.size)
        copy.map = [list(row) for row in self.map]
        return copy

    def crossBound(self, position: Position) -> bool:
        return _is_inside(position)

    def getCellValue(self, position: Position) -> int | None:
        return self.map[position[0]][position[1]] if _is_inside(position) else None

    def setCellValue(self, position: Position, value: int) -> None:
        if _is_inside(position):
            self.map[position[0]][position[1]] = value

    def canInsert(self, position: Position) -> bool:
        return self.getCellValue(position) == 0

    def insertTile(self, position: Position, value: int) -> None:
        if self.canInsert(position):
            self.setCellValue(position, value)

    def getMaxTile(self) -> int:
        return max(map(max, self.map))

    def getAvailableCells(self) -> list[tuple[int, int]]:
        return [(r, c) for r in range(4) for c in range(4) if self.map[r][c] == 0]

    def move(self, direction: int) -> bool:
        """Slides in place, and says whether any tile moved."""
        moved = False
        for move in MOVES:
            if move == direction:
                for line in _LINES[move]:
                    tiles = [self.map[r][c] for r, c in line]
                    if _can_slide(tiles):
                        moved = True
                        after = slid(tiles)
                        for step, (r, c) in enumerate(line):
                            self.map[r][c] = after[step]
        return moved

    def moveUD(self, down: bool = False) -> bool:
        return self.move(1 if down else 0)

    def moveLR(self, right: bool = False) -> bool:
        return self.move(3 if right else 2)

    def merge(self, cells: list[int]) -> None:
        """Joins equal neighbours in a list of tiles, in place."""
        cells[:] = [tile for tile in slid([*cells, 0, 0, 0, 0][:4]) if tile]

    def getAvailableMoves(self, dirs: Iterable[int] = MOVES) -> list[Any]:
        """Pairs of a move and the grid after it."""
        tried = [(move, self.clone()) for move in dirs]
        return [(move, after) for move, after in tried if after.move(move)]

    def canMove(self, dirs: Iterable[int] = MOVES) -> bool:
        """As in the course, any empty cell counts, whether or not a tile can get there."""
        return any(0 in row for row in self.map) or any(self.clone().move(move) for move in dirs)


class OldGrid(Grid):
    """As the course's older skeleton has it."""

    def crossBound(self, position: Position) -> bool:
        return not _is_inside(position)

    def setCellValue(self, position: Position, value: int) -> None:
        self.map[position[0]][position[1]] = value

    def insertTile(self, position: Position, value: int) -> None:
        self.setCellValue(position, value)

    def getAvailableMoves(self, dirs: Iterable[int] = MOVES) -> list[Any]:
        """Only the moves."""
        return [move for move in dirs if self.clone().move(move)]


def as_argument(form: str, rows: Rows) -> Any:
    """`form` is "lists", "numpy", "columbia" or "old-columbia"."""
    if form == "lists":
        return rows
    if form == "numpy":
        import numpy

        return numpy.array(rows)
    grid = Grid() if form == "columbia" else OldGrid()
    grid.map = rows
    return grid
