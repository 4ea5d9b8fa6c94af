"""An adapter for a course whose students write a class `Student` with a method `step(board)`."""

import math

NAME = "Games 101"
FILES = ["student.py"]
ENTRIES = ["Student.step"]
MOVES = {0: "left", 1: "down", 2: "right", 3: "up"}
IDLE_MOVE = "ask again"
FOURS = 0.5
SKELETON = ["framework"]


def as_board(rows: list[list[int]]) -> list[list[int]]:
    """This course hands out exponents: 3 for an 8."""
    return [[int(math.log2(tile)) if tile else 0 for tile in row] for row in rows]
