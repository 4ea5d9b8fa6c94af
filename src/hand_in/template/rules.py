"""The rules"""

from collections.abc import Callable, Iterator
from typing import Any

Line = tuple[int, ...]  # four tiles, with 0 for an empty cell
Board = tuple[Line, ...]  # four rows
Spawn = tuple[int, int, int]  # a new tile: its row, its column, and 2 or 4

TENTHS = {2: 9, 4: 1}  # how often each new tile comes


class Table(dict[Any, Any]):
    def __init__(self, function: Callable[[Any], Any]) -> None:
        self.function = function

    def __missing__(self, key: Any) -> Any:
        result = self[key] = self.function(key)
        return result


def table(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """The same function, which remembers its results. They fill in as they are needed, so no move waits for them."""
    return Table(function).__getitem__


def slide_line(line: Line) -> Line:
    """Pushes the tiles to the line's start. Equal neighbours merge, each tile only once."""
    waiting = [tile for tile in line if tile]
    done = []
    while waiting:
        tile = waiting.pop(0)
        if waiting and waiting[0] == tile:
            tile += waiting.pop(0)
        done.append(tile)
    return tuple(done + [0] * (4 - len(done)))


to_start = table(slide_line)
to_end = table(lambda line: slide_line(line[::-1])[::-1])


def slide(board: Board, move: int) -> Board:
    """Moves are 0 up, 1 down, 2 left and 3 right. One that leaves the board as it was is illegal."""
    push = to_end if move % 2 else to_start
    a, b, c, d = board
    if move >= 2:
        return push(a), push(b), push(c), push(d)
    return tuple(zip(*map(push, zip(a, b, c, d))))  # zip turns rows into columns, and back


def empty_count(board: Board) -> int:
    a, b, c, d = board
    return (a + b + c + d).count(0)


def spawns(board: Board) -> Iterator[Spawn]:
    for row, line in enumerate(board):
        if 0 in line:
            for column, tile in enumerate(line):
                if not tile:
                    yield row, column, 2
                    yield row, column, 4


def place(board: Board, spawn: Spawn) -> Board:
    row, column, tile = spawn
    line = list(board[row])
    line[column] = tile
    rows = list(board)
    rows[row] = tuple(line)
    return tuple(rows)
