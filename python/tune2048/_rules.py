"""Slides and scores, for the courses' adapters. The compiler reads this file too."""

import math

from ._grid import Rows, slid


def transposed(rows: Rows) -> Rows:
    return [[rows[r][c] for r in range(4)] for c in range(4)]


def slide(rows: Rows, direction: str) -> Rows:
    """`direction` is "up", "down", "left" or "right"."""
    is_vertical = direction in ("up", "down")
    step = -1 if direction in ("down", "right") else 1
    lines = [slid(list(line)[::step])[::step] for line in (transposed(rows) if is_vertical else rows)]
    return transposed(lines) if is_vertical else lines


def score_of(rows: Rows) -> int:
    """The score of a game that came to this board with only 2s. Each new 4 would make it 4 less."""
    return sum(tile * (int(math.log2(tile)) - 1) if tile else 0 for row in rows for tile in row)


def points_of(before: Rows, after: Rows) -> int:
    """What a slide has scored."""
    return score_of(after) - score_of(before)
